/* A screen as a plain array of cells: what `view` draws and `term` shows. */
#ifndef TICKLAB_BASE_CELL_H
#define TICKLAB_BASE_CELL_H

#include <stdbool.h>
#include <stddef.h>

#include "ticklab/base/palette.h"

enum { STYLE_BOLD = 1, STYLE_REVERSE = 2 };

enum {
    GLYPH_COVERED = 0,           /* in the cell that the right half of a wide character covers */
    GLYPH_LOWER_EIGHTH = 0x2581, /* the next seven characters are each an eighth taller */
    GLYPH_FULL_BLOCK = 0x2588,
    GLYPH_BRAILLE_BLANK = 0x2800, /* add one bit for each of the eight dots */
};

static inline bool is_braille(uint32_t glyph) {
    return glyph >> 8 == GLYPH_BRAILLE_BLANK >> 8;
}

typedef struct {
    uint32_t glyph; /* a Unicode character, never a control */
    Tint color;
    uint8_t style; /* STYLE_ bits */
    Tint back;     /* shown only where there are shades */
} Cell;

/* How many colours a screen has. */
typedef enum { DEPTH_MONO, DEPTH_HUES, DEPTH_SHADES } Depth;

/* Where a terminal does not tell its size, and where there is none. */
enum { USUAL_COLS = 80, USUAL_ROWS = 24 };

/* Row by row from the top left. */
typedef struct {
    Cell *cells;
    int cols, rows;
    bool needs_shades;    /* where the background is unknown, the terminal paints a dark one */
    struct Cover *covers; /* the view's own, for each cell */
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
