/* A formation is what one body statement makes: a single body, a grid, a pyramid or a scatter. */
#ifndef SCENE_READ_FORMATION_H
#define SCENE_READ_FORMATION_H

#include "obstacles.h"
#include "ticklab/base/random.h"

typedef enum { HOLD_TOP, HOLD_CORNERS, HOLD_BOTTOM, HOLD_LEFT, HOLD_RIGHT } Hold;

typedef struct {
    int64_t columns, rows;
} Grid;

typedef struct {
    BodyDef body;
    int64_t count;
    bool is_group; /* its bodies are numbered, even if there is just one */
    Vec2 pos_spread, vel_spread;

    Grid grid; /* a pyramid's is its base by its height */
    int64_t pyramid;
    Vec2 spacing;
    bool stagger;
    uint32_t held; /* bit n stands for Hold n */
    bool is_linked;
    LinkDef link;

    int64_t scatter;
    Vec2 area; /* about the body's position */
} Formation;

/* Writes `count` bodies. A scatter avoids the `obstacles`, which may be NULL. It returns false if
 * there was no room to keep all bodies apart. */
bool formation_lay_out(const Formation *formation, Random random, Obstacles *obstacles,
                       BodyDef *bodies);
/* Adds the links between neighbours. `first` is the first body's index, or NOT_INITIAL. */
void formation_link(const Formation *formation, const BodyDef *bodies, int32_t first,
                    LinkDefs *links);

/* A body's x is NaN until it has been laid out. */
static inline bool body_is_placed(const BodyDef *body) {
    return !isnan(body->pose.pos.x);
}

#endif
