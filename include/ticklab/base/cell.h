/* A screen as a plain array of cells: what `view` draws and `term` shows. */
#ifndef TICKLAB_BASE_CELL_H
#define TICKLAB_BASE_CELL_H

#include <stdbool.h>

#include "ticklab/base/palette.h"

enum { STYLE_BOLD = 1, STYLE_REVERSE = 2 };

/* The glyph of the cell that the right half of a wide character covers. */
enum { GLYPH_COVERED = 0, GLYPH_FULL_BLOCK = 0x2588 };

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

#endif
