#include "listing.h"

#include <string.h>

#include "difference.h"
#include "ticklab/loop/engine.h"

enum { GUTTER = 3, WRAP_INDENT = 2, VALUE_COLS = 7, LEAST_COLS = 24, MOST_VARIABLES_LISTED = 60 };

#define INK_MARKED ink_reversed(INK_NOTICE)

/* Writes row after row. With no canvas it only counts. */
typedef struct {
    Canvas *canvas;
    Rect rect;
    int row;
} Sheet;

static Pen next_row(Sheet *sheet) {
    return pen_at(sheet->canvas, sheet->rect, sheet->row++);
}

/* Where a row of that width ends: after a statement if it can, or else after a word. */
static const char *end_of_row(const char *text, int cols) {
    const char *after_statement = NULL;
    const char *after_word = NULL;
    const char *end = text;
    for (const char *next = text; *end; end = next) {
        after_word = *end == ' ' && end > text ? end : after_word;
        after_statement = after_word == end && strchr(";:", end[-1]) ? end : after_statement;
        cols -= character_width(utf8_next(&next));
        if (cols < 0 && end > text) {
            return after_statement ? after_statement : after_word ? after_word : end;
        }
    }
    return end;
}

static void write_rule(Sheet *sheet, const char *text, Difference difference) {
    const size_t comment = strcspn(text, "#");
    for (const char *at = text; *at && sheet->row <= sheet->rect.rows; at += strspn(at, " ")) {
        const int indent = GUTTER + (at > text) * WRAP_INDENT;
        const char *const end = end_of_row(at, sheet->rect.cols - indent);
        Pen pen = next_row(sheet);
        pen_write(&pen, INK_NOTICE, difference.differs && at == text ? " >" : "");
        pen_fill_to(&pen, INK_PLAIN, ' ', sheet->rect.col + indent);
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

static void write_heading(Sheet *sheet, const Lane *lane, Callback callback, bool is_marked) {
    const EngineWords *const words = &engine_info(lane->loop.def.engine)->words;
    Pen pen = next_row(sheet);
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

/* Only drawing needs the marks, which take longer to find than all else. */
static void write_callback(Sheet *sheet, const Lane *lane, Callback callback, bool only_differing) {
    const Scene *const scene = lane->scene;
    Difference differences[MOST_RULES_LISTED];
    bool has_any = false;
    bool has_moved = false;
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const rule = &scene->logic.rules.items[i];
        const bool is_own = belongs(rule, lane, callback);
        differences[i] =
            is_own && sheet->canvas ? difference_of(scene, lane->index, rule) : (Difference){0};
        has_any = has_any || (only_differing ? differences[i].differs : is_own);
        has_moved = has_moved || differences[i].in_callback;
    }
    if (has_any) {
        write_heading(sheet, lane, callback, has_moved);
    }
    for (size_t i = 0; i < rules_listed(scene); i++) {
        const Rule *const rule = &scene->logic.rules.items[i];
        if (only_differing ? differences[i].differs : belongs(rule, lane, callback)) {
            write_rule(sheet, rule->code.text, differences[i]);
        }
    }
}

/* Each has a place of its own, so that a changing number does not push its neighbours about. */
static void write_variables(Sheet *sheet, const Lane *lane) {
    const Logic *const logic = &lane->scene->logic;
    Pen pen = {0};
    int room = 0;
    for (uint32_t i = 0; i < logic->variables.count && i < MOST_VARIABLES_LISTED; i++) {
        const NameText name = names_text(logic->variable_names, (BodyName){i + 1, 0});
        const double value = world_variables(lane->state.world)[i];
        const int width = text_width(name.text) + VALUE_COLS + 2;
        if (width > room) {
            pen = next_row(sheet);
            room = sheet->rect.cols;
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

static void write_rules(Sheet *sheet, const Lane *lane, bool only_differing) {
    write_callback(sheet, lane, EACH_TICK, only_differing);
    write_callback(sheet, lane, EACH_FRAME, only_differing);
}

int listing_cols(const Lane *lane) {
    int cols = LEAST_COLS;
    for (size_t i = 0; i < rules_listed(lane->scene); i++) {
        const Rule *const rule = &lane->scene->logic.rules.items[i];
        if (is_for_lane(rule->lane, lane->index)) {
            cols = int_max(cols, GUTTER + text_width(rule->code.text) + 1);
        }
    }
    return cols;
}

int listing_rows(const Lane *lane, int cols) {
    Sheet sheet = {NULL, {.cols = cols, .rows = MOST_RULES_LISTED}, 0};
    write_rules(&sheet, lane, false);
    write_variables(&sheet, lane);
    return sheet.row;
}

static void draw_abridged(Canvas *canvas, Rect rect, const Lane *lane) {
    Sheet variables = {NULL, rect, 0};
    write_variables(&variables, lane);
    variables = (Sheet){canvas, rect_take_bottom(&rect, int_min(variables.row, rect.rows / 3)), 0};
    write_variables(&variables, lane);
    Sheet sheet = {canvas, rect, 0};
    write_rules(&sheet, lane, true);
    if (sheet.row == 0) {
        write_rules(&sheet, lane, false);
    }
    Pen heading = pen_at(canvas, rect, 0);
    pen_write_right(&heading, INK_FAINT, " for more ");
    pen_write_right(&heading, INK_KEY, "C");
}

void listing_draw(Canvas *canvas, Rect rect, const Lane *lane) {
    if (rect.rows == 0 || rect.cols == 0) {
        return;
    }
    if (listing_rows(lane, rect.cols) > rect.rows) {
        draw_abridged(canvas, rect, lane);
        return;
    }
    Sheet sheet = {canvas, rect, 0};
    write_rules(&sheet, lane, false);
    write_variables(&sheet, lane);
}
