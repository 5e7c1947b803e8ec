#include "ticklab/measure/compare.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compare_log.h"

/* A difference this small, as a share of the value, is probably a file's rounding. */
#define ROUNDING 1e-5

typedef struct {
    bool found;
    int64_t counter;
    uint32_t line;
    Text message;
} Difference;

typedef struct {
    size_t next;      /* the row after the last one matched */
    int64_t last_row; /* the counter of the run's last row, or -1 */
    int64_t end;      /* the run's last tick or frame, which may have no rows */
    bool outran_file; /* for a file without a counter */
    Difference first;
} Progress;

struct Comparison {
    SavedLog log;
    const Scene *scene;
    double within;
    Progress lanes[MAX_LANES];
};

Comparison *comparison_open(const Source *source, const Scene *scene, double within,
                            Diagnostics *diagnostics) {
    Comparison *const comparison = memory_alloc(1, sizeof *comparison);
    comparison->scene = scene;
    comparison->within = within;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        comparison->lanes[lane].last_row = comparison->lanes[lane].end = -1;
    }
    if (!saved_log_read(&comparison->log, source, scene, diagnostics)) {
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
        saved_log_free(&comparison->log);
        free(comparison);
    }
}

LogKind comparison_kind(const Comparison *comparison) {
    return comparison->log.kind;
}

/* Makes this the lane's first difference, and returns its message, which names the place so far. */
static Text *differ_at(Comparison *comparison, const LogRow *row, uint32_t line) {
    Difference *const first = &comparison->lanes[row->lane].first;
    Text *const message = &first->message;
    *first = (Difference){true, row->counter, line, *message};
    text_clear(message);
    text_format(message, "the run differs at %s %" PRId64,
                log_format(comparison->log.kind)->counter, row->counter);
    if (comparison->scene->lane_count > 1) {
        text_format(message, ", lane \"%s\"", comparison->scene->lanes[row->lane].label);
    }
    if (row->body) {
        text_format(message, ", body %.120s", row->body);
    }
    return message;
}

static void compare_values(Comparison *comparison, const LogRow *row, const SavedRow *saved) {
    const SavedLog *const log = &comparison->log;
    for (int i = 0; i < log->compared_count; i++) {
        const double wanted = log->values.items[saved->values + (size_t)i];
        const double found = row->values[log->compared[i]];
        const double apart = fabs(found - wanted);
        if (apart <= comparison->within) {
            continue;
        }
        Text *const message = differ_at(comparison, row, saved->line);
        text_format(message, ", column %s: the file has %s and the run %s, %.3g apart",
                    log_format(log->kind)->values[log->compared[i]], number_exact(wanted).text,
                    number_exact(found).text, apart);
        if (comparison->within == 0 && apart <= ROUNDING * max_of(1, fabs(found))) {
            text_add(message, "; if the file is rounded, allow for that with --within");
        }
        return;
    }
}

static size_t first_not_below(const SavedRows *rows, const SavedRow *key) {
    size_t low = 0;
    for (size_t high = rows->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = saved_row_compare(&rows->items[middle], key);
        /* Equal rows are matched in turn, so those that are used up come first. */
        if (order < 0 || (order == 0 && key->matched && rows->items[middle].matched)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A key that is `matched` passes over the rows that are. */
static SavedRow *row_at(const SavedRows *rows, const SavedRow *key) {
    const size_t index = first_not_below(rows, key);
    const bool found = index < rows->count && saved_row_compare(&rows->items[index], key) == 0;
    return found ? &rows->items[index] : NULL;
}

static SavedRow *find_by_counter(Comparison *comparison, const LogRow *row) {
    const SavedRows *const rows = &comparison->log.lanes[row->lane];
    SavedRow *const saved =
        row_at(rows, &(SavedRow){.counter = row->counter, .body = row->body, .matched = true});
    const SavedRow *const sibling =
        saved ? NULL : row_at(rows, &(SavedRow){.counter = row->counter});
    if (sibling) {
        text_add(differ_at(comparison, row, sibling->line), ": the file has no row for it");
    }
    return saved;
}

static SavedRow *find_in_turn(Comparison *comparison, const LogRow *row) {
    const SavedRows *const rows = &comparison->log.lanes[row->lane];
    Progress *const progress = &comparison->lanes[row->lane];
    if (progress->next == rows->count) {
        progress->outran_file = true;
        return NULL;
    }
    SavedRow *const saved = &rows->items[progress->next++];
    saved->counter = row->counter;
    if (saved->body && row->body && names_compare(saved->body, row->body) != 0) {
        text_format(differ_at(comparison, row, saved->line), ": the file has %.120s in its place",
                    saved->body);
    }
    return saved;
}

void comparison_add_row(Comparison *comparison, const LogRow *row) {
    Progress *const progress = &comparison->lanes[row->lane];
    progress->last_row = progress->end = row->counter;
    if (progress->first.found || comparison->log.lanes[row->lane].count == 0) {
        return;
    }
    SavedRow *const saved = comparison->log.has_counter ? find_by_counter(comparison, row)
                                                        : find_in_turn(comparison, row);
    if (saved) {
        saved->matched = true;
    }
    if (saved && !progress->first.found) {
        compare_values(comparison, row, saved);
    }
}

void comparison_end_lane(Comparison *comparison, int lane, int64_t ticks, int64_t frames) {
    comparison->lanes[lane].end = comparison->log.kind == LOG_TRACE ? ticks : frames;
}

static void suggest_length(Text *message, const SavedLog *log, const SavedRow *last) {
    const double *const real = saved_value(log, last, "real");
    const double *const tick = saved_value(log, last, "tick");
    if (log->kind == LOG_TRACE) {
        text_format(message, "; --ticks %" PRId64 " would fit", last->counter);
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

static void differ_in_length(Comparison *comparison, int lane, const SavedRow *at) {
    const SavedLog *const log = &comparison->log;
    const SavedRow *const last = &log->lanes[lane].items[log->lanes[lane].count - 1];
    const Progress *const progress = &comparison->lanes[lane];
    const char *const counter = log_format(log->kind)->counter;
    const int64_t common = at->matched ? last->counter : progress->end;
    Text *const message =
        differ_at(comparison, &(LogRow){.lane = lane, .counter = common + 1}, at->line);
    if (!log->has_counter && !at->matched) {
        text_add(message, ": the run is over, but the file has more rows");
        return;
    }
    text_format(message, ": the run ends at %s %" PRId64 " and the file at %s %" PRId64, counter,
                progress->end, counter, last->counter);
    suggest_length(message, log, last);
}

/* Looks for what the file has and the run lacks, unless a difference comes before it. */
static void finish_lane(Comparison *comparison, int lane) {
    const SavedRows *const rows = &comparison->log.lanes[lane];
    const Progress *const progress = &comparison->lanes[lane];
    const SavedRow *row = rows->items;
    while (row < rows->items + rows->count - 1 && row->matched) {
        row++;
    }
    const bool is_missing =
        !row->matched && comparison->log.has_counter && row->counter <= progress->end;
    if (is_missing && (!progress->first.found || row->counter < progress->first.counter)) {
        const LogRow place = {.lane = lane, .counter = row->counter, .body = row->body};
        text_add(differ_at(comparison, &place, row->line), ": the run has no such row");
    }
    /* If the run ends with no body left, the file cannot show where that is. */
    const bool goes_on = progress->last_row == progress->end && progress->end > row->counter;
    if (!progress->first.found && (!row->matched || goes_on || progress->outran_file)) {
        differ_in_length(comparison, lane, row);
    }
}

bool comparison_finish(Comparison *comparison, Diagnostics *diagnostics) {
    const Difference *first = NULL;
    for (int lane = 0; lane < comparison->scene->lane_count; lane++) {
        const Difference *const difference = &comparison->lanes[lane].first;
        if (comparison->log.lanes[lane].count == 0) {
            continue;
        }
        finish_lane(comparison, lane);
        if (difference->found && (!first || difference->counter < first->counter)) {
            first = difference;
        }
    }
    return !first || diagnostics_error(diagnostics,
                                       (Place){.file = comparison->log.file, .line = first->line},
                                       "%s", text_string(&first->message));
}
