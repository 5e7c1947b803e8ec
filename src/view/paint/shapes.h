/* A body's shape at any size: a letter, a line, or a solid with a spot that turns with it. */
#ifndef VIEW_PAINT_SHAPES_H
#define VIEW_PAINT_SHAPES_H

#include "painter.h"

void shape_paint(const Raster *raster, const Viewport *viewport, const Shape *shape, Pose pose,
                 Finish finish);

#endif
