/* Thin strokes in cell coordinates: x counts columns and y counts rows downwards, with fractions.
 * Any finite coordinates will do, and the cost follows what is visible. */
#ifndef VIEW_PAINT_BRUSH_H
#define VIEW_PAINT_BRUSH_H

#include "canvas.h"

typedef struct {
    Canvas *canvas;
    Rect clip;
    Ink ink;
    bool dots;      /* braille's, in place of ASCII marks */
    uint32_t glyph; /* if not 0, every stroke is made of it */
} Brush;

static inline uint32_t braille_dot(int across, int down) {
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    return bits[down][across];
}

/* On a cell that is all one block, the glyph keeps that colour behind it. */
void brush_put(const Brush *brush, Vec2 at, uint32_t glyph);
/* The smallest mark, placed within its cell. */
void brush_dot(const Brush *brush, Vec2 at);
void brush_line(const Brush *brush, Vec2 from, Vec2 to);
/* The radius is in columns. */
void brush_circle(const Brush *brush, Vec2 centre, double radius);

#endif
