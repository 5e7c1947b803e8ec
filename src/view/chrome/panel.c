/* The keys of a body or a link, each between two arrows that can be clicked. */
#include "view/parts.h"

enum { PANEL_COLS = 32, LESS_COL = 11, MORE_COL = PANEL_COLS - 2 };

static Rect rect_of(const Panel *panel, Rect pane) {
    const int cols = int_min(PANEL_COLS, pane.cols);
    return (Rect){panel->is_on_left ? pane.col : pane.col + pane.cols - cols, pane.row, cols,
                  int_min(panel->count + 2, pane.rows)};
}

/* In a low pane the rows scroll. */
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

void panel_draw(const Screen *screen) {
    const Panel *const panel = screen->view->panel;
    if (!panel) {
        return;
    }
    const Rect rect = rect_of(panel, pane_of(screen, focused_lane(screen)));
    canvas_fill(screen->canvas, rect, ' ', INK_PLAIN);
    Pen pen = pen_at(screen->canvas, rect, 0);
    pen_format(&pen, INK_HEADING, " %s", panel->title);
    pen_fill_to(&pen, INK_HEADING, ' ', pen.end);
    const int first = first_row(panel, rect);
    for (int i = first; i < panel->count; i++) {
        draw_row(pen_at(screen->canvas, rect, 1 + i - first), panel, i);
    }
    pen = pen_at(screen->canvas, rect, 1 + panel->count - first);
    pen_write(&pen, INK_BAR, " Tab: its next link or body");
    pen_fill_to(&pen, INK_BAR, ' ', pen.end);
}

PanelSpot view_panel_at(const Panel *panel, Rect pane, Vec2 cell, int *row) {
    const Rect rect = rect_of(panel, pane);
    const int col = (int)cell.x - rect.col;
    const int index = (int)cell.y - rect.row - 1 + first_row(panel, rect);
    if (!rect_holds(rect, cell)) {
        return PANEL_OUTSIDE;
    }
    if ((int)cell.y == rect.row || index == panel->count) {
        return index == panel->count ? PANEL_FOOTER : PANEL_TITLE;
    }
    *row = index;
    return abs(col - LESS_COL) <= 1   ? PANEL_LESS
           : abs(col - MORE_COL) <= 1 ? PANEL_MORE
                                      : PANEL_ROW;
}
