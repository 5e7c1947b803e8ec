/* Draws menus. A page shows as many columns as fit. We turn pages instead of scrolling, so that the
 * items do not move under the mouse. */
#include "view/parts.h"

/* A position in a list that fills one column after another. */
typedef struct {
    int column, row;
} FlowPosition;

/* FRAME_ROWS are the title above the items and the footer below them. */
enum { FRAME_ROWS = 2, LEAST_ROWS = 8, MARGIN = 3, LEAST_COLUMN_COLS = 20, MOST_ACROSS = 4 };
/* One long file name must not squeeze the other columns. */
enum { MOST_LABEL_COLS = 26 };

/* The widths that a column's items need. */
typedef struct {
    int label, detail, brief, heading;
} Widths;

typedef struct {
    const Menu *menu;
    int rows;                /* of items */
    int across;              /* columns on a page */
    int first_column;        /* of the page that has the current item */
    int columns;             /* in all */
    FlowPosition *positions; /* of each item */
    Widths widths[MOST_ACROSS];
    int edges[MOST_ACROSS + 1];
} Page;

/* The rows of a heading and its items. */
static int rows_under(const Menu *menu, int heading) {
    int end = heading + 1;
    while (end < menu->count && menu->items[end].detail) {
        end++;
    }
    return end - heading;
}

/* A heading starts a column, unless the rest of this one has room for all of its items. If no
 * column has room for them, half of one will do. If `is_packed`, room for one item will do. */
static void place_items(Page *page, bool is_packed) {
    FlowPosition position = {0, -1};
    for (int i = 0; i < page->menu->count; i++) {
        const int rows = page->menu->items[i].detail ? 1 : rows_under(page->menu, i);
        const int needed = is_packed           ? int_min(rows, 2)
                           : rows > page->rows ? (page->rows + 1) / 2
                                               : rows;
        const bool breaks = i > 0 && position.row + needed >= page->rows;
        position = breaks ? (FlowPosition){position.column + 1, 0}
                          : (FlowPosition){position.column, position.row + 1};
        page->positions[i] = position;
    }
    page->columns = position.column + 1;
}

static void add_up_columns(Page *page, bool with_briefs) {
    for (int i = 0; i < page->across; i++) {
        const Widths *const widths = &page->widths[i];
        page->edges[i + 1] = page->edges[i] +
                             int_max(widths->heading, widths->label + with_briefs * widths->brief) +
                             1;
    }
}

/* Divides the screen's width among the page's columns, in proportion to what each needs. */
static void measure_columns(Page *page, int cols) {
    for (int i = 0; i < page->menu->count; i++) {
        const MenuItem *const item = &page->menu->items[i];
        const int place = page->positions[i].column - page->first_column;
        if (place < 0 || place >= page->across) {
            continue;
        }
        Widths *const widths = &page->widths[place];
        if (!item->detail) {
            widths->heading = int_max(widths->heading, text_width(item->label));
        } else {
            widths->label = int_max(widths->label,
                                    text_width(item->mark) +
                                        int_min(text_width(item->label), MOST_LABEL_COLS) + MARGIN);
            widths->detail = int_max(widths->detail, text_width(item->detail));
            widths->brief = int_max(widths->brief, item->brief ? text_width(item->brief) : 0);
        }
    }
    add_up_columns(page, true);
    if (page->edges[page->across] > cols) {
        add_up_columns(page, false);
    }
    for (int i = 1; i <= page->across; i++) {
        page->edges[i] = page->edges[i] * cols / page->edges[page->across];
    }
}

/* Release its `positions` with free(). */
static Page page_of(const Menu *menu, int cols, int rows) {
    const int height = menu->leaves_picture ? int_max(LEAST_ROWS, rows * 2 / 5) : rows - 1;
    const int most_across =
        menu->leaves_picture ? 1 : int_min(MOST_ACROSS, cols / LEAST_COLUMN_COLS);
    Page page = {menu, .rows = int_max(1, height - FRAME_ROWS)};
    page.positions = memory_alloc((size_t)menu->count, sizeof *page.positions);
    place_items(&page, false);
    if (page.columns > most_across) {
        place_items(&page, true);
    }
    if (page.columns > most_across) {
        place_items(&page, false);
    }
    page.across = int_max(1, int_min(page.columns, most_across));
    page.first_column = page.positions[menu->current].column / page.across * page.across;
    measure_columns(&page, cols);
    return page;
}

/* The rectangle is empty if the item is on another page. */
static Rect rect_of(const Page *page, int item) {
    const FlowPosition position = page->positions[item];
    const int place = position.column - page->first_column;
    return place < 0 || place >= page->across
               ? (Rect){0}
               : (Rect){page->edges[place], 1 + position.row,
                        page->edges[place + 1] - page->edges[place], 1};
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

static void write_item(Pen pen, const MenuItem *item, bool is_current, Widths widths) {
    const Ink ink = is_current ? INK_BAR : INK_PLAIN;
    const int detail_col = pen.col + widths.label;
    if (!item->detail) {
        pen_format(&pen, INK_NOTICE, " %s", item->label);
        return;
    }
    pen_format(&pen, is_current ? ink : INK_FAINT, "%c%s ", is_current ? '>' : ' ', item->mark);
    pen_write(&pen, is_current ? ink : INK_KEY, item->label);
    pen_fill_to(&pen, ink, ' ', detail_col);
    if (item->brief && pen_room(&pen) <= widths.detail) {
        pen_write(&pen, ink, pen_room(&pen) >= widths.brief ? item->brief : "");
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
                       page.widths[page.positions[i].column - page.first_column]);
        }
    }
    const MenuItem *const current = &menu->items[menu->current];
    if (!menu->leaves_picture && current->detail) {
        pen = pen_at(canvas, rect, rect.rows - 2);
        pen_format(&pen, INK_STRONG, " %s%s%s", current->label, *current->detail ? ": " : "",
                   current->detail);
    }
    pen = pen_at(canvas, rect, rect.rows - 1);
    pen_write_right(&pen, INK_NOTICE,
                    page.first_column + page.across < page.columns ? " more below "
                    : page.first_column > 0                        ? " more above "
                                                                   : "");
    pen_format(&pen, INK_FAINT, " %s ", menu->footer);
    pen_fill_to(&pen, INK_RULE, line_glyph(screen), pen.end);
    free(page.positions);
}
