/* The two axes of a plot or a chart, in cells. */
#ifndef VIEW_INSTRUMENTS_AXES_H
#define VIEW_INSTRUMENTS_AXES_H

#include "ticklab/view/chart.h"
#include "view/paint/canvas.h"

enum { AXIS_COLS = 9 };

typedef struct {
    uint32_t upright, tick, corner, level, mark;
} AxisGlyphs;

AxisGlyphs axis_glyphs(Glyphs glyphs);
/* In the AXIS_COLS columns to the left of `area`. */
void axis_draw(const ValueAxis *axis, Canvas *canvas, Rect area, Glyphs glyphs);
/* The cell coordinates of a value, at a place from 0 to 1 across `area`. */
Vec2 axis_point(const ValueAxis *axis, Rect area, double place, double value);

#endif
