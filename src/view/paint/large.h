/* Writes numbers and a few words in large characters, which can be read from across a room. */
#ifndef VIEW_PAINT_LARGE_H
#define VIEW_PAINT_LARGE_H

#include "canvas.h"

enum { LARGE_ROWS = 5 };

/* A cell that is filled with that colour. Without background colours, ASCII shows it as a #. */
static inline Cell solid_cell(Glyphs glyphs, Tint color) {
    return (Cell){glyphs == GLYPHS_ASCII ? '#' : GLYPH_FULL_BLOCK, color, STYLE_BOLD, color};
}

bool large_fits(Rect rect, const char *text);
/* Writes the text in the middle of the rectangle if it fits, with `pixel` for each of its dots. The
 * font has the characters of numbers, and the letters of "LANE IS RIGHT" and "WRONG". */
void large_write(Canvas *canvas, Rect rect, const char *text, Cell pixel);

#endif
