/* Strokes in cell coordinates: x counts columns and y counts rows downwards, with fractions. Sizes
 * are in columns. Any finite coordinates will do, and the cost follows what is visible. */
#ifndef VIEW_BRUSH_H
#define VIEW_BRUSH_H

#include "canvas.h"

typedef struct {
    Canvas *canvas;
    Rect clip;
    Ink ink;
    bool braille;
    uint32_t glyph; /* if not 0, every stroke is made of it */
    bool steady;    /* what it draws is hardly rising or falling, so it may be fitted to the rows */
    bool yields;    /* it leaves the cells alone that hold another body's side, or a wall */
} Brush;

void brush_put(const Brush *brush, Vec2 at, uint32_t glyph);
/* The smallest mark, placed within its cell. */
void brush_dot(const Brush *brush, Vec2 at);
void brush_line(const Brush *brush, Vec2 from, Vec2 to);
/* The half of a circle that faces `facing`, or with 0,0 all of it. */
void brush_arc(const Brush *brush, Vec2 centre, double radius, Vec2 facing);
void brush_fill_circle(const Brush *brush, Vec2 centre, double radius, uint32_t glyph);
/* The polygon is convex. */
void brush_fill_polygon(const Brush *brush, const Vec2 *corners, int count, uint32_t glyph);

#endif
