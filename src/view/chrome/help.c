/* The help screen: the table of actions, flowed into columns and pages. */
#include "view/parts.h"

enum { HELP_COLUMN_COLS = 39, KEY_COLS = 10 };

static const char *const MOUSE[][2] = {
    {"drag", "grab a body, and throw it"},
    {"click", "a body's numbers; use a tool"},
    {"", "any key in the bottom line"},
    {"wheel", "zoom"},
    {"right", "drag to pan"},
};

static int group_rows(ActionGroup group) {
    int rows = 1;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        rows += action_info(action)->group == group;
    }
    return rows;
}

static void write_action(Pen pen, const ActionInfo *info) {
    const int start = pen.col;
    pen_format(&pen, INK_KEY, "  %s", key_name(info->keys[0]).text);
    if (info->keys[1] != 0 &&
        text_width(key_name(info->keys[1]).text) + pen.col < start + KEY_COLS - 1) {
        pen_format(&pen, INK_KEY, " %s", key_name(info->keys[1]).text);
    }
    pen_fill_to(&pen, INK_PLAIN, ' ', start + KEY_COLS);
    pen_write(&pen, INK_PLAIN, info->help);
}

/* The pen for the next line, which writes nothing if that is on another page. */
static Pen next_line(Canvas *canvas, Rect body, int page, FlowPosition *spot) {
    const int per_page = int_max(1, body.cols / HELP_COLUMN_COLS);
    if (spot->row >= body.rows) {
        *spot = (FlowPosition){spot->column + 1, 0};
    }
    const Rect column = {spot->column % per_page * HELP_COLUMN_COLS, body.row,
                         int_min(HELP_COLUMN_COLS, body.cols), body.rows};
    return pen_at(spot->column / per_page + 1 == page ? canvas : NULL, column, spot->row++);
}

/* A group that does not fit starts the next column. */
static void begin_group(Canvas *canvas, Rect body, int page, FlowPosition *spot, const char *title,
                        int rows) {
    const int spare = body.rows - spot->row - rows;
    if (spot->row > 0) {
        spot->row += spare < 0 ? body.rows : spare > 0;
    }
    Pen heading = next_line(canvas, body, page, spot);
    pen_format(&heading, INK_STRONG, " %s", title);
}

/* Draws one page, and returns how many there are. With no canvas it only counts. */
static int flow(Canvas *canvas, Rect body, int page) {
    FlowPosition spot = {0, 0};
    for (ActionGroup group = 0; group < ACTION_GROUP_COUNT; group++) {
        begin_group(canvas, body, page, &spot, action_group_title(group), group_rows(group));
        for (Action action = 0; action < ACTION_COUNT; action++) {
            if (action_info(action)->group == group) {
                write_action(next_line(canvas, body, page, &spot), action_info(action));
            }
        }
        if (group == ACTION_GROUP_LOOP) {
            begin_group(canvas, body, page, &spot, "The mouse", 1 + COUNT_OF(MOUSE));
            for (size_t i = 0; i < COUNT_OF(MOUSE); i++) {
                Pen pen = next_line(canvas, body, page, &spot);
                pen_format(&pen, INK_KEY, "  %-*s", KEY_COLS - 2, MOUSE[i][0]);
                pen_write(&pen, INK_PLAIN, MOUSE[i][1]);
            }
        }
    }
    return spot.column / int_max(1, body.cols / HELP_COLUMN_COLS) + 1;
}

static Rect body_of(int cols, int rows) {
    return (Rect){0, 1, cols, int_max(1, rows - 2)};
}

int view_help_pages(int cols, int rows) {
    return flow(NULL, body_of(cols, rows), 0);
}

void help_draw(const Screen *screen) {
    Canvas *const canvas = screen->canvas;
    if (screen->view->help_page == 0) {
        return;
    }
    const Rect all = {0, 0, canvas->cols, canvas->rows};
    const int pages = view_help_pages(all.cols, all.rows);
    const int page = int_min(screen->view->help_page, pages);
    canvas_fill(canvas, all, ' ', INK_PLAIN);
    flow(canvas, body_of(all.cols, all.rows), page);
    Pen pen = pen_at(canvas, all, 0);
    pen_format(&pen, INK_HEADING, " Keys and mouse, page %d of %d ", page, pages);
    pen_write_right(&pen, INK_FAINT, "the manual: man ticklab ");
    pen = pen_at(canvas, all, all.rows - 1);
    pen_write(&pen, INK_NOTICE, page < pages ? " ? shows more." : "");
    pen_write(&pen, INK_NOTICE, " Esc closes this; other keys close it and act.");
}
