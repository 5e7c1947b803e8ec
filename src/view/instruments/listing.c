/* Draws a lane's rules and variables, and marks how the rules differ from those of other lanes. */
#include <string.h>

#include "ticklab/scene/engine.h"
#include "view/parts.h"

/* Later rules would not fit on a screen, and comparing them would be slow. */
enum { MOST_RULES_LISTED = 120 };

typedef struct {
    bool differs;     /* another lane lacks the rule */
    bool in_callback; /* the most similar rule of that lane runs in the other callback */
    size_t from, to;  /* the bytes of its text that differ from that rule's */
} RuleDiff;

static size_t rules_listed(const Scene *scene) {
    const size_t count = scene->logic.rules.count;
    return count < MOST_RULES_LISTED ? count : MOST_RULES_LISTED;
}

/* How a rule differs from what the other lanes run. */

static size_t length_without_comment(const char *text) {
    size_t length = strcspn(text, "#");
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return length;
}

/* Finds what is left of the rule's text without the prefix and suffix that the other shares. */
static RuleDiff compare(const Rule *rule, const Rule *other) {
    const char *const a = rule->code.text;
    const char *const b = other->code.text;
    size_t from = 0;
    size_t to = length_without_comment(a);
    size_t other_to = length_without_comment(b);
    while (from < to && from < other_to && a[from] == b[from]) {
        from++;
    }
    while (to > from && other_to > from && a[to - 1] == b[other_to - 1]) {
        to--;
        other_to--;
    }
    const bool in_text = to > from || other_to > from;
    const bool in_callback = rule->callback != other->callback;
    return (RuleDiff){in_text || in_callback, in_callback, in_text ? from : 0, in_text ? to : 0};
}

static bool lane_has(const Scene *scene, int lane, const Rule *rule) {
    bool found = is_for_lane(rule->lane, lane);
    for (size_t i = 0; i < rules_listed(scene) && !found; i++) {
        const Rule *const other = &scene->logic.rules.items[i];
        found = other->lane == lane && !compare(rule, other).differs;
    }
    return found;
}

static RuleDiff widened_to_words(RuleDiff difference, const char *text) {
    if (difference.to == 0 && difference.from == 0) {
        return difference;
    }
    while (difference.from > 0 && text[difference.from - 1] != ' ') {
        difference.from--;
    }
    difference.to += strcspn(text + difference.to, " ;");
    return difference;
}

static RuleDiff difference_of(const Scene *scene, int lane, const Rule *rule) {
    RuleDiff least = {.to = length_without_comment(rule->code.text)};
    bool lacks[MAX_LANES] = {false};
    for (int i = 0; i < scene->lane_count; i++) {
        lacks[i] = i != lane && !lane_has(scene, i, rule);
        least.differs = least.differs || lacks[i];
    }
    if (!least.differs) {
        return (RuleDiff){0};
    }
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const other = &scene->logic.rules.items[i];
        if (other->lane != EVERY_LANE && lacks[other->lane]) {
            const RuleDiff difference = compare(rule, other);
            least = difference.to - difference.from < least.to - least.from ? difference : least;
        }
    }
    return widened_to_words(least, rule->code.text);
}

/* The listing. */

enum { GUTTER = 3, WRAP_INDENT = 2, VALUE_COLS = 7, MOST_VARIABLES_LISTED = 60 };

#define INK_MARKED ink_reversed(INK_NOTICE)

/* Writes row after row. With no canvas it only counts. */
typedef struct {
    Canvas *canvas;
    Rect rect;
    int row;
} RowWriter;

static Pen next_row(RowWriter *writer) {
    return pen_at(writer->canvas, writer->rect, writer->row++);
}

/* Where a row of that width ends: after a statement if it can, or else after a word. */
static const char *end_of_row(const char *text, int cols) {
    const char *const end = wrapped_row_end(text, cols);
    for (const char *at = end; *end && at > text; at--) {
        if (*at == ' ' && strchr(";:", at[-1])) {
            return at;
        }
    }
    return end;
}

static void write_rule(RowWriter *writer, const char *text, RuleDiff difference) {
    const size_t comment = strcspn(text, "#");
    for (const char *at = text; *at && writer->row <= writer->rect.rows; at += strspn(at, " ")) {
        const int indent = GUTTER + (at > text) * WRAP_INDENT;
        const char *const end = end_of_row(at, writer->rect.cols - indent);
        Pen pen = next_row(writer);
        pen_write(&pen, INK_NOTICE, difference.differs && at == text ? " >" : "");
        pen_fill_to(&pen, INK_PLAIN, ' ', writer->rect.col + indent);
        while (at < end) {
            const size_t byte = (size_t)(at - text);
            const bool is_marked = byte >= difference.from && byte < difference.to;
            pen_put(&pen,
                    byte >= comment ? INK_FAINT
                    : is_marked     ? INK_MARKED
                                    : INK_CODE,
                    utf8_next(&at));
        }
    }
}

static void write_heading(RowWriter *writer, const Lane *lane, Callback callback, bool is_marked) {
    const EngineWords *const words = &engine_info(lane->loop.def.engine)->words;
    Pen pen = next_row(writer);
    pen_write(&pen, INK_KEY, " each ");
    pen_write(&pen, is_marked ? INK_MARKED : INK_KEY, callback == EACH_TICK ? "tick" : "frame");
    pen_write(&pen, INK_KEY, ":");
    if (words->tick) {
        pen_format(&pen, INK_FAINT, " %s", callback == EACH_TICK ? words->tick : words->frame);
    }
}

static bool belongs(const Rule *rule, const Lane *lane, Callback callback) {
    return rule->callback == callback && is_for_lane(rule->lane, lane->index);
}

/* Writes the rules of one callback. When only counting, it skips the slow comparison of lanes. */
static void write_callback(RowWriter *writer, const Lane *lane, Callback callback,
                           bool only_differing) {
    const Scene *const scene = lane->scene;
    RuleDiff differences[MOST_RULES_LISTED];
    bool has_any = false;
    bool has_moved = false;
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const rule = &scene->logic.rules.items[i];
        const bool is_own = belongs(rule, lane, callback);
        differences[i] =
            is_own && writer->canvas ? difference_of(scene, lane->index, rule) : (RuleDiff){0};
        has_any = has_any || (only_differing ? differences[i].differs : is_own);
        has_moved = has_moved || differences[i].in_callback;
    }
    if (has_any) {
        write_heading(writer, lane, callback, has_moved);
    }
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const rule = &scene->logic.rules.items[i];
        if (only_differing ? differences[i].differs : belongs(rule, lane, callback)) {
            write_rule(writer, rule->code.text, differences[i]);
        }
    }
}

/* Each variable has a fixed width, so that a changing number does not move those after it. */
static void write_variables(RowWriter *writer, const Lane *lane) {
    const Logic *const logic = &lane->scene->logic;
    Pen pen = {0};
    int room = 0;
    for (uint32_t i = 0; i < logic->variables.count && i < MOST_VARIABLES_LISTED; i++) {
        const NameText name = names_text(logic->variable_names, (BodyName){i + 1, 0});
        const double value = world_variables(lane->state.world)[i];
        const int width = text_width(name.text) + VALUE_COLS + 2;
        if (width > room) {
            pen = next_row(writer);
            room = writer->rect.cols;
        }
        room -= width;
        pen_format(&pen, INK_FAINT, " %s ", name.text);
        pen_format(&pen, INK_STRONG, "%-*s", VALUE_COLS,
                   number_rounded(value, value == floor(value) ? 0
                                         : fabs(value) < 100   ? 3
                                                               : 1)
                       .text);
    }
}

static void write_rules(RowWriter *writer, const Lane *lane, bool only_differing) {
    write_callback(writer, lane, EACH_TICK, only_differing);
    write_callback(writer, lane, EACH_FRAME, only_differing);
}

int listing_cols(const Lane *lane) {
    int cols = LEAST_CODE_COLS;
    for (size_t i = 0; i < rules_listed(lane->scene); i++) {
        const Rule *const rule = &lane->scene->logic.rules.items[i];
        if (is_for_lane(rule->lane, lane->index)) {
            cols = int_max(cols, GUTTER + text_width(rule->code.text) + 1);
        }
    }
    return cols;
}

int listing_rows(const Lane *lane, int cols) {
    RowWriter writer = {NULL, {.cols = cols, .rows = MOST_RULES_LISTED}, 0};
    write_rules(&writer, lane, false);
    write_variables(&writer, lane);
    return writer.row;
}

static void draw_abridged(Canvas *canvas, Rect rect, const Lane *lane, CodeRoom room) {
    RowWriter variables = {NULL, rect, 0};
    write_variables(&variables, lane);
    variables =
        (RowWriter){canvas, rect_take_bottom(&rect, int_min(variables.row, rect.rows / 3)), 0};
    write_variables(&variables, lane);
    RowWriter writer = {canvas, rect, 0};
    write_rules(&writer, lane, true);
    if (writer.row == 0) {
        write_rules(&writer, lane, false);
    }
    Pen heading = pen_at(canvas, rect, 0);
    pen_write_right(&heading, INK_FAINT, room == CODE_LARGE ? " not all fit " : " for more ");
    pen_write_right(&heading, INK_KEY, room == CODE_LARGE ? "" : "C");
}

void listing_draw(const Screen *screen, const Lane *lane, Rect rect) {
    if (listing_rows(lane, rect.cols) > rect.rows) {
        draw_abridged(screen->canvas, rect, lane, screen->view->code);
        return;
    }
    RowWriter writer = {screen->canvas, rect, 0};
    write_rules(&writer, lane, false);
    write_variables(&writer, lane);
}
