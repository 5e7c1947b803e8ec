#include <string.h>

#include "ticklab/sweep/sweep.h"

enum { THE_HASH = -1 };

/* One lane's hash, or one of its readouts, over all points. */
typedef struct {
    const SweepResults *results;
    int lane, readout;
} Column;

typedef struct {
    size_t earlier, later; /* the same if nothing differs */
} PointPair;

static const Summary *summary_at(const Column *column, size_t point) {
    return &column->results->points[point].lanes[column->lane];
}

static const char *digits_at(const Column *column, size_t point) {
    const Summary *const summary = summary_at(column, point);
    return column->readout == THE_HASH ? summary->hash.text
                                       : summary->readout_texts[column->readout].text;
}

static double number_at(const Column *column, size_t point) {
    return summary_at(column, point)->readouts[column->readout];
}

static bool is_hash(const Column *column) {
    return column->readout == THE_HASH ||
           readout_is_hash(&column->results->scene->readouts[column->readout]);
}

static PointPair first_other_hash(const Column *column, size_t count) {
    for (size_t point = 1; point < count; point++) {
        if (strcmp(digits_at(column, point), digits_at(column, 0)) != 0) {
            return (PointPair){0, point};
        }
    }
    return (PointPair){0, 0};
}

/* As typed, 1.1 is within 0.1 of 1. A tolerance of 0 asks for the very same number. */
static bool is_too_far_above(double high, double low, double within) {
    return high - low > within + (within > 0 ? DBL_EPSILON * max_of(fabs(high), fabs(low)) : 0);
}

/* Every two points must be within the tolerance, so each is held against both extremes. */
static PointPair first_too_far(const Column *column, size_t count, double within) {
    size_t least = 0;
    size_t most = 0;
    for (size_t point = 1; point < count; point++) {
        const double value = number_at(column, point);
        if (is_too_far_above(value, number_at(column, least), within)) {
            return (PointPair){least, point};
        }
        if (is_too_far_above(number_at(column, most), value, within)) {
            return (PointPair){most, point};
        }
        least = value < number_at(column, least) ? point : least;
        most = value > number_at(column, most) ? point : most;
    }
    return (PointPair){0, 0};
}

static void add_point(Text *out, const SweepResults *results, size_t index) {
    const SweepPoint point = sweep_point(results->sweep, index);
    sweep_write_point(out, &point);
}

static void add_value(Text *out, const Column *column, size_t point) {
    text_format(out, "%s at ",
                is_hash(column) ? digits_at(column, point)
                                : number_exact(number_at(column, point)).text);
    add_point(out, column->results, point);
}

static const char *name_of(const Column *column) {
    return column->readout == THE_HASH ? "the hash"
                                       : column->results->scene->readouts[column->readout].key;
}

/* Runs that stop at different moments differ even if nothing is wrong, so that must be said. */
static void explain(Text *out, const Column *column, PointPair difference) {
    const double *const earlier = summary_at(column, difference.earlier)->numbers;
    const double *const later = summary_at(column, difference.later)->numbers;
    text_format(out, "%s is ", name_of(column));
    add_value(out, column, difference.earlier);
    text_add(out, ", but ");
    add_value(out, column, difference.later);
    if (earlier[SUMMARY_GAME_TIME] != later[SUMMARY_GAME_TIME]) {
        text_format(out, "; they end after %s and %s s of game time, at ticks %.0f and %.0f",
                    number_rounded(earlier[SUMMARY_GAME_TIME], 4).text,
                    number_rounded(later[SUMMARY_GAME_TIME], 4).text, earlier[SUMMARY_TICKS],
                    later[SUMMARY_TICKS]);
    }
    if (is_hash(column) && sweep_has_variables(column->results->sweep)) {
        text_add(out,
                 "; a swept var is itself part of the hash, so compare readouts with --within");
    }
}

static bool column_agrees(const Column *column, double within, Text *reason) {
    const size_t count = sweep_point_count(column->results->sweep);
    for (size_t point = 0; point < count; point++) {
        if (!point_has_summaries(&column->results->points[point]) ||
            summary_at(column, point)->blown_up ||
            (column->readout != THE_HASH && isnan(number_at(column, point)))) {
            text_format(reason, "%s has no value at ", name_of(column));
            add_point(reason, column->results, point);
            return false;
        }
    }
    const PointPair difference =
        is_hash(column) ? first_other_hash(column, count) : first_too_far(column, count, within);
    if (difference.earlier != difference.later) {
        explain(reason, column, difference);
    }
    return difference.earlier == difference.later;
}

bool sweep_agrees(const SweepResults *results, int lane, double within, Text *reason) {
    const int past = within < 0 ? 0 : results->scene->readout_count;
    for (int readout = within < 0 ? THE_HASH : 0; readout < past; readout++) {
        if (!column_agrees(&(Column){results, lane, readout}, within, reason)) {
            return false;
        }
    }
    text_format(reason, "all %zu points have the same %s", sweep_point_count(results->sweep),
                within < 0 ? "hash" : "readouts");
    if (within >= 0) {
        text_format(reason, ", within %s", number_exact(within).text);
    }
    return true;
}
