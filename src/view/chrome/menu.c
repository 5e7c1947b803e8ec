/* Draws menus. A page shows as many columns as fit. We turn pages instead of scrolling, so that the
 * items do not move under the mouse. */
#include <stdio.h>

#include "view/parts.h"

/* A position in a list that fills one column after another. */
typedef struct {
    int column, row;
} FlowPosition;

/* FRAME_ROWS are the title above the items and the footer below them. */
enum { FRAME_ROWS = 2, LEAST_ROWS = 8, MARGIN = 4 };
/* A longer label does not widen its column, which would leave no room for the others. */
enum { MOST_LABEL_COLS = 44 };

typedef struct {
    const Menu *menu;
    int rows;                /* of items */
    int across;              /* columns on a page */
    int first_column;        /* of the page that has the current item */
    int columns;             /* in all */
    FlowPosition *positions; /* of each item */
    int column_cols;
    int label_cols; /* with the mark and the margin */
} Page;

/* A heading is never the last row of a column. */
static void place_items(Page *page) {
    FlowPosition position = {0, -1};
    for (int i = 0; i < page->menu->count; i++) {
        const int needed = page->menu->items[i].detail ? 1 : 2;
        const bool breaks = i > 0 && position.row + needed >= page->rows;
        position = breaks ? (FlowPosition){position.column + 1, 0}
                          : (FlowPosition){position.column, position.row + 1};
        page->positions[i] = position;
    }
    page->columns = position.column + 1;
}

/* Release its `positions` with free(). */
static Page page_of(const Menu *menu, int cols, int rows) {
    const int height = menu->leaves_picture ? int_max(LEAST_ROWS, rows * 2 / 5) : rows - 1;
    Page page = {menu, .rows = int_max(1, height - FRAME_ROWS)};
    int name_cols = 0;
    for (const MenuItem *item = menu->items; item < menu->items + menu->count; item++) {
        const int label =
            text_width(item->mark) + int_min(text_width(item->label), MOST_LABEL_COLS);
        page.label_cols = int_max(page.label_cols, item->detail ? label + MARGIN : 0);
        name_cols =
            int_max(name_cols, item->name ? int_min(text_width(item->name), MOST_LABEL_COLS) : 0);
    }
    const int most_across = name_cols > 0 ? cols / (page.label_cols + name_cols + 1) : 1;
    page.positions = memory_alloc((size_t)menu->count, sizeof *page.positions);
    place_items(&page);
    page.across = int_max(1, int_min(page.columns, most_across));
    page.first_column = page.positions[menu->current].column / page.across * page.across;
    page.column_cols = cols / page.across;
    return page;
}

/* The rectangle is empty if the item is on another page. */
static Rect rect_of(const Page *page, int item) {
    const FlowPosition position = page->positions[item];
    const int place = position.column - page->first_column;
    return place < 0 || place >= page->across
               ? (Rect){0}
               : (Rect){place * page->column_cols, 1 + position.row, page->column_cols, 1};
}

int view_menu_item_at(const Menu *menu, int cols, int rows, int col, int row) {
    const Page page = page_of(menu, cols, rows);
    int item = menu->count - 1;
    while (item >= 0 && !rect_holds(rect_of(&page, item), (Vec2){col, row})) {
        item--;
    }
    free(page.positions);
    return item;
}

int view_menu_item_beside(const Menu *menu, int cols, int rows, int direction) {
    const Page page = page_of(menu, cols, rows);
    const FlowPosition from = page.positions[menu->current];
    int found = menu->current;
    for (int i = 0; i < menu->count; i++) {
        const FlowPosition position = page.positions[i];
        if (position.column == from.column + direction && menu->items[i].detail &&
            (position.row <= from.row || found == menu->current)) {
            found = i;
        }
    }
    free(page.positions);
    return found;
}

static void write_item(Pen pen, const MenuItem *item, bool is_current, int label_cols) {
    const Ink ink = is_current ? INK_BAR : INK_PLAIN;
    const int detail_col = pen.col + label_cols;
    if (!item->detail) {
        pen_format(&pen, INK_NOTICE, " %s", item->label);
        return;
    }
    pen_format(&pen, is_current ? ink : INK_FAINT, "%c%s ", is_current ? '>' : ' ', item->mark);
    pen_write(&pen, is_current ? ink : INK_KEY, item->label);
    pen_put(&pen, ink, ' ');
    pen_fill_to(&pen, ink, ' ', detail_col);
    if (item->name) {
        pen_write_whole(&pen, is_current ? ink : INK_FAINT, item->name);
    } else {
        pen_write(&pen, ink, item->detail);
    }
    pen_fill_to(&pen, ink, ' ', pen.end - 1);
}

void menu_draw(const Screen *screen) {
    const Menu *const menu = screen->view->menu;
    Canvas *const canvas = screen->canvas;
    if (!menu) {
        return;
    }
    const Page page = page_of(menu, canvas->cols, canvas->rows);
    const Rect rect = {0, 0, canvas->cols,
                       menu->leaves_picture ? page.rows + FRAME_ROWS : canvas->rows};
    canvas_fill(canvas, rect, ' ', INK_PLAIN);
    Pen pen = pen_at(canvas, rect, 0);
    pen_format(&pen, INK_HEADING, " %s ", menu->title);
    for (int i = 0; i < menu->count; i++) {
        const Rect place = rect_of(&page, i);
        if (place.rows > 0) {
            write_item(pen_at(canvas, place, 0), &menu->items[i], i == menu->current,
                       page.label_cols);
        }
    }
    const MenuItem *const current = &menu->items[menu->current];
    if (current->name) {
        pen = pen_at(canvas, rect, rect.rows - 2);
        pen_format(&pen, INK_STRONG, " %s", current->detail);
    }
    pen = pen_at(canvas, rect, rect.rows - 1);
    if (page.columns > page.across) {
        char text[64];
        snprintf(text, sizeof text, " page %d of %d ", page.first_column / page.across + 1,
                 (page.columns + page.across - 1) / page.across);
        pen_write_right(&pen, INK_NOTICE, text);
    }
    pen_format(&pen, INK_FAINT, " %s ", menu->footer);
    pen_fill_to(&pen, INK_RULE, line_glyph(screen), pen.end);
    free(page.positions);
}
