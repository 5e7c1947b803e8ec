/* What all SVG files share. A cell is one unit wide and two high. */
#ifndef EXPORT_SVG_H
#define EXPORT_SVG_H

#include "tiles.h"

#define FIGURE_CELL_PIXELS 9

/* Opens a picture of that many cells, with a margin around them. */
void svg_begin(Text *out, int cols, int rows, Theme theme);
void svg_end(Text *out);
/* These keep users' text as text. */
void svg_add_character(Text *out, uint32_t code);
void svg_add_text(Text *out, const char *text);

#endif
