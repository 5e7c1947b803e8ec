#ifndef EXPORT_SVG_TILES_H
#define EXPORT_SVG_TILES_H

#include "svg.h"

/* Tiles go into a group with this attribute, so that whole numbers place their characters. */
#define TILE_FRAME "transform=\"translate(.5 1.5)\""

/* Text is written as runs that are stretched to their cells. Shorter ones than `least_run` go into
 * lists with a place for each character, which take fewer bytes but need a browser. */
void svg_add_layer(Text *out, const Layer *layer, Theme theme, int least_run);

#endif
