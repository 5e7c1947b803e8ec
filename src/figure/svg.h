/* What all SVG files share. A cell is one unit wide and two high. */
#ifndef FIGURE_SVG_H
#define FIGURE_SVG_H

#include "tiles.h"

#define FIGURE_CELL_PIXELS 9

/* svg.c. Opens a picture of that many cells, with a margin around them. */
void svg_begin(Text *out, int cols, int rows, Theme theme);
void svg_end(Text *out);
/* These keep users' text as text. */
void svg_add_character(Text *out, uint32_t code);
void svg_add_text(Text *out, const char *text);

/* svg_tiles.c */

/* Tiles go into a group with this attribute, so that whole numbers place their characters. */
#define TILE_FRAME "transform=\"translate(.5 1.5)\""

/* Text is written as runs that are stretched to their cells. Shorter ones than `least_run` go into
 * lists with a place for each character, which take fewer bytes but need a browser. */
void svg_add_layer(Text *out, const Layer *layer, Theme theme, int least_run);

#endif
