/* The verdict of --agree: whether all points gave the same result, or where they differ. */
#include <inttypes.h>
#include <string.h>

#include "ticklab/sweep/sweep.h"

/* One lane's final value of a readout, over all points. */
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

static double number_at(const Column *column, size_t point) {
    return summary_at(column, point)->readouts[column->readout];
}

static bool is_hash(const Column *column) {
    return readout_is_hash(&column->results->scene->readouts[column->readout]);
}

static NumberText text_at(const Column *column, size_t point) {
    return is_hash(column) ? summary_at(column, point)->readout_texts[column->readout]
                           : number_exact(number_at(column, point));
}

static PointPair first_other_hash(const Column *column, size_t count) {
    for (size_t point = 1; point < count; point++) {
        if (strcmp(text_at(column, point).text, text_at(column, 0).text) != 0) {
            return (PointPair){0, point};
        }
    }
    return (PointPair){0, 0};
}

/* Every two points must be within the tolerance, so each is compared with the lowest and the
 * highest so far. */
static PointPair first_too_far(const Column *column, size_t count, Tolerance tolerance) {
    const double within = tolerance_for(tolerance, number_at(column, 0));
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

typedef struct {
    const char *what, *earlier, *later;
} Values;

/* Runs that stop at different moments differ even if nothing is wrong, so that must be said. */
static void explain(Explanation *why, const SweepResults *results, int lane, PointPair points,
                    Values values) {
    Text *const out = &why->reason;
    why->point = points.later;
    const double *const earlier = results->points[points.earlier].lanes[lane].numbers;
    const double *const later = results->points[points.later].lanes[lane].numbers;
    text_format(out, "%s is %s at ", values.what, values.earlier);
    add_point(out, results, points.earlier);
    text_format(out, ", but %s at ", values.later);
    add_point(out, results, points.later);
    if (earlier[SUMMARY_GAME_TIME] != later[SUMMARY_GAME_TIME]) {
        text_format(out, "; they end after %s and %s s of game time, at ticks %.0f and %.0f",
                    number_rounded(earlier[SUMMARY_GAME_TIME], 4).text,
                    number_rounded(later[SUMMARY_GAME_TIME], 4).text, earlier[SUMMARY_TICKS],
                    later[SUMMARY_TICKS]);
    }
}

static bool column_agrees(const Column *column, Tolerance within, Explanation *why) {
    const size_t count = sweep_point_count(column->results->sweep);
    const char *const name = column->results->scene->readouts[column->readout].key;
    for (size_t point = 0; point < count; point++) {
        if (isnan(number_at(column, point))) {
            text_format(&why->reason, "%s has no value at ", name);
            add_point(&why->reason, column->results, point);
            why->point = point;
            return false;
        }
    }
    const PointPair points =
        is_hash(column) ? first_other_hash(column, count) : first_too_far(column, count, within);
    if (points.earlier != points.later) {
        explain(why, column->results, column->lane, points,
                (Values){name, text_at(column, points.earlier).text,
                         text_at(column, points.later).text});
    }
    return points.earlier == points.later;
}

static bool all_finished(const SweepResults *results, int lane, Explanation *why) {
    for (size_t i = 0; i < sweep_point_count(results->sweep); i++) {
        const PointResult *const point = &results->points[i];
        if (!point_has_summaries(point) || point->lanes[lane].blown_up) {
            text_add(&why->reason, point_has_summaries(point) ? "the world blew up at "
                                                              : "the run did not finish at ");
            add_point(&why->reason, results, i);
            why->point = i;
            return false;
        }
    }
    return true;
}

size_t sweep_first_mismatch(const SweepResults *results, int lane) {
    size_t first = 0;
    for (size_t i = 1; i < sweep_point_count(results->sweep); i++) {
        const Mismatch *const mismatch = &results->points[i].mismatches[lane];
        if (mismatch->is_found &&
            (first == 0 || mismatch->position < results->points[first].mismatches[lane].position)) {
            first = i;
        }
    }
    return first;
}

static bool ticks_agree(const SweepResults *results, int lane, Explanation *why) {
    const size_t point = sweep_first_mismatch(results, lane);
    const Mismatch *const mismatch = &results->points[point].mismatches[lane];
    if (point > 0) {
        text_format(&why->reason, "%s tick %" PRId64 ", ",
                    mismatch->position == STATE_AT_END ? "at the end, after" : "at",
                    mismatch->tick);
        explain(why, results, lane, (PointPair){0, point},
                (Values){*mismatch->what ? mismatch->what : "the state's digest",
                         mismatch->first.text, mismatch->own.text});
    }
    return point == 0;
}

bool sweep_agrees(const SweepResults *results, int lane, Tolerance within, Explanation *why) {
    const int readout_count = tolerance_is_given(within) ? results->scene->readout_count : 0;
    bool agrees = all_finished(results, lane, why);
    for (int readout = 0; readout < readout_count && agrees; readout++) {
        agrees = column_agrees(&(Column){results, lane, readout}, within, why);
    }
    if (!agrees || !ticks_agree(results, lane, why)) {
        return false;
    }
    text_format(&why->reason, "all %zu points have the same %s", sweep_point_count(results->sweep),
                readout_count > 0 ? "readouts" : "bodies and variables at every tick");
    if (tolerance_is_given(within)) {
        text_format(&why->reason, ", within %s%s", tolerance_text(within).text,
                    readout_count > 0 ? "" : " of the first point");
    }
    return true;
}
