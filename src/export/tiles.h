/* Cells with their colours looked up, from which every kind of figure is written. */
#ifndef EXPORT_TILES_H
#define EXPORT_TILES_H

#include "ticklab/base/text.h"
#include "ticklab/export/export.h"

/* Colours are numbers of the terminal's 256, or PALETTE_DEFAULT. */
typedef struct {
    int16_t front, back;
    bool is_bold, is_reversed;
} Style;

#define PLAIN_STYLE ((Style){PALETTE_DEFAULT, PALETTE_DEFAULT, false, false})

typedef struct {
    uint32_t glyph;
    Style style;
} Tile;

static inline Background theme_background(Theme theme) {
    return theme.is_light ? BACKGROUND_LIGHT : BACKGROUND_DARK;
}

typedef struct {
    Tile *tiles; /* to be freed */
    int cols, rows;
} Layer;

Layer layer_of(const Canvas *canvas, Theme theme);

static inline Tile *row_of(const Layer *layer, int row) {
    return &layer->tiles[(ptrdiff_t)row * layer->cols];
}

static inline bool same_style(Style a, Style b) {
    return a.front == b.front && a.back == b.back && a.is_bold == b.is_bold &&
           a.is_reversed == b.is_reversed;
}

/* As 0xRRGGBB. */
uint32_t theme_paper(Theme theme);
uint32_t theme_color(Theme theme, int number);

/* Changes the terminal's style from `*present` to one in which the tile looks right. */
void ansi_add_tile(Text *out, Style *present, Tile tile);

/* svg.c */

/* Opens a picture of that many cells, with a margin around them. */
void svg_begin(Text *out, int cols, int rows, Theme theme);
void svg_end(Text *out);
/* These keep users' text as text. */
void svg_add_text(Text *out, const char *text);

/* Tiles go into a group with this attribute, so that whole numbers place their characters. */
#define TILE_FRAME "transform=\"translate(.5 1.5)\""

/* Text is written as runs that are stretched to their cells. Shorter ones than `least_run` go into
 * lists with a place for each character, which take fewer bytes but need a browser. */
void svg_add_layer(Text *out, const Layer *layer, Theme theme, int least_run);

#endif
