/* Draws the lanes' loops side by side, with their variables, their differences and the debugger's
 * line. The same line is on the same row in each. */
#include <stdio.h>

#include "ticklab/sim/lesson.h"
#include "view/parts.h"

enum {
    GUTTER = 2,
    WIDE_INDENT = 4,
    NARROW_INDENT = 2,
    NUMBER_COLS = 7,
    LABELLED_COLS = 21,
    MOST_RULE_ROWS = 3
};

/* The listings, and what each is compared with. */
typedef struct {
    SceneListings now;
    /* A lane that is shown alone is compared with its own loop at the start or, in an `intro`, with
     * that of the step before. */
    bool has_earlier;
    LoopListing earlier;
    LineSet shown, differing;
    int lanes[MAX_LANES]; /* those on the screen, the most wanted first */
    int count;
} LoopComparison;

static void find_earlier(LoopComparison *comparison, const Sim *sim, int lane) {
    size_t count = 0;
    const Intro *const before = lesson_intro(sim, 1, &count);
    const int earlier = before && before->lane != EVERY_LANE ? before->lane : lane;
    SceneListings written;
    listings_as_written(&written, sim->scene);
    comparison->earlier = written.lanes[earlier];
    comparison->has_earlier = true;
    const LoopListing pair[] = {comparison->now.lanes[lane], comparison->earlier};
    comparison->differing = listing_differences(&pair[0], &pair[1]);
    comparison->shown = listing_lines_to_show(pair, 2);
}

/* Where not all fit, the focused lane comes first, and then those whose loops are not shown yet. */
static void order_lanes(LoopComparison *comparison, const Sim *sim, int first) {
    const LoopListing *const listings = comparison->now.lanes;
    unsigned taken = 1U << first;
    comparison->lanes[comparison->count++] = first;
    for (int pass = 0; pass < 2; pass++) {
        for (int lane = 0; lane < sim->lane_count; lane++) {
            bool is_new = !(taken >> lane & 1);
            for (int i = 0; i < comparison->count && pass == 0; i++) {
                const int other = comparison->lanes[i];
                is_new = is_new && (listing_differences(&listings[other], &listings[lane]) ||
                                    rules_differ(sim->scene, other, lane));
            }
            if (is_new) {
                taken |= 1U << lane;
                comparison->lanes[comparison->count++] = lane;
                comparison->differing |= listing_differences(&listings[first], &listings[lane]);
            }
        }
    }
}

static void compare_loops(LoopComparison *comparison, const View *view, const Sim *sim) {
    const int only = sim->lane_count == 1 ? 0 : lesson_only_lane(sim);
    listings_of_lanes(&comparison->now, sim->lanes, sim->lane_count);
    comparison->shown = comparison->now.shown;
    comparison->has_earlier = false;
    comparison->differing = 0;
    comparison->count = 0;
    if (only == EVERY_LANE) {
        order_lanes(comparison, sim, first_target_lane(view->focus));
    } else {
        comparison->lanes[comparison->count++] = only;
        find_earlier(comparison, sim, only);
    }
}

static int widest_line(const LoopComparison *comparison, int indent) {
    int cols = 0;
    for (int i = 0; i < comparison->count; i++) {
        for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
            const LoopLine *const line = &comparison->now.lanes[comparison->lanes[i]].lines[role];
            if (comparison->shown & LINE_BIT(role)) {
                cols = int_max(cols, GUTTER + line->is_indented * indent + text_width(line->text));
            }
        }
    }
    return cols;
}

/* Keeps the first `count` lanes, and leaves out the lines that only the others have. */
static void keep_lanes(LoopComparison *comparison, int count) {
    LineSet used = comparison->has_earlier ? listing_lines(&comparison->earlier) : 0;
    for (int i = 0; i < count; i++) {
        used |= listing_lines(&comparison->now.lanes[comparison->lanes[i]]);
    }
    comparison->shown &= used;
    comparison->count = count;
}

/* The rules that differ between the lanes stand below the loops. */
static int rows_of_rules(const LoopComparison *comparison, const Sim *sim, int cols) {
    int rows = 0;
    for (int i = 0; i < comparison->count && !comparison->has_earlier; i++) {
        RowWriter writer = {.rect.cols = cols};
        rules_write_differing(&writer, sim->scene, comparison->lanes[i]);
        rows = int_max(rows, writer.row);
    }
    return int_min(rows, MOST_RULE_ROWS);
}

LoopListingSize loop_listing_size(const View *view, const Sim *sim, int cols) {
    LoopComparison comparison;
    compare_loops(&comparison, view, sim);
    const int least = widest_line(&comparison, NARROW_INDENT) + 1;
    keep_lanes(&comparison, int_max(1, int_min(comparison.count, (cols + 1) / (least + 1))));
    return (LoopListingSize){
        comparison.count, least, widest_line(&comparison, WIDE_INDENT) + LABELLED_COLS,
        1 + __builtin_popcountll(comparison.shown) +
            rows_of_rules(&comparison, sim, (cols + 1) / comparison.count - 1)};
}

static NumberText value_text(LineValue value) {
    if (value.format == VALUE_TRUTH) {
        return value.value > 0 ? (NumberText){"true"} : (NumberText){"false"};
    }
    if (value.format == VALUE_STEPS && value.value == 1) {
        return (NumberText){"1 step"};
    }
    static const struct {
        int decimals;
        const char *unit;
    } formats[] = {[VALUE_SECONDS] = {2, " s"},
                   [VALUE_MILLISECONDS] = {1, " ms"},
                   [VALUE_STEPS] = {0, " steps"},
                   [VALUE_FRACTION] = {2, ""}};
    /* Alpha is always below 1, and must not be rounded up to it. */
    const double number =
        value.format == VALUE_FRACTION ? floor(value.value * 100) / 100 : value.value;
    const bool is_long = value.format == VALUE_MILLISECONDS && fabs(number) >= 99.95;
    NumberText text;
    snprintf(text.text, sizeof text.text, "%.24s%.6s",
             number_rounded(number, is_long ? 0 : formats[value.format].decimals).text,
             formats[value.format].unit);
    return text;
}

/* At the end of the row: the variable that the line sets, or else what the line acts on. */
static void write_remark(Pen *pen, LineRole role, LineValue value) {
    static const char *const effects[][2] = {
        [ACTS_ON_WORLD] = {"acts on the world", "world"},
        [ACTS_ON_MACHINE] = {"acts on the machine", "machine"}};
    const char *const *const effect = effects[line_effect(role)];
    pen->col++;
    if (value.name) {
        const int end = pen->end;
        pen_write_right(pen, INK_STRONG, value_text(value).text);
        pen->end = int_min(pen->end, end - NUMBER_COLS) - 1;
        pen_write_right(pen, INK_FAINT, value.name);
    } else if (role < FIRST_FRAME_LINE) {
        pen_write_right(pen, INK_FAINT, "set once");
    } else if (effect[0]) {
        pen_write_right(pen, INK_WORLD_CODE, effect[text_width(effect[0]) > pen_room(pen)]);
    }
}

/* One lane's column. */
typedef struct {
    const Screen *screen;
    const LoopComparison *comparison;
    const Lane *lane;
    const Debugger *debugger; /* NULL unless it is in this lane */
    int indent;
    int rule_rows; /* below the loop */
} Column;

static LineValue value_beside(const Column *column, LineRole role) {
    const Lane *const lane = column->lane;
    if (column->debugger) {
        return column->debugger->values[role];
    }
    const Span step =
        span_is_positive(lane->state.last_step) ? lane->state.last_step : lane->loop.dt;
    return line_value(&column->comparison->now.lanes[lane->index], role, &lane->loop, step);
}

static void write_line(Pen pen, const Column *column, LineRole role) {
    const LoopComparison *const comparison = column->comparison;
    const LoopListing *const listing = &comparison->now.lanes[column->lane->index];
    const bool is_gone = !listing_has(listing, role);
    const LoopLine *const line =
        &(is_gone && comparison->has_earlier ? &comparison->earlier : listing)->lines[role];
    const bool differs = comparison->differing & LINE_BIT(role) && line->text[0];
    const bool is_current = column->debugger && column->debugger->line == role;
    const Ink ink = is_gone                             ? INK_RULE
                    : differs                           ? INK_NOTICE
                    : line_effect(role) != ACTS_ON_TIME ? INK_WORLD_CODE
                                                        : INK_PLAIN;
    pen_write(&pen, is_current ? INK_KEY : INK_NOTICE,
              is_current ? "> "
              : !differs ? "  "
              : is_gone  ? "- "
                         : "* ");
    pen_fill_to(&pen, INK_PLAIN, ' ', pen.col + line->is_indented * column->indent);
    pen_write(&pen, is_current ? ink_reversed(INK_KEY) : ink, line->text);
    if (!is_gone) {
        write_remark(&pen, role, value_beside(column, role));
    }
}

static void write_heading(Pen pen, const Column *column, bool has_more_lanes) {
    const Lane *const lane = column->lane;
    const LoopComparison *const comparison = column->comparison;
    if (!comparison->has_earlier) {
        pen_format(&pen, ink_reversed(ink_for_lane(lane->index)), " %d) ", lane->index + 1);
    }
    pen_write(&pen, INK_STRONG, " each frame: ");
    pen_write_right(&pen, INK_KEY, has_more_lanes ? " Tab: other lanes " : "");
    if (comparison->differing & comparison->shown || column->rule_rows > 0) {
        pen_write_right(&pen, INK_NOTICE,
                        comparison->has_earlier ? " * new, - gone " : " * differs ");
    }
    pen_fill_to(&pen, INK_RULE, line_glyph(column->screen), pen.end);
}

/* If the rows are too few, it leaves out lines at the top, but never the debugger's. One row then
 * says so. */
static int lines_to_skip(const Screen *screen, LineSet shown, int rows) {
    const Debugger *const debugger = &screen->sim->debugger;
    const int surplus =
        __builtin_popcountll(shown) > rows ? __builtin_popcountll(shown) - rows + 1 : 0;
    const int above_current = __builtin_popcountll(shown & (LINE_BIT(debugger->line) - 1));
    return debugger_has_line(debugger) ? int_min(surplus, above_current) : surplus;
}

static void draw_column(const Column *column, Rect rect) {
    const Screen *const screen = column->screen;
    const LineSet shown = column->comparison->shown;
    if (!lane_has_listing(column->lane)) {
        canvas_write_wrapped(screen->canvas, rect_without_margins(rect), 0, INK_FAINT,
                             "This loop is another program's, so its code is not known here.");
        return;
    }
    const int skipped = lines_to_skip(screen, shown, rect.rows - column->rule_rows);
    if (skipped > 0) {
        Pen pen = pen_at(screen->canvas, rect_take_top(&rect, 1), 0);
        pen_write(&pen, INK_FAINT, "  ...");
    }
    RowWriter writer = {screen->canvas, rect, -skipped};
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        if (shown & LINE_BIT(role)) {
            write_line(next_row(&writer), column, role);
        }
    }
    if (column->rule_rows > 0) {
        rules_write_differing(&writer, screen->sim->scene, column->lane->index);
    }
}

void loop_listing_draw(const Screen *screen) {
    const Sim *const sim = screen->sim;
    const Rect all = screen->layout.loops;
    const int count = screen->layout.loop_columns;
    if (all.rows == 0) {
        return;
    }
    LoopComparison comparison;
    compare_loops(&comparison, screen->view, sim);
    const bool has_more_lanes = count < comparison.count;
    keep_lanes(&comparison, count);
    const int cols = (all.cols + 1) / count;
    const int indent =
        widest_line(&comparison, WIDE_INDENT) + NUMBER_COLS < cols ? WIDE_INDENT : NARROW_INDENT;
    const int code_cols = int_min(cols - 1, widest_line(&comparison, indent) + LABELLED_COLS);
    const int rule_rows = rows_of_rules(&comparison, sim, code_cols);
    for (int i = 0; i < count; i++) {
        const Lane *const lane = &sim->lanes[comparison.lanes[i]];
        int place = 0;
        for (int other = 0; other < count; other++) {
            place += comparison.lanes[other] < lane->index;
        }
        Rect rect = {all.col + place * cols, all.row, cols - 1, all.rows};
        const Column column = {
            screen, &comparison,
            lane,   debugger_is_at_line(&sim->debugger, lane) ? &sim->debugger : NULL,
            indent, rule_rows};
        divider_draw(screen, rect);
        write_heading(pen_at(screen->canvas, rect_take_top(&rect, 1), 0), &column,
                      has_more_lanes && place == count - 1);
        rect.cols = code_cols;
        draw_column(&column, rect);
    }
}
