#ifndef VIEW_SHAPES_H
#define VIEW_SHAPES_H

#include "brush.h"

/* Draws a shape at a pose in the world. `fill` is the glyph for its inside, or 0 to leave that. */
void shape_draw(const Brush *brush, const Viewport *viewport, const Shape *shape, Pose pose,
                uint32_t fill);

#endif
