/* The edges of the world: walls that are half-planes, or edges that wrap. */
#ifndef PHYSICS_WALLS_H
#define PHYSICS_WALLS_H

#include "state.h"

/* Inside is where dot(normal, point) >= level. */
typedef struct {
    Vec2 normal;
    double level;
} Wall;

/* Under wrap a body is also met one world away: image 0 is itself, and 1 to 8 lie around it. */
enum { IMAGE_COUNT = 9 };

static inline int wall_count(const WorldDef *def) {
    if (def->walls == WALLS_BOX) {
        return 4;
    }
    return def->walls == WALLS_FLOOR;
}

static inline int image_count(const WorldDef *def) {
    return def->walls == WALLS_WRAP ? IMAGE_COUNT : 1;
}

static inline Wall wall_at(const WorldDef *def, int side) {
    switch (side) {
    case 0:
        return (Wall){{0, 1}, def->origin.y};
    case 1:
        return (Wall){{1, 0}, def->origin.x};
    case 2:
        return (Wall){{-1, 0}, -(def->origin.x + def->size.x)};
    default:
        return (Wall){{0, -1}, -(def->origin.y + def->size.y)};
    }
}

static inline bool box_crosses(Box box, Wall wall) {
    return min_of(vec_dot(box.low, wall.normal), vec_dot(box.high, wall.normal)) <= wall.level;
}

static inline Vec2 image_shift(const WorldDef *def, int image) {
    static const Vec2 steps[IMAGE_COUNT] = {{0, 0}, {-1, -1}, {-1, 0}, {-1, 1}, {0, -1},
                                            {0, 1}, {1, -1},  {1, 0},  {1, 1}};
    return (Vec2){steps[image].x * def->size.x, steps[image].y * def->size.y};
}

static inline int image_opposite(int image) {
    return image == 0 ? 0 : IMAGE_COUNT - image;
}

/* A body whose centre is not strictly inside this box is a stray. */
static inline Box walls_inside(const WorldDef *def) {
    if (def->walls == WALLS_NONE || def->walls == WALLS_FLOOR) {
        return (Box){{-HUGE_VAL, def->walls == WALLS_FLOOR ? def->origin.y : -HUGE_VAL},
                     {HUGE_VAL, HUGE_VAL}};
    }
    return (Box){def->origin, vec_add(def->origin, def->size)};
}

/* At the end of a tick, brings the strays back: across the edge, or to the inside of the wall. */
void walls_confine_strays(World *world);

#endif
