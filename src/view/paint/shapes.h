/* Paints a body's shape at any size, in any kind of glyphs. A small one becomes a letter or a line.
 * A large one is filled, or in ASCII outlined, and has a spot that shows how it turns. */
#ifndef VIEW_PAINT_SHAPES_H
#define VIEW_PAINT_SHAPES_H

#include "painter.h"
#include "ticklab/base/trig.h"

/* Most scenery is not turned at all, and so needs no sine or cosine. */
static inline Rotation rotation_to_draw(double degrees) {
    return degrees == 0 ? (Rotation){1, 0} : rotation_from_degrees(degrees);
}

/* A cheap test. It is false only if the shape is out of sight at any angle. */
bool shape_may_show(const Viewport *viewport, const Shape *shape, Vec2 pos);
void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Appearance appearance);

#endif
