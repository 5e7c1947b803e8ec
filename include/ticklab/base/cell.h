/* A screen as a plain array of character cells. `view` draws into it, and `term` displays it. */
#ifndef TICKLAB_BASE_CELL_H
#define TICKLAB_BASE_CELL_H

#include <stdbool.h>
#include <stddef.h>

#include "ticklab/base/palette.h"

enum { STYLE_BOLD = 1, STYLE_REVERSE = 2 };

enum {
    GLYPH_COVERED = 0,           /* fills the second cell of a double-width character */
    GLYPH_FIRST_BLOCK = 0x2580,  /* Unicode has 32 block characters */
    GLYPH_LOWER_EIGHTH = 0x2581, /* the next seven characters are each an eighth taller */
    GLYPH_FULL_BLOCK = 0x2588,
    GLYPH_BRAILLE_BLANK = 0x2800, /* add one bit for each of the eight dots */
};

static inline bool is_braille(uint32_t glyph) {
    return glyph >> 8 == GLYPH_BRAILLE_BLANK >> 8;
}

typedef struct {
    uint32_t glyph; /* a Unicode character, never a control character */
    Tint color;
    uint8_t style; /* STYLE_ bits */
    Tint back;     /* the background colour, which only DEPTH_SHADES shows */
} Cell;

static inline bool cell_equal(Cell a, Cell b) {
    return a.glyph == b.glyph && a.color == b.color && a.style == b.style && a.back == b.back;
}

/* How many colours a screen has: none, the basic eight, or 256. */
typedef enum { DEPTH_MONO, DEPTH_HUES, DEPTH_SHADES } Depth;

/* The size to use when there is no terminal, or it does not report its size. */
enum { USUAL_COLS = 80, USUAL_ROWS = 24 };

/* The cells are stored row by row, from the top left. */
typedef struct {
    Cell *cells;
    int cols, rows;
    bool needs_shades;    /* if the background colour is unknown, `term` paints it dark */
    struct Cover *covers; /* work space of view/paint/raster.c, one for each cell */
} Canvas;

static inline Cell *canvas_cell(const Canvas *canvas, int col, int row) {
    return &canvas->cells[(size_t)row * (size_t)canvas->cols + (size_t)col];
}

/* The number of cells in a row, without its trailing spaces. */
static inline int canvas_row_length(const Canvas *canvas, int row) {
    int length = canvas->cols;
    while (length > 0 && canvas_cell(canvas, length - 1, row)->glyph == ' ') {
        length--;
    }
    return length;
}

#endif
