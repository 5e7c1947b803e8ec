/* Blocks, lines and braille as shapes, since fonts draw them with seams or lack them. */
#ifndef EXPORT_SHAPES_H
#define EXPORT_SHAPES_H

#include "ticklab/base/text.h"

/* Paths count in eighths of a column, from the top left of a cell at `x`, `y`. */
enum { CELL_WIDTH = 8, CELL_HEIGHT = 16 };

bool glyph_is_block(uint32_t glyph);
bool glyph_is_dots(uint32_t glyph);
void path_add_rect(Text *path, int x, int y, int width, int height);
void path_add_block(Text *path, int x, int y, uint32_t glyph);
/* As strokes without length, for round caps. */
void path_add_dots(Text *path, int x, int y, uint32_t glyph);

#endif
