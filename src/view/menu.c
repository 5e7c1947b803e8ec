/* A list to choose from, at the top of the screen. */
#include "parts.h"

/* The title above the items and the footer below. */
enum { FRAME_ROWS = 2, LEAST_ROWS = 8 };

static int visible_items(const Menu *menu, int screen_rows) {
    const int rows = menu->leaves_picture ? int_max(LEAST_ROWS, screen_rows * 2 / 5) : screen_rows;
    return int_min(menu->count, rows - FRAME_ROWS);
}

/* By pages, so that a list does not move under the mouse. */
static int first_item(const Menu *menu, int screen_rows) {
    const int visible = int_max(1, visible_items(menu, screen_rows));
    return int_min(menu->current / visible * visible, menu->count - visible);
}

int view_menu_item_at(const Menu *menu, int screen_rows, int row) {
    return row >= 1 && row <= visible_items(menu, screen_rows)
               ? first_item(menu, screen_rows) + row - 1
               : -1;
}

static int label_width(const Menu *menu) {
    int widest = 0;
    for (int i = 0; i < menu->count; i++) {
        const MenuItem *const item = &menu->items[i];
        widest = item->detail ? int_max(widest, text_width(item->mark) + text_width(item->label))
                              : widest;
    }
    return widest;
}

static void write_item(Pen pen, const MenuItem *item, bool is_current, int detail_col) {
    const Ink ink = is_current ? INK_BAR : INK_PLAIN;
    if (!item->detail) {
        pen_format(&pen, INK_STRONG, " %s", item->label);
        return;
    }
    pen_format(&pen, ink, "%c %s ", is_current ? '>' : ' ', item->mark);
    pen_write(&pen, is_current ? ink : INK_KEY, item->label);
    pen_fill_to(&pen, ink, ' ', detail_col);
    pen_write(&pen, ink, item->detail);
    pen_fill_to(&pen, ink, ' ', pen.end);
}

void menu_draw(const Screen *screen) {
    const Menu *const menu = screen->view->menu;
    Canvas *const canvas = screen->canvas;
    if (!menu) {
        return;
    }
    const int visible = visible_items(menu, canvas->rows);
    const int first = first_item(menu, canvas->rows);
    const int detail_col = label_width(menu) + 5;
    const Rect rect = {0, 0, canvas->cols, visible + FRAME_ROWS};
    canvas_fill(canvas, rect, ' ', INK_PLAIN);
    Pen pen = pen_at(canvas, rect, 0);
    pen_format(&pen, INK_BAR, " %s", menu->title);
    pen_fill_to(&pen, INK_BAR, ' ', pen.end);
    for (int i = 0; i < visible; i++) {
        write_item(pen_at(canvas, rect, 1 + i), &menu->items[first + i], first + i == menu->current,
                   detail_col);
    }
    pen = pen_at(canvas, rect, rect.rows - 1);
    pen_format(&pen, INK_BAR, " %s", menu->footer);
    pen_write_right(&pen, INK_BAR,
                    first + visible < menu->count ? " more below "
                    : first > 0                   ? " more above "
                                                  : "");
    pen_fill_to(&pen, INK_BAR, ' ', pen.end);
}
