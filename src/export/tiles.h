/* Cells with their colours looked up, from which every kind of figure is written. */
#ifndef EXPORT_TILES_H
#define EXPORT_TILES_H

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

/* Cells that look the same give equal tiles. */
Tile tile_of(Cell cell, Background background, bool has_color);

static inline Background theme_background(Theme theme) {
    return theme.is_light ? BACKGROUND_LIGHT : BACKGROUND_DARK;
}

typedef struct {
    Tile *tiles; /* to be freed */
    int cols, rows;
} Layer;

#define BLANK_TILE ((Tile){' ', PLAIN_STYLE})

Layer layer_of(const Canvas *canvas, Theme theme);

static inline Tile *row_of(const Layer *layer, int row) {
    return &layer->tiles[(ptrdiff_t)row * layer->cols];
}

static inline bool same_size(const Layer *a, const Layer *b) {
    return a->cols == b->cols && a->rows == b->rows;
}

static inline bool same_style(Style a, Style b) {
    return a.front == b.front && a.back == b.back && a.is_bold == b.is_bold &&
           a.is_reversed == b.is_reversed;
}

static inline bool same_tile(Tile a, Tile b) {
    return a.glyph == b.glyph && same_style(a.style, b.style);
}

/* As 0xRRGGBB. */
uint32_t theme_paper(Theme theme);
uint32_t theme_color(Theme theme, int number);

/* ansi.c: changes the terminal's style from `*present` to one in which the tile looks right. */
void ansi_add_tile(Text *out, Style *present, Tile tile);

#endif
