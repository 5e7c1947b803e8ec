/* The canvas's memory, rectangles, and pens that write text into cells. */
#include "canvas.h"

#include <stdio.h>

#include "cover.h"

enum { LONGEST_FORMATTED = 512 };

/* A lesson's right and wrong lanes are the first two, so their colours must not give them away. */
Ink ink_for_lane(int lane) {
    static const uint8_t colors[MAX_LANES] = {COLOR_HUE_CYAN, COLOR_HUE_YELLOW, COLOR_HUE_MAGENTA,
                                              COLOR_HUE_GREEN};
    return (Ink){colors[lane], STYLE_BOLD};
}

void canvas_resize(Canvas *canvas, int cols, int rows) {
    if (!canvas->cells || canvas->cols != cols || canvas->rows != rows) {
        const size_t count = (size_t)cols * (size_t)rows;
        canvas_free(canvas);
        *canvas = (Canvas){memory_alloc(count, sizeof(Cell)), cols, rows,
                           .covers = memory_alloc(count, sizeof(Cover))};
        canvas_fill(canvas, (Rect){0, 0, cols, rows}, ' ', INK_PLAIN);
    }
}

void canvas_free(Canvas *canvas) {
    FREE_ALL(canvas->cells, canvas->covers);
}

void canvas_to_text(const Canvas *canvas, Text *out) {
    for (int row = 0; row < canvas->rows; row++) {
        const int length = canvas_row_length(canvas, row);
        for (int col = 0; col < length; col++) {
            if (canvas_cell(canvas, col, row)->glyph != GLYPH_COVERED) {
                text_add_character(out, canvas_cell(canvas, col, row)->glyph);
            }
        }
        text_add(out, "\n");
    }
}

void canvas_fill(Canvas *canvas, Rect rect, uint32_t glyph, Ink ink) {
    for (int row = rect.row; row < rect.row + rect.rows; row++) {
        for (int col = rect.col; col < rect.col + rect.cols; col++) {
            *canvas_cell(canvas, col, row) = cell_of(glyph, ink);
        }
    }
}

/* Blocks and braille may fill the screen, so their widths are not looked up. */
static bool is_wide(const Cell *cell) {
    const uint32_t glyph = cell->glyph;
    return glyph > 0xff && glyph - GLYPH_FIRST_BLOCK >= BLOCK_GLYPHS && !is_braille(glyph) &&
           character_width(glyph) == 2;
}

void canvas_clear_split_wide(Canvas *canvas) {
    for (int row = 0; row < canvas->rows; row++) {
        for (int col = 0; col < canvas->cols; col++) {
            Cell *const cell = canvas_cell(canvas, col, row);
            if (is_wide(cell) && col + 1 < canvas->cols && cell[1].glyph == GLYPH_COVERED) {
                col++;
            } else if (is_wide(cell) || cell->glyph == GLYPH_COVERED) {
                cell->glyph = ' ';
            }
        }
    }
}

Rect rect_take_top(Rect *rect, int count) {
    const Rect taken = {rect->col, rect->row, rect->cols, int_max(0, int_min(count, rect->rows))};
    rect->row += taken.rows;
    rect->rows -= taken.rows;
    return taken;
}

Rect rect_take_bottom(Rect *rect, int count) {
    const int rows = int_max(0, int_min(count, rect->rows));
    rect->rows -= rows;
    return (Rect){rect->col, rect->row + rect->rows, rect->cols, rows};
}

Pen pen_at(Canvas *canvas, Rect rect, int row) {
    const bool inside = canvas && row >= 0 && row < rect.rows;
    return (Pen){canvas, rect.col, rect.row + row, rect.col + (inside ? rect.cols : 0)};
}

void pen_put(Pen *pen, Ink ink, uint32_t glyph) {
    if (character_is_control(glyph) || glyph == REPLACEMENT_CHARACTER) {
        glyph = glyph == '\t' ? ' ' : '?';
    }
    const int width = character_width(glyph);
    for (int i = 0; i < width && pen->col < pen->end; i++) {
        *canvas_cell(pen->canvas, pen->col++, pen->row) =
            cell_of(i == 0 ? glyph : GLYPH_COVERED, ink);
    }
}

void pen_write(Pen *pen, Ink ink, const char *text) {
    while (*text && pen->col < pen->end) {
        pen_put(pen, ink, utf8_next(&text));
    }
}

void pen_format(Pen *pen, Ink ink, const char *format, ...) {
    char text[LONGEST_FORMATTED];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pen_write(pen, ink, text);
}

void pen_write_whole(Pen *pen, Ink ink, const char *text) {
    pen_write(pen, ink, text_width(text) <= pen_room(pen) ? text : "");
}

void pen_write_right(Pen *pen, Ink ink, const char *text) {
    const int width = text_width(text);
    if (width <= pen_room(pen)) {
        Pen right = {pen->canvas, pen->end - width, pen->row, pen->end};
        pen_write(&right, ink, text);
        pen->end -= width;
    }
}

void pen_fill_to(Pen *pen, Ink ink, uint32_t glyph, int col) {
    while (pen->col < int_min(col, pen->end)) {
        pen_put(pen, ink, glyph);
    }
}

const char *wrapped_row_end(const char *text, int cols) {
    const char *last_space = NULL;
    const char *at = text;
    for (int width = 0; *at && *at != '\n';) {
        last_space = *at == ' ' && at > text ? at : last_space;
        const char *next = at;
        width += character_width(utf8_next(&next));
        if (width > cols && at > text) {
            return last_space ? last_space : at;
        }
        at = next;
    }
    return at;
}

static bool first_word_fits(const char *text, int cols) {
    const char *const end = wrapped_row_end(text, cols);
    return cols >= 2 && (*end == ' ' || *end == '\n' || *end == '\0');
}

int write_after(RowWriter *writer, int used_cols, Ink ink, const char *text) {
    const int cols = writer->rect.cols;
    int start = used_cols > 0 && first_word_fits(text, cols - used_cols - 1) ? used_cols + 1 : 0;
    writer->row -= start > 0;
    do {
        const char *const end = wrapped_row_end(text, cols - start);
        Pen pen = next_row(writer);
        pen.col += start;
        for (used_cols = start; text < end;) {
            const uint32_t glyph = utf8_next(&text);
            used_cols += character_width(glyph);
            pen_put(&pen, ink, glyph);
        }
        text += *text == ' ' || *text == '\n';
        start = 0;
    } while (*text);
    return used_cols;
}

int canvas_write_wrapped(Canvas *canvas, Rect rect, int first, Ink ink, const char *text) {
    RowWriter writer = {canvas, rect, first};
    write_paragraph(&writer, ink, text);
    return writer.row - first;
}
