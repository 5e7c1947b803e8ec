/* The tools, when they are out: a list that flows over some rows, and a hint below. */
#include "parts.h"

enum { MOST_TOOLS = 32, DIGIT_COLS = 2 };

/* Where each name begins, with a column before it for a bracket. */
typedef struct {
    int cols[MOST_TOOLS], rows[MOST_TOOLS];
} Places;

static bool shows_digits(const View *view) {
    return view->toolbox.family_of && view->building == BUILDING_AT_START;
}

static int list_rows(const View *view, int cols) {
    return shows_digits(view) ? layout_tool_rows(view, cols) - 1 : 1;
}

static bool has_digit(const View *view, int tool) {
    int (*const family_of)(int) = view->toolbox.family_of;
    return shows_digits(view) && (tool == 0 || family_of(tool) != family_of(tool - 1));
}

static int width_of(const View *view, int tool) {
    return text_width(view->toolbox.name_of(tool)) + 1 +
           (has_digit(view, tool) ? DIGIT_COLS + 1 : 0);
}

static int width_of_family(const View *view, int first) {
    int width = width_of(view, first);
    for (int i = first + 1; i < view->toolbox.count && !has_digit(view, i); i++) {
        width += width_of(view, i);
    }
    return width;
}

/* Rows that do not fit are out of sight, but that of the tool in hand always shows. */
static Places places_in_families(const View *view, int cols) {
    Places places = {{0}, {0}};
    for (int i = 0, col = -1, row = 0; i < view->toolbox.count; i++) {
        if (col > 0 && has_digit(view, i) && col + width_of_family(view, i) >= cols) {
            col = -1;
            row++;
        }
        col += width_of(view, i);
        places.cols[i] = col - text_width(view->toolbox.name_of(i));
        places.rows[i] = row;
    }
    const int hidden = int_max(0, places.rows[view->toolbox.current] + 1 - list_rows(view, cols));
    for (int i = 0; i < view->toolbox.count; i++) {
        places.rows[i] -= hidden;
    }
    return places;
}

/* It scrolls where the row is too short for it, and shows only whole names. */
static Places places_in_a_row(const View *view, int cols) {
    int first = view->toolbox.current;
    int width = width_of(view, first) + 1;
    while (first > 0 && (width += width_of(view, first - 1)) <= cols) {
        first--;
    }
    Places places = {{0}, {0}};
    for (int i = 0, col = 1; i < view->toolbox.count; i++) {
        places.cols[i] = col;
        col += i < first ? 0 : width_of(view, i);
        places.rows[i] = i < first || col > cols + 1 ? -1 : 0;
    }
    return places;
}

static Places places_of(const View *view, int cols) {
    return shows_digits(view) ? places_in_families(view, cols) : places_in_a_row(view, cols);
}

static void draw_tool(const Screen *screen, Rect list, const Places *places, int tool) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const bool is_in_hand = tool == toolbox->current;
    Pen pen = pen_at(screen->canvas, list, places->rows[tool]);
    if (has_digit(screen->view, tool)) {
        pen.col = places->cols[tool] - DIGIT_COLS;
        pen_format(&pen, INK_KEY, "%d", toolbox->family_of(tool));
    }
    pen.col = places->cols[tool] - is_in_hand;
    pen_write(&pen, INK_PLAIN, is_in_hand ? "[" : "");
    pen_write(&pen, is_in_hand ? INK_BAR : INK_PLAIN, toolbox->name_of(tool));
    pen_write(&pen, INK_PLAIN, is_in_hand ? "]" : "");
}

void toolbar_draw(const Screen *screen) {
    const View *const view = screen->view;
    if (!view->toolbox.name_of) {
        return;
    }
    Rect rest = screen->layout->tools;
    const Rect list = rect_take_top(&rest, list_rows(view, rest.cols));
    const Places places = places_of(view, list.cols);
    for (int i = 0; i < view->toolbox.count; i++) {
        draw_tool(screen, list, &places, i);
    }
    Pen pen = pen_at(screen->canvas, rest, 0);
    pen_format(&pen, INK_NOTICE, " %s",
               view->panel ? "Up and Down choose; Left and Right change, or type; Esc closes"
                           : view->toolbox.hint);
    pen_write_right(&pen, INK_KEY,
                    view->panel          ? ""
                    : shows_digits(view) ? " arrows move  digits pick "
                                         : " wasd move  t tool  Esc ");
}

int view_tool_at(const View *view, int cols, int rows, int col, int row) {
    const int list_row = row - (rows - 1 - layout_tool_rows(view, cols));
    if (!view->toolbox.name_of || list_row < 0 || list_row >= list_rows(view, cols)) {
        return -1;
    }
    const Places places = places_of(view, cols);
    for (int i = 0; i < view->toolbox.count; i++) {
        if (places.rows[i] == list_row &&
            col < places.cols[i] + text_width(view->toolbox.name_of(i))) {
            return i;
        }
    }
    return -1;
}
