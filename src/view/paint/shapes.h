/* Paints a body's shape at any size, in any kind of glyphs. A small one becomes a letter or a line.
 * A large one is filled, or in ASCII outlined, and has a spot that shows how it turns. */
#ifndef VIEW_PAINT_SHAPES_H
#define VIEW_PAINT_SHAPES_H

#include "brush.h"
#include "raster.h"
#include "ticklab/base/trig.h"

/* In order from the boldest to the faintest, which the code relies on. */
typedef enum {
    ROLE_MOVING,
    ROLE_WHEEL,    /* it has spokes in place of the spot */
    ROLE_UNMARKED, /* it moves, but has no spot */
    ROLE_FIXED,    /* static; no edges are drawn between such bodies */
    ROLE_SCENERY,  /* static and faint */
    ROLE_DECOR,    /* fainter still; in COLOR_PLAIN, it cuts a hole */
} Role;

typedef struct {
    Color color;
    uint32_t number; /* tells it from its neighbours */
    uint32_t glyph;  /* if not 0, it is drawn with this character */
    Role role;
} Appearance;

/* Most scenery is not turned at all, and so needs no sine or cosine. */
static inline Rotation rotation_to_draw(double degrees) {
    return degrees == 0 ? (Rotation){1, 0} : rotation_from_degrees(degrees);
}

/* Fills the outline with the faint paint of ROLE_SCENERY. */
void scenery_fill(const Raster *raster, Outline outline, Color color);
/* A cheap test. It is false only if the shape is out of sight at any angle. */
bool shape_may_show(const Viewport *viewport, const Shape *shape, Vec2 pos);
void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Appearance appearance);

#endif
