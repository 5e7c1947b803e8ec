/* Draws a moving body in ASCII as its outline, which hides what lies behind it. Filled shapes would
 * be blobs at this resolution, and could be told apart only by colour. Positions are in cell
 * coordinates, and sizes in columns, as in brush.h. */
#ifndef VIEW_PAINT_LINE_ART_H
#define VIEW_PAINT_LINE_ART_H

#include "brush.h"
#include "raster.h"

/* Moves the disc by less than a cell so that it is symmetrical, and returns its new centre. */
Vec2 line_art_disc(const Raster *raster, const Brush *brush, Vec2 centre, double radius);
void line_art_polygon(const Raster *raster, const Brush *brush, Outline outline);

#endif
