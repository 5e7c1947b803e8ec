/* What the files in this folder share. A "tile" is a cell whose tints have been looked up as
 * terminal colours. Every format is written from tiles. */
#ifndef EXPORT_TILES_H
#define EXPORT_TILES_H

#include "ticklab/base/text.h"
#include "ticklab/export/export.h"

/* The foreground and background are each one of a terminal's 256 colours, or PALETTE_DEFAULT. */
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
    Tile *tiles; /* the owner frees them */
    int cols, rows;
} TileGrid;

TileGrid grid_of(const Canvas *canvas, Theme theme);

static inline Tile *row_of(const TileGrid *grid, int row) {
    return &grid->tiles[(ptrdiff_t)row * grid->cols];
}

static inline bool same_style(Style a, Style b) {
    return a.front == b.front && a.back == b.back && a.is_bold == b.is_bold &&
           a.is_reversed == b.is_reversed;
}

/* These two return colours as 0xRRGGBB. */
uint32_t theme_background_rgb(Theme theme);
uint32_t theme_color(Theme theme, int number);

/* Writes the tile, after any escape sequence that is needed to change the terminal's style.
 * `*present` is that style, and is updated. */
void ansi_add_tile(Text *out, Style *present, Tile tile);

/* svg.c */

/* Opens a picture of that many cells, with a margin around them. */
void svg_begin(Text *out, int cols, int rows, Theme theme);
void svg_end(Text *out);

/* Put tiles in a group with this attribute, so that their characters have integer coordinates. */
#define TILE_TRANSFORM "transform=\"translate(.5 1.5)\""

/* Writes text as runs of characters, each stretched to fit its cells. The characters of runs
 * shorter than `least_run` are instead listed with a position for each. That takes fewer bytes, but
 * needs a browser to display it. */
void svg_add_grid(Text *out, const TileGrid *grid, Theme theme, int least_run);

#endif
