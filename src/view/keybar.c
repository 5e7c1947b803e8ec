/* The bottom lines: the main keys or a prompt, and the tools when they are out. */
#include "parts.h"

typedef struct {
    const char *key, *label;
    bool lit; /* it has been switched away from the usual */
} Hint;

static const Hint SPEED = {"+/-", "speed", false};
static const Hint LIST = {"l", "list", false};
static const Hint FAULTS = {"m", "faults", false};
static const Hint HITCH = {"h", "hitch", false};
static const Hint RATE = {"[ ]", "hz", false};
static const Hint TOOLS = {"t", "tools", false};
static const Hint RESTART = {"r", "restart", false};
static const Hint NEXT = {"n", "next", false};
static const Hint BACK = {"b", "back", false};
static const Hint FRAME = {"f", "frame", false};

static int hint_width(const Hint *hint) {
    return text_width(hint->key) + text_width(hint->label) + 3;
}

static void write_hint(Pen *pen, const Hint *hint) {
    pen_format(pen, INK_KEY, " %s ", hint->key);
    pen_write(pen, hint->lit ? (Ink){COLOR_HUE_ORANGE, STYLE_REVERSE} : INK_PLAIN, hint->label);
    pen_put(pen, INK_PLAIN, ' ');
}

/* The way to the rest, and the way out, are always there. The others go in as far as they fit. */
static void write_hints(Pen pen, const Hint *hints, size_t count) {
    static const Hint always[] = {{"?", "help", false}, {"q", "quit", false}};
    const int reserved = hint_width(&always[0]) + hint_width(&always[1]) - 1;
    for (size_t i = 0; i < count && hint_width(&hints[i]) <= pen_room(&pen) - reserved; i++) {
        write_hint(&pen, &hints[i]);
    }
    write_hint(&pen, &always[0]);
    write_hint(&pen, &always[1]);
}

static void write_main_keys(const Screen *screen, Pen pen, const Lane *lane) {
    const LoopDef *const def = &lane->loop.def;
    const bool paused = lane->loop.paused || screen->view->held;
    const bool uncapped = def->max_steps == MAX_STEPS_OFF;
    const bool jerky = def->interp == INTERP_OFF;
    const Hint pause = {"space", paused ? "play" : "pause", paused};
    const Hint overload = {"o", lane->overloaded ? "OVERLOAD" : "overload", lane->overloaded};
    const Hint cap = {"c", uncapped ? "NO CAP" : "cap", uncapped};
    const Hint interp = {"i", jerky ? "NO INTERP" : "interp", jerky};
    const Hint usual[] = {pause,  SPEED, overload, cap,   interp, LIST,
                          FAULTS, HITCH, RATE,     TOOLS, RESTART};
    const Hint lesson[] = {pause, RESTART,  NEXT, BACK,   SPEED, LIST,
                           FRAME, overload, cap,  interp, FAULTS};
    write_hints(pen, lane->scene->lesson > 0 ? lesson : usual, COUNT_OF(usual));
}

void keybar_draw(const Screen *screen) {
    Pen pen = pen_at(screen->canvas, screen->layout->keys, 0);
    if (screen->view->prompt) {
        pen_format(&pen, INK_NOTICE, " %s", screen->view->prompt);
    } else {
        write_main_keys(screen, pen, focused_lane(screen));
    }
}

/* The list scrolls where the row is too short for it. */
static int first_tool_shown(const Toolbox *toolbox, int cols) {
    int first = toolbox->current;
    int width = text_width(toolbox->name_of(first)) + 2;
    while (first > 0 && (width += text_width(toolbox->name_of(first - 1)) + 1) <= cols) {
        first--;
    }
    return first;
}

void toolbar_draw(const Screen *screen) {
    const Toolbox *const toolbox = &screen->view->toolbox;
    if (!toolbox->name_of) {
        return;
    }
    Pen pen = pen_at(screen->canvas, screen->layout->tools, 0);
    for (int i = first_tool_shown(toolbox, screen->layout->tools.cols); i <= toolbox->count; i++) {
        pen_put(&pen, INK_PLAIN,
                i == toolbox->current       ? '['
                : i == toolbox->current + 1 ? ']'
                                            : ' ');
        pen_write(&pen, i == toolbox->current ? INK_BAR : INK_PLAIN,
                  i < toolbox->count ? toolbox->name_of(i) : "");
    }
    pen = pen_at(screen->canvas, screen->layout->tools, 1);
    pen_format(&pen, INK_NOTICE, " %s", toolbox->hint);
    pen_write_right(&pen, INK_KEY, " wasd move  t tool  Esc ");
}

int view_tool_at(const Toolbox *toolbox, int cols, int rows, int col, int row) {
    if (!toolbox->name_of || row != rows - 1 - TOOLBAR_ROWS) {
        return -1;
    }
    for (int i = first_tool_shown(toolbox, cols), end = 0; i < toolbox->count; i++) {
        end += text_width(toolbox->name_of(i)) + 1;
        if (col < end) {
            return i;
        }
    }
    return -1;
}
