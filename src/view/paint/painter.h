/* How one body is painted in one look, and the two things that any shape shrinks to: a disc and a
 * bar. All sizes are in columns. */
#ifndef VIEW_PAINT_PAINTER_H
#define VIEW_PAINT_PAINTER_H

#include "brush.h"
#include "raster.h"

typedef enum {
    ROLE_MOVING,
    ROLE_UNMARKED, /* it moves, but has no spot */
    ROLE_FIXED,    /* such parts join up */
    ROLE_SCENERY,  /* fixed and faint */
    ROLE_DECOR,    /* fainter still; in COLOR_PLAIN, a hole */
} Role;

typedef struct {
    Color color;
    uint32_t number; /* tells it from its neighbours, and picks its fill */
    uint32_t glyph;  /* if not 0, it is made of this */
    Role role;
    bool is_steady; /* it is hardly rising or falling, so it may be fitted to the rows */
} Finish;

typedef struct {
    double gap;        /* taken off every side, so that bodies which touch stay apart */
    double least_half; /* of a bar's width */
    double bevel;      /* a darker rim below and on the right, which does the same for one colour */
} Sizes;

typedef struct {
    const Raster *raster;
    Brush brush;
    Paint paint;
    Sizes sizes;
    Role role;
    double point_radius; /* of a particle */
    bool cuts;
} Painter;

/* In ASCII, a bar that is narrower is drawn all in the character of its slope. */
#define PLANK_HALF_WIDTH 1.3

Painter painter_for(const Raster *raster, Finish finish, bool is_round);
/* What scenery or decor of that colour is painted with. */
Paint scenery_paint(const Raster *raster, Color color, Role role);

/* `half_width` is the least from its centre to its edge. */
void painter_fill(const Painter *painter, Outline outline, Vec2 centre, double half_width);
void painter_write(const Painter *painter, Vec2 centre, const char *letters);
void painter_disc(const Painter *painter, Vec2 centre, double radius);
void painter_bar(const Painter *painter, Vec2 from, Vec2 to, double half, bool has_round_ends);

#endif
