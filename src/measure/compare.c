/* Matches a run's rows with those of a saved log, and describes the first difference. A counter is
 * a tick or frame number. A file's stride is the spacing of its counters, as set by --every. */
#include "ticklab/measure/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "saved_log.h"

/* A difference this small, as a share of the value, is probably a file's rounding. */
#define ROUNDING 1e-5

enum { NONE = -1 };

typedef struct {
    bool found;
    int64_t counter;
    uint32_t line;
    Text message;
} Mismatch;

/* How far one lane's comparison has come. Each counter may be NONE. */
typedef struct {
    size_t compared;
    int64_t last_row, last_matched; /* the counters of the run's last row, and last matched row */
    int64_t passed;                 /* the last counter of the file that has been read past */
    int64_t end;                    /* the run's last tick or frame, which may have no rows */
    /* The run's first and last counter since the last match that the file lacks, although they fall
     * on its stride. */
    int64_t first_missed, last_missed;
    int64_t missed_count; /* how many such counters there are */
    Mismatch first;
} LaneMatch;

struct Comparison {
    SavedLog log;
    const char *file;
    CompareOptions options;
    LaneMatch lanes[MAX_LANES];
    ARRAY_OF(const char *) column_names;
};

Comparison *comparison_open(const Source *source, const Scene *scene, CompareOptions options,
                            Diagnostics *diagnostics) {
    Comparison *const comparison = memory_alloc(1, sizeof *comparison);
    *comparison = (Comparison){.file = source->name, .options = options};
    for (int lane = 0; lane < MAX_LANES; lane++) {
        comparison->lanes[lane] = (LaneMatch){0, NONE, NONE, NONE, NONE, NONE, NONE, 0, {0}};
    }
    if (!saved_log_open(&comparison->log, source, scene, diagnostics)) {
        comparison_destroy(comparison);
        return NULL;
    }
    return comparison;
}

void comparison_destroy(Comparison *comparison) {
    if (comparison) {
        for (int lane = 0; lane < MAX_LANES; lane++) {
            text_free(&comparison->lanes[lane].first.message);
        }
        saved_log_close(&comparison->log);
        FREE_ALL(comparison->column_names.items, comparison);
    }
}

LogKind comparison_kind(const Comparison *comparison) {
    return comparison->log.columns.kind;
}

bool comparison_has_variables(const Comparison *comparison) {
    return comparison->log.columns.variables.count > 0;
}

static const LogFormat *format_of(const Comparison *comparison) {
    return log_format(comparison_kind(comparison));
}

static bool has_counter(const Comparison *comparison) {
    return comparison->log.columns.counter != CSV_NO_COLUMN;
}

/* Records this row as the lane's first difference. Returns the message, which so far names the
 * place, for the caller to complete. */
static Text *differ_at(Comparison *comparison, const LogRow *row, uint32_t line) {
    const Scene *const scene = comparison->log.scene;
    Mismatch *const first = &comparison->lanes[row->lane].first;
    Text *const message = &first->message;
    *first = (Mismatch){true, row->counter, line, *message};
    text_clear(message);
    text_format(message, "the run differs at %s %" PRId64, format_of(comparison)->counter,
                row->counter);
    if (scene->lane_count > 1) {
        text_format(message, ", lane \"%s\"", scene->lanes[row->lane].label);
    }
    if (row->body && *row->body) {
        text_format(message, ", body %.120s", row->body);
    }
    return message;
}

typedef struct {
    const char *name;
    double saved, found;
} Cell;

static NumberText cell_text(double value) {
    return isnan(value) ? (NumberText){"nothing"} : number_exact(value);
}

static bool cell_agrees(Comparison *comparison, const LogRow *row, uint32_t line, Cell cell) {
    const double within = tolerance_for(comparison->options.within, cell.saved);
    const double apart = fabs(cell.found - cell.saved);
    if (apart <= within || (isnan(cell.found) && isnan(cell.saved))) {
        return true;
    }
    Text *const message = differ_at(comparison, row, line);
    text_format(message, ", column %s: the file has %s and the run %s", cell.name,
                cell_text(cell.saved).text, cell_text(cell.found).text);
    if (!isnan(apart)) {
        text_format(message, ", %.3g apart", apart);
    }
    if (within == 0 && apart <= ROUNDING * max_of(1, fabs(cell.found))) {
        text_add(message, "; if the file is rounded, allow for that with --within");
    }
    return false;
}

static const char *variable_heading(const Comparison *comparison, size_t index) {
    return csv_heading(&comparison->log.lanes[0].csv,
                       comparison->log.columns.variables.items[index].column);
}

static void compare_values(Comparison *comparison, const LogRow *row, const SavedRow *saved) {
    const Columns *const columns = &comparison->log.columns;
    bool agrees = true;
    comparison->lanes[row->lane].compared++;
    for (int i = 0; i < LOG_MAX_VALUES && agrees; i++) {
        agrees = columns->values[i] == CSV_NO_COLUMN ||
                 cell_agrees(comparison, row, saved->line,
                             (Cell){format_of(comparison)->values[i], saved->row.values[i],
                                    row->values[i]});
    }
    const LogRow place = {.lane = row->lane, .counter = row->counter};
    const SavedLane *const lane = &comparison->log.lanes[row->lane];
    for (size_t i = 0; i < columns->variables.count && agrees; i++) {
        agrees = cell_agrees(comparison, &place, saved->line,
                             (Cell){variable_heading(comparison, i),
                                    lane->variables.items[saved->first_variable + i],
                                    row->variables[columns->variables.items[i].variable]});
    }
}

/* Whether the file has only variables. One of its rows then stands for all bodies of its tick. */
static bool has_nothing_of_bodies(const Columns *columns) {
    bool has_nothing = columns->variables.count > 0 && columns->body == CSV_NO_COLUMN;
    for (int i = 1; i < LOG_MAX_VALUES; i++) {
        has_nothing = has_nothing && columns->values[i] == CSV_NO_COLUMN;
    }
    return has_nothing;
}

/* The earliest unmatched row of those in memory, or NULL. */
static const SavedRow *unmatched_row(const SavedLane *lane) {
    const SavedRow *found = NULL;
    for (size_t i = 0; i < lane->rows.count; i++) {
        const SavedRow *const saved = &lane->rows.items[i];
        if (!saved->matched && (!found || saved->row.counter < found->row.counter)) {
            found = saved;
        }
    }
    return found;
}

static void differ_by_missing_row(Comparison *comparison, const SavedRow *saved) {
    text_add(differ_at(comparison, &saved->row, saved->line), ": the run has no such row");
}

/* Reads a streamed file up to this counter. Returns false if it passes a row that the run lacks. */
static bool read_up_to(Comparison *comparison, int index, int64_t counter) {
    const SavedLane *const lane = &comparison->log.lanes[index];
    while (lane->has_next && lane->rows.items[0].row.counter < counter) {
        if (unmatched_row(lane)) {
            differ_by_missing_row(comparison, unmatched_row(lane));
            return false;
        }
        comparison->lanes[index].passed = lane->rows.items[0].row.counter;
        saved_log_advance(&comparison->log, index);
    }
    return true;
}

static int64_t stride_of(const Comparison *comparison, int index) {
    const SavedLane *const lane = &comparison->log.lanes[index];
    const int64_t stride = lane->stride > 0 ? lane->stride : lane->last.row.counter;
    return stride > 0 ? stride : comparison->options.every;
}

bool comparison_layout(Comparison *comparison, LogLayout *layout, bool *is_wider) {
    *is_wider = comparison->log.columns.missing_variables.count > 0;
    const bool good = saved_log_layout(&comparison->log, layout);
    layout->every = has_counter(comparison) ? stride_of(comparison, 0) : comparison->options.every;
    return good;
}

static void note_missed(Comparison *comparison, const LogRow *row) {
    LaneMatch *const match = &comparison->lanes[row->lane];
    if (row->counter > match->last_missed && row->counter % stride_of(comparison, row->lane) == 0) {
        match->missed_count++;
        match->last_missed = row->counter;
        match->first_missed = match->first_missed == NONE ? row->counter : match->first_missed;
    }
}

/* Counts 0, stride, 2 * stride and so on, up to but not including `end`. */
static int64_t multiples_below(int64_t end, int64_t stride) {
    return (end + stride - 1) / stride;
}

/* A gap in the file is either ticks that were left out on purpose, or ticks without bodies, which
 * have no rows. So the run must have bodies at all of the gap's ticks, or at none. */
static void close_gap(Comparison *comparison, const SavedRow *saved) {
    const int index = saved->row.lane;
    LaneMatch *const match = &comparison->lanes[index];
    if (match->first_missed == NONE) {
        return;
    }
    const int64_t stride = stride_of(comparison, index);
    const int64_t first_counter = comparison_kind(comparison) == LOG_TRACE ? 0 : 1;
    const int64_t start = match->last_matched == NONE ? first_counter : match->last_matched + 1;
    const int64_t gap =
        multiples_below(saved->row.counter, stride) - multiples_below(start, stride);
    if (match->missed_count < gap) {
        const LogRow place = {.lane = index, .counter = match->first_missed};
        text_format(differ_at(comparison, &place, saved->line),
                    ": it has bodies, but the file has none until %s %" PRId64,
                    format_of(comparison)->counter, saved->row.counter);
    }
    match->first_missed = NONE;
    match->missed_count = 0;
}

static SavedRow *find_by_counter(Comparison *comparison, const LogRow *row) {
    SavedLane *const lane = &comparison->log.lanes[row->lane];
    if (!read_up_to(comparison, row->lane, row->counter)) {
        return NULL;
    }
    if (row->counter <= comparison->lanes[row->lane].passed) {
        text_add(differ_at(comparison, row, 0), ": the run goes back to it, and the file does not");
        return NULL;
    }
    SavedRow *const saved = saved_lane_find(lane, row->counter, row->body ? row->body : "");
    SavedRow *const sibling = saved ? NULL : saved_lane_find(lane, row->counter, NULL);
    if (saved) {
        close_gap(comparison, saved);
    } else if (sibling && has_nothing_of_bodies(&comparison->log.columns)) {
        return sibling;
    } else if (sibling) {
        text_add(differ_at(comparison, row, sibling->line),
                 row->body && !*row->body ? ": the run has no moving body, and the file has"
                                          : ": the file has no row for it");
    } else {
        note_missed(comparison, row);
    }
    return saved;
}

/* For a file without a counter, whose rows are matched in order. */
static SavedRow *find_in_turn(Comparison *comparison, const LogRow *row) {
    SavedLane *const lane = &comparison->log.lanes[row->lane];
    if (lane->rows.items[0].matched && !saved_log_advance(&comparison->log, row->lane)) {
        comparison->lanes[row->lane].first_missed = row->counter;
        return NULL;
    }
    SavedRow *const saved = &lane->rows.items[0];
    if (saved->row.body && row->body && names_compare(saved->row.body, row->body) != 0) {
        text_format(differ_at(comparison, row, saved->line), ": the file has %.120s in its place",
                    saved->row.body);
    }
    return saved;
}

void comparison_add_row(Comparison *comparison, const LogRow *row) {
    LaneMatch *const match = &comparison->lanes[row->lane];
    match->last_row = match->end = row->counter;
    if (match->first.found) {
        return;
    }
    if (comparison->log.lanes[row->lane].row_count == 0) {
        text_add(differ_at(comparison, row, 0),
                 ": the file has no row for this lane; --lane picks the lanes to run");
        return;
    }
    SavedRow *const saved =
        has_counter(comparison) ? find_by_counter(comparison, row) : find_in_turn(comparison, row);
    if (saved && !match->first.found) {
        saved->matched = true;
        match->last_matched = row->counter;
        compare_values(comparison, row, saved);
    }
}

void comparison_end_lane(Comparison *comparison, int lane, int64_t ticks, int64_t frames) {
    comparison->lanes[lane].end = comparison_kind(comparison) == LOG_TRACE ? ticks : frames;
}

/* NULL if the file has no such column. */
static const double *value_of(const Comparison *comparison, const LogRow *row, const char *name) {
    for (int i = 0; i < format_of(comparison)->value_count; i++) {
        if (strcmp(format_of(comparison)->values[i], name) == 0) {
            return comparison->log.columns.values[i] == CSV_NO_COLUMN ? NULL : &row->values[i];
        }
    }
    return NULL;
}

static void suggest_length(Text *message, const Comparison *comparison, const LogRow *last) {
    const double *const real = value_of(comparison, last, "real");
    const double *const tick = value_of(comparison, last, "tick");
    if (comparison_kind(comparison) == LOG_TRACE) {
        text_format(message, "; the line 'run %" PRId64 "t' or --ticks %" PRId64 " would fit",
                    last->counter, last->counter);
    } else if (real && tick) {
        text_format(message, "; --seconds %s or --ticks %s would fit", number_exact(*real).text,
                    number_exact(*tick).text);
    } else if (real || tick) {
        text_format(message, "; %s %s would fit", real ? "--seconds" : "--ticks",
                    number_exact(real ? *real : *tick).text);
    } else {
        text_add(message, "; set its length with --seconds or --ticks");
    }
}

static void differ_in_length(Comparison *comparison, int lane, uint32_t line) {
    const LaneMatch *const match = &comparison->lanes[lane];
    const char *const counter = format_of(comparison)->counter;
    LogRow last = comparison->log.lanes[lane].last.row;
    last.counter = has_counter(comparison) ? last.counter : match->last_matched;
    const LogRow place = {.lane = lane, .counter = int64_min(last.counter, match->end) + 1};
    Text *const message = differ_at(comparison, &place, line);
    if (match->last_row < match->end && last.counter < match->end) {
        text_format(message, ": it has bodies up to %s %" PRId64 ", and the file up to %s %" PRId64,
                    counter, match->last_row, counter, last.counter);
        text_add(message, last.counter == 0 ? "; if it was made with --every, give that too" : "");
        return;
    }
    text_format(message, ": the run ends at %s %" PRId64 " and the file at %s %" PRId64, counter,
                match->end, counter, last.counter);
    suggest_length(message, comparison, &last);
}

/* Looks for what the file has and the run lacks, unless a difference comes before it. */
static void finish_lane(Comparison *comparison, int index) {
    const SavedLane *const lane = &comparison->log.lanes[index];
    const LaneMatch *const match = &comparison->lanes[index];
    if (!unmatched_row(lane)) {
        saved_log_advance(&comparison->log, index);
    }
    const SavedRow *const left = unmatched_row(lane);
    const bool goes_on = match->first_missed != NONE ||
                         (match->last_row == match->end && match->last_matched != match->end);
    if (left && has_counter(comparison) && left->row.counter <= match->end) {
        if (!match->first.found || left->row.counter < match->first.counter) {
            differ_by_missing_row(comparison, left);
        }
    } else if (match->first.found) {
        return;
    } else if (left && !has_counter(comparison)) {
        const LogRow place = {.lane = index, .counter = match->end + 1};
        text_add(differ_at(comparison, &place, left->line),
                 ": the run is over, but the file has more rows");
    } else if (left || goes_on) {
        differ_in_length(comparison, index, left ? left->line : lane->last.line);
    }
}

Agreement comparison_finish(Comparison *comparison, Diagnostics *diagnostics) {
    Agreement agreement = {.file = comparison->file, .agrees = true};
    const Mismatch *first = NULL;
    for (int lane = 0; lane < comparison->log.scene->lane_count; lane++) {
        const Mismatch *const difference = &comparison->lanes[lane].first;
        if (comparison->log.lanes[lane].row_count > 0) {
            finish_lane(comparison, lane);
        }
        if (difference->found && (!first || difference->counter < first->counter)) {
            first = difference;
        }
        agreement.is_longer |=
            comparison->log.lanes[lane].last.row.counter > comparison->lanes[lane].end;
        agreement.rows[lane] = comparison->lanes[lane].compared;
        agreement.agrees = agreement.agrees && !first && !comparison->log.lanes[lane].csv.failed;
    }
    for (int i = 0; i < LOG_MAX_VALUES; i++) {
        if (comparison->log.columns.values[i] != CSV_NO_COLUMN) {
            ARRAY_PUSH(comparison->column_names, format_of(comparison)->values[i]);
        }
    }
    for (size_t i = 0; i < comparison->log.columns.variables.count; i++) {
        ARRAY_PUSH(comparison->column_names, variable_heading(comparison, i));
    }
    agreement.columns = comparison->column_names.items;
    agreement.column_count = (int)comparison->column_names.count;
    if (first) {
        diagnostics_error(diagnostics, (Place){comparison->file, .line = first->line}, "%s",
                          text_string(&first->message));
    }
    return agreement;
}

void agreement_write_extent(Text *out, const Agreement *agreement, int lane) {
    size_t rows = 0;
    for (int i = 0; i < MAX_LANES; i++) {
        rows += lane == i || lane == EVERY_LANE ? agreement->rows[i] : 0;
    }
    text_format(out, "%zu row%s of ", rows, rows == 1 ? "" : "s");
    for (int i = 0; i < agreement->column_count; i++) {
        text_format(out, "%s%s", i > 0 ? ", " : "", agreement->columns[i]);
    }
}
