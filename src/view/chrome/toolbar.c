/* Draws the list of tools and the panel that edits a part, and finds what is clicked. */
#include "view/parts.h"

/* The toolbar: the tools' names, wrapped over a few rows, and a hint below them. */

enum { MOST_TOOLS = 32, DIGIT_COLS = 2 };

/* Where each tool's name begins. The column before it is kept for a bracket. */
typedef struct {
    int cols[MOST_TOOLS], rows[MOST_TOOLS];
} Places;

/* The last row is for the hint, unless there is only one. */
static int list_rows(const View *view, const Sim *sim, int cols) {
    return int_max(1, layout_tool_rows(view, sim, cols) - 1);
}

/* While building, a digit stands before the first tool of each family. */
static bool has_digit(const View *view, const Sim *sim, int tool) {
    ToolLabel (*const label_of)(int) = view->toolbox.label_of;
    return sim_building(sim) != BUILDING_OFF &&
           (tool == 0 || label_of(tool).digit != label_of(tool - 1).digit);
}

static int width_of(const View *view, const Sim *sim, int tool) {
    return text_width(view->toolbox.label_of(tool).name) + 1 +
           (has_digit(view, sim, tool) ? DIGIT_COLS : 0);
}

/* If the rows do not all fit, the list scrolls so that the current tool is visible. */
static Places places_of(const View *view, const Sim *sim, int cols) {
    Places places = {{0}, {0}};
    for (int i = 0, col = 0, row = 0; i < view->toolbox.count; i++) {
        if (col > 0 && col + width_of(view, sim, i) >= cols) {
            col = 0;
            row++;
        }
        col += width_of(view, sim, i);
        places.cols[i] = col - text_width(view->toolbox.label_of(i).name);
        places.rows[i] = row;
    }
    const int hidden =
        int_max(0, places.rows[view->toolbox.current] + 1 - list_rows(view, sim, cols));
    for (int i = 0; i < view->toolbox.count; i++) {
        places.rows[i] -= hidden;
    }
    return places;
}

static void draw_tool(const Screen *screen, Rect list, const Places *places, int tool) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    const bool is_current = tool == toolbox->current;
    Pen pen = pen_at(screen->canvas, list, places->rows[tool]);
    if (has_digit(screen->view, screen->sim, tool)) {
        pen.col = places->cols[tool] - DIGIT_COLS;
        pen_format(&pen, INK_KEY, "%d", toolbox->label_of(tool).digit);
    }
    pen.col = places->cols[tool] - is_current;
    pen_write(&pen, INK_PLAIN, is_current ? "[" : "");
    pen_write(&pen, is_current ? INK_BAR : INK_PLAIN, toolbox->label_of(tool).name);
    pen_write(&pen, INK_PLAIN, is_current ? "]" : "");
}

void toolbar_draw(const Screen *screen) {
    const View *const view = screen->view;
    if (!view->toolbox.is_open) {
        return;
    }
    Rect rest = screen->layout.tools;
    const Rect list = rect_take_top(&rest, list_rows(view, screen->sim, rest.cols));
    const Places places = places_of(view, screen->sim, list.cols);
    if (places.rows[view->toolbox.count - 1] >= list.rows) {
        Pen more = pen_at(screen->canvas, list, list.rows - 1);
        pen_write_right(&more, INK_KEY, ">");
    }
    for (int i = 0; i < view->toolbox.count; i++) {
        draw_tool(screen, list, &places, i);
    }
    Pen pen = pen_at(screen->canvas, rest, 0);
    pen_format(&pen, INK_NOTICE, " %s",
               view->panel ? "Up and Down choose; Left and Right change, or type; Esc closes"
                           : view->toolbox.hint);
    pen_write_right(&pen, INK_KEY,
                    view->panel                                      ? ""
                    : sim_building(screen->sim) == BUILDING_AT_START ? " arrows move  digits pick "
                    : sim_building(screen->sim) == BUILDING_OFF ? " wasd move  t tool  B build "
                                                                : " wasd move  t tool  Esc ");
}

/* A click past the end of a row picks the first tool of the next, which may be out of sight. */
int view_tool_at(const View *view, const Sim *sim, int cols, int rows, int col, int row) {
    const int list_row = row - (rows - 1 - layout_tool_rows(view, sim, cols));
    if (!view->toolbox.is_open || list_row < 0 || list_row >= list_rows(view, sim, cols)) {
        return -1;
    }
    const Places places = places_of(view, sim, cols);
    for (int i = 0; i < view->toolbox.count; i++) {
        if (places.rows[i] > list_row ||
            (places.rows[i] == list_row &&
             col < places.cols[i] + text_width(view->toolbox.label_of(i).name))) {
            return i;
        }
    }
    return -1;
}

/* The panel: a row for each key of a part, with its value between clickable arrows. */

enum { PANEL_COLS = 35, LESS_COL = 14, MORE_COL = PANEL_COLS - 2 };

/* Returns the rows that the remark takes. With no canvas it only counts. */
static int write_remark(Canvas *canvas, Rect rect, int row, const Panel *panel) {
    return panel->remark ? canvas_write_wrapped(canvas, rect_without_margins(rect), row, INK_NOTICE,
                                                panel->remark)
                         : 0;
}

/* The rows between the title and the footer. */
static int body_rows(const Panel *panel, int cols) {
    return panel->count + write_remark(NULL, (Rect){.cols = cols}, 0, panel);
}

static Rect rect_of(const Panel *panel, Rect pane) {
    const int cols = int_min(PANEL_COLS, pane.cols);
    return (Rect){panel->is_on_left ? pane.col : pane.col + pane.cols - cols, pane.row, cols,
                  int_min(1 + body_rows(panel, cols) + !!panel->footer, pane.rows)};
}

/* If the pane is too short for all rows, they scroll so that the current one is visible. */
static int first_row(const Panel *panel, Rect rect) {
    return int_max(0, panel->current + 2 - rect.rows);
}

static void draw_row(Pen pen, const Panel *panel, int index) {
    const Property *const row = &panel->rows[index];
    const bool is_current = index == panel->current;
    const int start = pen.col;
    pen_format(&pen, is_current ? INK_BAR : INK_FAINT, " %-*s", LESS_COL - 1, row->name);
    pen_write(&pen, INK_KEY, "< ");
    if (is_current && panel->typed) {
        pen_format(&pen, INK_NOTICE, "%s_", panel->typed);
    } else {
        pen_write(&pen, is_current ? INK_STRONG : INK_PLAIN, row->value.text);
        pen_format(&pen, INK_FAINT, " %s%s", row->unit, row->is_implied ? ", auto" : "");
    }
    pen.col = start + MORE_COL;
    pen_put(&pen, INK_KEY, '>');
}

Rect panel_leaves(const Screen *screen, Rect rect) {
    const Panel *const panel = screen->view->panel;
    if (panel && rect.cols >= 2 * PANEL_COLS) {
        rect.col += panel->is_on_left ? PANEL_COLS : 0;
        rect.cols -= PANEL_COLS;
    }
    return rect;
}

void panel_draw(const Screen *screen) {
    const Panel *const panel = screen->view->panel;
    if (!panel) {
        return;
    }
    const Rect rect = rect_of(panel, world_rect(screen, focused_lane(screen)));
    canvas_fill(screen->canvas, rect, ' ', INK_PLAIN);
    Pen pen = pen_at(screen->canvas, rect, 0);
    pen_format(&pen, INK_HEADING, " %s", panel->title);
    pen_fill_to(&pen, INK_HEADING, ' ', pen.end);
    const int first = first_row(panel, rect);
    for (int i = first; i < panel->count; i++) {
        draw_row(pen_at(screen->canvas, rect, 1 + i - first), panel, i);
    }
    write_remark(screen->canvas, rect, 1 + panel->count - first, panel);
    if (panel->footer) {
        pen = pen_at(screen->canvas, rect, 1 + body_rows(panel, rect.cols) - first);
        pen_format(&pen, INK_BAR, " %s", panel->footer);
        pen_fill_to(&pen, INK_BAR, ' ', pen.end);
    }
}

PanelSpot view_panel_at(const Panel *panel, Rect pane, Vec2 cell, int *row) {
    const Rect rect = rect_of(panel, pane);
    const int col = (int)cell.x - rect.col;
    const int index = (int)cell.y - rect.row - 1 + first_row(panel, rect);
    if (!rect_holds(rect, cell)) {
        return PANEL_OUTSIDE;
    }
    if ((int)cell.y == rect.row || index >= panel->count) {
        return index == body_rows(panel, rect.cols) ? PANEL_FOOTER : PANEL_TITLE;
    }
    *row = index;
    return abs(col - LESS_COL) <= 1   ? PANEL_LESS
           : abs(col - MORE_COL) <= 1 ? PANEL_MORE
                                      : PANEL_ROW;
}
