/* Draws thin lines and dots. Positions are in cell coordinates: x counts columns and y counts rows
 * downwards, with fractions. Any finite coordinates are safe, and only the visible part takes
 * time. */
#ifndef VIEW_PAINT_BRUSH_H
#define VIEW_PAINT_BRUSH_H

#include "canvas.h"

typedef struct {
    Canvas *canvas;
    Rect clip;
    Ink ink;
    bool dots;      /* use braille dots instead of ASCII characters */
    uint32_t glyph; /* if not 0, every line is drawn with this character */
} Brush;

static inline uint32_t braille_dot(int across, int down) {
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    return bits[down][across];
}

/* Puts a glyph in a cell. If the cell was mostly filled, that colour becomes the background. */
void brush_put(const Brush *brush, Vec2 at, uint32_t glyph);
/* Draws the smallest possible mark, as near to that point within its cell as the glyphs allow. */
void brush_dot(const Brush *brush, Vec2 at);
/* True also outside the clip. The spaces inside an outline have a colour, and are not blank. */
bool brush_finds_blank(const Brush *brush, Vec2 at);
/* The part of a line that is inside the clip, as fractions of the way from `from` to `to`. If there
 * is none, `low` is above `high`. */
Range brush_visible_part(const Brush *brush, Vec2 from, Vec2 to);
void brush_line(const Brush *brush, Vec2 from, Vec2 to);
/* The radius is in columns. */
void brush_circle(const Brush *brush, Vec2 centre, double radius);

#endif
