/* A body's shape at any size and in any look: a letter, a line, or a solid with a spot that turns
 * with it. */
#ifndef VIEW_PAINT_SHAPES_H
#define VIEW_PAINT_SHAPES_H

#include "brush.h"
#include "raster.h"

/* How one body is painted in one look, and the two things that any shape shrinks to: a disc and a
 * bar. All sizes are in columns. */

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

/* Fills the outline with the faint paint of ROLE_SCENERY. */
void scenery_fill(const Raster *raster, Outline outline, Color color);
void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Finish finish);

#endif
