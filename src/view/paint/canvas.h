/* Draws cells and text on a canvas, clipped to a rectangle that must lie inside the canvas. */
#ifndef VIEW_CANVAS_H
#define VIEW_CANVAS_H

#include "ticklab/view/view.h"

enum { BLOCK_GLYPHS = 32 }; /* from GLYPH_FIRST_BLOCK on */

typedef struct {
    Tint color;
    uint8_t style;
} Ink;

/* An ink is a colour and a style. Colour is never the only cue: a word or a glyph says the same. */
#define INK_PLAIN ((Ink){COLOR_PLAIN, 0})
#define INK_STRONG ((Ink){COLOR_PLAIN, STYLE_BOLD})
#define INK_FAINT ((Ink){COLOR_HUE_GREY, 0})
#define INK_RULE ((Ink){tint_of(COLOR_HUE_GREY, SHADE_HALF), 0})
#define INK_HEADING ((Ink){COLOR_HUE_CYAN, STYLE_REVERSE | STYLE_BOLD})
#define INK_BAR ((Ink){COLOR_PLAIN, STYLE_REVERSE})
#define INK_KEY ((Ink){COLOR_HUE_CYAN, STYLE_BOLD})
#define INK_CODE ((Ink){COLOR_HUE_GREEN, STYLE_BOLD})
#define INK_WORLD_CODE ((Ink){COLOR_HUE_BLUE, 0})
#define INK_GAUGE ((Ink){COLOR_HUE_GREEN, 0})
#define INK_NOTICE ((Ink){COLOR_HUE_ORANGE, STYLE_BOLD})
#define INK_ALARM ((Ink){COLOR_HUE_RED, STYLE_BOLD})

Ink ink_for_lane(int lane);

static inline Ink ink_reversed(Ink ink) {
    return (Ink){ink.color, ink.style | STYLE_REVERSE};
}

/* A pen writes along one row, and ignores whatever does not fit. */
typedef struct {
    Canvas *canvas;
    int col, row;
    int end; /* the column after the last that it may write */
} Pen;

static inline Cell cell_of(uint32_t glyph, Ink ink) {
    return (Cell){glyph, ink.color, ink.style, COLOR_PLAIN};
}

static inline void canvas_put(Canvas *canvas, Rect clip, int col, int row, uint32_t glyph,
                              Ink ink) {
    if (rect_holds(clip, (Vec2){col, row})) {
        *canvas_cell(canvas, col, row) = cell_of(glyph, ink);
    }
}

void canvas_fill(Canvas *canvas, Rect rect, uint32_t glyph, Ink ink);
/* Blanks each half of a double-width character whose other half has been drawn over. */
void canvas_clear_split_wide(Canvas *canvas);

/* These cut up to `count` rows off a rectangle and return them. */
Rect rect_take_top(Rect *rect, int count);
Rect rect_take_bottom(Rect *rect, int count);

/* Without its first and last column. */
static inline Rect rect_without_margins(Rect rect) {
    return (Rect){rect.col + 1, rect.row, rect.cols - 2, rect.rows};
}

/* A pen at the start of one of a rectangle's rows. If there is no such row, it writes nothing. */
Pen pen_at(Canvas *canvas, Rect rect, int row);
void pen_put(Pen *pen, Ink ink, uint32_t glyph);
/* The text may come from a user: control characters become '?'. */
void pen_write(Pen *pen, Ink ink, const char *text);
void pen_format(Pen *pen, Ink ink, const char *format, ...) PRINTF_LIKE(3);
/* Writes nothing if there is no room for all of it. */
void pen_write_whole(Pen *pen, Ink ink, const char *text);
/* Writes at the right end of the row if the text fits, and shortens the row by that much. */
void pen_write_right(Pen *pen, Ink ink, const char *text);
void pen_fill_to(Pen *pen, Ink ink, uint32_t glyph, int col);

static inline int pen_room(const Pen *pen) {
    return pen->end - pen->col;
}

/* Writes row after row. With no canvas it only counts. */
typedef struct {
    Canvas *canvas;
    Rect rect;
    int row; /* in `rect`. On a later page it starts below 0 */
} RowWriter;

static inline Pen next_row(RowWriter *writer) {
    return pen_at(writer->canvas, writer->rect, writer->row++);
}

/* Returns where the text's first row ends, which is after the last whole word that fits. */
const char *wrapped_row_end(const char *text, int cols);
/* Writes text from the rectangle's row `first`, wrapped at spaces and line ends, and returns how
 * many rows it takes. With no canvas it only counts. */
int canvas_write_wrapped(Canvas *canvas, Rect rect, int first, Ink ink, const char *text);

/* Writes wrapped text that goes on, after a space, from the `used_cols` of the row before. If that
 * is 0, it starts a new row. Returns the columns that are then used in its last row. */
int write_after(RowWriter *writer, int used_cols, Ink ink, const char *text);

static inline void write_paragraph(RowWriter *writer, Ink ink, const char *text) {
    write_after(writer, 0, ink, text);
}

#endif
