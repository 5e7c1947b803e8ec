/* A screen as a plain array of cells: what `view` draws and `term` shows. */
#ifndef TICKLAB_BASE_CELL_H
#define TICKLAB_BASE_CELL_H

#include <stdint.h>

/* The terminal picks shades that can be read on both light and dark backgrounds. */
typedef enum {
    COLOR_PLAIN, /* the terminal's own text colour */
    COLOR_HUE_RED,
    COLOR_HUE_ORANGE,
    COLOR_HUE_YELLOW,
    COLOR_HUE_GREEN,
    COLOR_HUE_CYAN,
    COLOR_HUE_BLUE,
    COLOR_HUE_MAGENTA,
    COLOR_HUE_GREY,
    COLOR_COUNT
} Color;

enum { STYLE_BOLD = 1, STYLE_REVERSE = 2 };

/* The glyph of the cell that the right half of a wide character covers. */
enum { GLYPH_COVERED = 0 };

typedef struct {
    uint32_t glyph; /* a Unicode character, never a control */
    uint8_t color;  /* a Color */
    uint8_t style;  /* STYLE_ bits */
} Cell;

/* Where a terminal does not tell its size, and where there is none. */
enum { USUAL_COLS = 80, USUAL_ROWS = 24 };

/* Row by row from the top left. */
typedef struct {
    Cell *cells;
    int cols, rows;
} Canvas;

#endif
