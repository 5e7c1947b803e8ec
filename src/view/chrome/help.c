/* Draws the help for the mode that the user is in, flowed into columns and pages. */
#include "view/parts.h"

enum { HELP_COLUMN_COLS = 39, KEY_COLS = 10, TOOL_COLS = 13 };

typedef struct {
    const char *keys, *help;
} HelpRow;

/* A follower has only the first rows. */
static const HelpRow MOUSE[] = {
    {"wheel", "zoom"},
    {"right", "drag with that button to pan"},
    {"click", "any key in the bottom line"},
    {"", "inspect a body; use a tool"},
    {"drag", "grab a body, and throw it"},
};
enum { FOLLOWERS_MOUSE_ROWS = 3 };

/* These keys mean something else outside a construction, so the table of actions lacks them. */
static const HelpRow BUILDING[] = {
    {"1 to 8", "pick a tool; again: the next"},
    {"arrows", "cursor; in a run: buttons"},
    {"Enter", "use the tool, or click"},
    {"Esc", "cancel; clear the selection"},
    {"e", "cursor to the next body"},
    {"x", "delete"},
    {"u U", "undo, redo"},
    {"space .", "run it; run one tick"},
    {"r", "back to the start"},
    {"j", "in a run: the fire button"},
    {"O", "colour links by their load"},
    {"k", "save as a scene file"},
};
static const HelpRow PANEL[] = {
    {"arrows", "choose a row, and change it"},
    {"0 to 9", "type a value, and then Enter"},
    {"Tab", "the body's next link"},
};

/* While building, the digits are the tools' and the loop is not the subject. */
static bool is_building(const View *view, const Sim *sim) {
    return view->toolbox.is_open && sim_building(sim) != BUILDING_OFF;
}

static bool has_use_for(const View *view, const Sim *sim, ActionGroup group) {
    if (is_building(view, sim)) {
        return group == ACTION_GROUP_VIEW || group == ACTION_GROUP_PROGRAM;
    }
    return group == ACTION_GROUP_MATCH   ? sim_has_network(sim) || sim_has_second_player(sim)
           : group == ACTION_GROUP_CLASS ? view->role != ROLE_ALONE || scene_is_lesson(sim->scene)
                                         : true;
}

static bool is_listed(const View *view, ActionGroup group, Action action) {
    const bool is_for_other_role = (action == ACTION_NAME && view->role != ROLE_FOLLOWER) ||
                                   (action == ACTION_VIEWERS && view->role != ROLE_HOST);
    return action_info(action)->group == group && !is_for_other_role &&
           (view->role != ROLE_FOLLOWER || action_is_for_followers(action));
}

static int count_listed(const View *view, ActionGroup group) {
    int count = 0;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        count += is_listed(view, group, action);
    }
    return count;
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

/* Lays lines out down one column after another, and draws those that fall on `page`. */
typedef struct {
    Canvas *canvas;
    int cols, rows; /* between the title and the footer */
    int page;
    int column, row; /* of the next line; columns count on from page to page */
} HelpFlow;

static int columns_per_page(const HelpFlow *flow) {
    return int_max(1, flow->cols / HELP_COLUMN_COLS);
}

static int current_page(const HelpFlow *flow) {
    return flow->column / columns_per_page(flow) + 1;
}

/* The pen for the next line. It writes nothing if that line is on another page. */
static Pen next_line(HelpFlow *flow) {
    if (flow->row >= flow->rows) {
        flow->column++;
        flow->row = 0;
    }
    const Rect column = {flow->column % columns_per_page(flow) * HELP_COLUMN_COLS, 1,
                         int_min(HELP_COLUMN_COLS, flow->cols), flow->rows};
    Canvas *const canvas = current_page(flow) == flow->page ? flow->canvas : NULL;
    return pen_at(canvas, column, flow->row++);
}

/* A group that does not fit in the rest of this column starts the next one. */
static void begin_group(HelpFlow *flow, const char *title, int rows) {
    const int spare = flow->rows - flow->row - rows;
    if (flow->row > 0) {
        flow->row += spare < 0 ? flow->rows : spare > 0;
    }
    Pen heading = next_line(flow);
    pen_format(&heading, INK_STRONG, " %s", title);
}

static void write_group(HelpFlow *flow, const View *view, ActionGroup group) {
    const int count = count_listed(view, group);
    if (count > 0) {
        begin_group(flow, action_group_title(group), 1 + count);
    }
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (is_listed(view, group, action)) {
            write_action(next_line(flow), action_info(action));
        }
    }
}

static void write_rows(HelpFlow *flow, const char *title, const HelpRow *rows, int count) {
    begin_group(flow, title, 1 + count);
    for (int i = 0; i < count; i++) {
        Pen pen = next_line(flow);
        pen_format(&pen, INK_KEY, "  %-*s", KEY_COLS - 2, rows[i].keys);
        pen_write(&pen, INK_PLAIN, rows[i].help);
    }
}

static void write_tools(HelpFlow *flow, const Toolbox *toolbox, bool has_digits) {
    begin_group(flow, has_digits ? "Tools" : "Tools: t picks the next", 1 + toolbox->count);
    for (int i = 0; i < toolbox->count; i++) {
        const ToolLabel label = toolbox->label_of(i);
        Pen pen = next_line(flow);
        const int start = pen.col;
        pen_format(&pen, INK_KEY, "  %c ", has_digits ? '0' + label.digit : ' ');
        pen_write(&pen, INK_KEY, label.name);
        pen_fill_to(&pen, INK_PLAIN, ' ', start + TOOL_COLS);
        pen_write(&pen, INK_PLAIN, label.help);
    }
}

/* Draws one page, and returns how many there are. With no canvas it only counts. */
static int write_help(HelpFlow flow, const View *view, const Sim *sim) {
    if (view->toolbox.is_open) {
        write_tools(&flow, &view->toolbox, is_building(view, sim));
    }
    if (is_building(view, sim)) {
        write_rows(&flow, "Building", BUILDING, COUNT_OF(BUILDING));
        write_rows(&flow, "In the edit panel", PANEL, COUNT_OF(PANEL));
    }
    for (ActionGroup group = 0; group < ACTION_GROUP_COUNT; group++) {
        if (!has_use_for(view, sim, group)) {
            continue;
        }
        write_group(&flow, view, group);
        if (group == ACTION_GROUP_LOOP) {
            write_rows(&flow, "The mouse", MOUSE,
                       view->role == ROLE_FOLLOWER ? FOLLOWERS_MOUSE_ROWS : (int)COUNT_OF(MOUSE));
        }
    }
    return current_page(&flow);
}

static HelpFlow flow_on(Canvas *canvas, int cols, int rows, int page) {
    return (HelpFlow){canvas, cols, int_max(1, rows - 2), page, 0, 0};
}

int view_help_pages(const View *view, const Sim *sim, int cols, int rows) {
    return write_help(flow_on(NULL, cols, rows, 0), view, sim);
}

void help_draw(const Screen *screen) {
    Canvas *const canvas = screen->canvas;
    if (screen->view->help_page == 0) {
        return;
    }
    const Rect all = {0, 0, canvas->cols, canvas->rows};
    const int pages = view_help_pages(screen->view, screen->sim, all.cols, all.rows);
    const int page = int_min(screen->view->help_page, pages);
    canvas_fill(canvas, all, ' ', INK_PLAIN);
    write_help(flow_on(canvas, all.cols, all.rows, page), screen->view, screen->sim);
    Pen pen = pen_at(canvas, all, 0);
    const bool builds = is_building(screen->view, screen->sim);
    pen_format(&pen, INK_HEADING, " %s, page %d of %d ", builds ? "Building" : "Keys and mouse",
               page, pages);
    pen_write_right(&pen, INK_FAINT,
                    builds ? "the manual: man ticklab-sandbox " : "the manual: man ticklab ");
    pen = pen_at(canvas, all, all.rows - 1);
    pen_write(&pen, INK_NOTICE, page < pages ? " ? shows more." : "");
    pen_write(&pen, INK_NOTICE, " Esc closes this; other keys close it and act.");
}
