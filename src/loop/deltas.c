/* Filters that turn a frame's measured length into the length that the loop uses: Godot's jitter
 * fix, snapping to refreshes, clamps and means. */
#include <math.h>

#include "deltas.h"
#include "ticklab/base/vec.h"

/* Godot's jitter fix. It learns how many steps the recent frames usually run, which is its
 * "pattern". When a frame would break the pattern by a small margin, it moves a little time between
 * that frame and the next.
 *
 * Like Godot, this code uses doubles and a clock of microseconds. The fix often leaves the
 * accumulator exactly on a step's boundary, where the last bit decides the number of steps. */

/* A "window" is the last 1, 2, 3... frames. The pattern limits a frame's length only if more than
 * TRUSTED_WINDOWS agree. A frame always keeps at least 1 / LEAST_SHARE of its measured length. */
enum { TRUSTED_WINDOWS = 3, LEAST_SHARE = 8 };

typedef struct {
    int64_t low, high;
    bool is_consistent; /* the history agrees with the pattern all the way back */
} StepRange;

/* The number of steps in the last i + 1 frames. */
static int64_t steps_of(const JitterFix *timer, int i) {
    return timer->steps[i] + i;
}

static int64_t usual_of(const JitterFix *timer, int i) {
    return timer->usual[i] + i;
}

/* How many steps the next frame may run without breaking the pattern. */
static StepRange usual_range(const JitterFix *timer) {
    StepRange range = {usual_of(timer, 0), usual_of(timer, 0) + 1, true};
    for (int i = 0; i + 1 < PATTERN_FRAMES && range.is_consistent; i++) {
        const int64_t least = usual_of(timer, i + 1) - steps_of(timer, i);
        range.is_consistent = least <= range.high && least + 1 >= range.low;
        if (range.is_consistent) {
            range.low = int64_max(range.low, least);
            range.high = int64_min(range.high, least + 1);
        }
    }
    return range;
}

static void record_steps(JitterFix *timer, int64_t steps, bool learns) {
    for (int i = PATTERN_FRAMES - 1; i > 0; i--) {
        timer->steps[i] = steps_of(timer, i - 1) + steps - i;
    }
    timer->steps[0] = steps;
    for (int i = 0; i < PATTERN_FRAMES && learns; i++) {
        timer->usual[i] =
            int64_max(timer->steps[i] - 1, int64_min(timer->usual[i], timer->steps[i]));
    }
}

/* `owed` and `leeway` are in steps. */
static int64_t choose_steps(JitterFix *timer, double owed, double leeway) {
    const StepRange range = usual_range(timer);
    int64_t steps = (int64_t)floor(owed);
    if (steps < range.low) {
        steps = int64_min(range.low, (int64_t)floor(owed + leeway));
    } else if (steps > range.high) {
        steps = int64_max(range.high, (int64_t)floor(owed - leeway));
    }
    const bool learns = !range.is_consistent || steps < range.low || steps > range.high;
    record_steps(timer, int64_max(0, steps), learns);
    return timer->steps[0];
}

static double clamp_to_pattern(const JitterFix *timer, double delta, double dt) {
    double low = (double)usual_of(timer, 0);
    double high = low + 1;
    int fitting = 1;
    for (; fitting < PATTERN_FRAMES; fitting++) {
        const double least = (double)usual_of(timer, fitting) / (fitting + 1);
        const double most = (double)(usual_of(timer, fitting) + 1) / (fitting + 1);
        if (least > high || most < low) {
            break;
        }
        low = max_of(low, least);
        high = min_of(high, most);
    }
    return fitting > TRUSTED_WINDOWS ? clamp(delta, low * dt, high * dt) : delta;
}

/* Adds a frame of `measured` seconds, and returns how many steps it runs. */
static int64_t jitter_fix_advance(JitterFix *timer, double measured, double hz, double leeway) {
    const double dt = 1 / hz;
    const double due = measured + timer->deficit;
    const double owed = timer->accumulator + due;
    const int64_t steps = choose_steps(timer, owed * hz, leeway);
    const double least = due - (owed - (double)steps * dt);
    double delta = clamp_to_pattern(timer, due, dt);
    delta = clamp(delta, due - leeway * dt, due + leeway * dt);
    delta = max_of(clamp(delta, least, least + dt), measured / LEAST_SHARE);
    timer->deficit = due - delta;
    timer->accumulator = delta - least;
    const double more = timer->accumulator > dt ? floor(timer->accumulator * hz) : 0;
    timer->accumulator -= more * dt;
    return steps + (int64_t)more;
}

/* Returns the feed that makes our own accumulator run the steps that Godot's would. */
static Span apply_jitter_fix(Loop *loop, Span measured) {
    JitterFix *const timer = &loop->history.jitter_fix;
    const double owed = span_seconds(loop->accumulator);
    if (fabs(owed - timer->accumulator) > real_seconds(MICROSECOND)) {
        timer->accumulator = owed; /* Something else, such as a rewind, has changed it. */
    }
    timer->unread += int64_max(0, measured.ns);
    const int64_t microseconds = timer->unread / MICROSECOND;
    timer->unread %= MICROSECOND;
    const int64_t steps =
        jitter_fix_advance(timer, (double)microseconds / 1e6, ratio_value(loop->def.hz),
                           loop->def.interp == INTERP_OFF ? loop->def.jitter_fix : 0);
    /* Godot's accumulator may hold exactly dt without stepping, but ours would step. */
    const Span rest =
        span_min(span_from_ns((RealTime)(max_of(0, timer->accumulator) * (double)SECOND)),
                 span_sub(loop->dt, span_from_ns(1)));
    return span_sub(span_add(span_times(loop->dt, steps), rest), loop->accumulator);
}

/* The other filters. */

#define SNAP_DISTANCE (200 * MICROSECOND)

/* The guarded mean is Phaser's filter, and these are its constants. */
#define GUARD_TARGET span_period((Ratio){60, 1})
#define GUARD_LONGEST span_from_ns(200 * MILLISECOND)
enum { GUARD_FIRST_FRAMES = 120 };

/* The refresh counter is a simpler form of Godot's delta smoothing. */
#define REFRESH_RATE_TOLERANCE 0.05
enum { REFRESH_FIRST_FRAMES = 180, REFRESH_BLOCK_FRAMES = 64, REFRESH_LEAST_RATE = 50 };

/* Rounds a delta to a whole number of refreshes, if it is within SNAP_DISTANCE of one. */
static Span snapped(Span delta, Span period) {
    const Span near = span_from_ns(SNAP_DISTANCE);
    const Span whole =
        span_times(period, span_count(span_add(delta, span_scale(period, (Ratio){1, 2})), period));
    const bool is_near =
        span_compare(span_max(span_sub(delta, whole), span_sub(whole, delta)), near) <= 0;
    return is_near && span_is_positive(whole) ? whole : delta;
}

/* Once the game has kept to the display's rate for a while, each frame counts as one refresh or
 * more, and the difference is carried to the next. */
static Span in_refreshes(RefreshCounter *counter, Span delta, Span period) {
    counter->block_time = span_add(counter->block_time, delta);
    if (++counter->frames % REFRESH_BLOCK_FRAMES == 0) {
        const double share =
            span_seconds(period) * REFRESH_BLOCK_FRAMES / span_seconds(counter->block_time);
        counter->is_off_rate = !(fabs(share - 1) < REFRESH_RATE_TOLERANCE);
        counter->block_time = (Span){0};
    }
    if (counter->frames <= REFRESH_FIRST_FRAMES || counter->is_off_rate || delta.ns < MILLISECOND ||
        delta.ns > SECOND || period.ns > SECOND / REFRESH_LEAST_RATE) {
        return delta;
    }
    const Span due = span_add(counter->carried, delta);
    /* Add 1 ns, because the clock's rounding may leave `due` that far short of a whole refresh. */
    const Span whole =
        span_times(period, int64_max(1, span_count(span_add(due, span_from_ns(1)), period)));
    counter->carried = span_sub(due, whole);
    return whole;
}

/* Clamps a delta. The clock may round a frame of exactly `longest` up to a whole nanosecond, and
 * that does not count as too long. */
static Span at_most(Span delta, Span longest) {
    return delta.ns > span_ceil(longest) ? longest : delta;
}

/* Clamps the first frames to GUARD_TARGET. After those, replaces a very long frame with the oldest
 * one that is kept. */
static Span guarded(DeltaHistory *history, Span delta) {
    while (history->count < DELTAS_KEPT) {
        history->recent[history->count++] = GUARD_TARGET;
    }
    if (history->count - DELTAS_KEPT < GUARD_FIRST_FRAMES) {
        return at_most(delta, GUARD_TARGET);
    }
    return span_compare(delta, GUARD_LONGEST) > 0 ? history->recent[history->count % DELTAS_KEPT]
                                                  : delta;
}

static Span aligned_to_refreshes(Loop *loop, Span read) {
    const LoopDef *const def = &loop->def;
    if (loop_deltas(def) == DELTAS_REFRESHES) {
        return in_refreshes(&loop->history.refreshes, read, display_period(def));
    }
    return def->deltas == DELTAS_SNAP ? snapped(read, display_period(def)) : read;
}

static Span clamped(Loop *loop, Span delta) {
    const LoopDef *const def = &loop->def;
    if (span_is_positive(def->delta_range.longest)) {
        delta = at_most(span_max(delta, def->delta_range.shortest), def->delta_range.longest);
    }
    if (def->deltas == DELTAS_GUARDED_MEAN) {
        delta = guarded(&loop->history, delta);
    }
    if (!span_is_positive(def->max_delta) || def->clamp_on == CLAMP_FEED) {
        return delta;
    }
    const bool has_floor = def->clamp_on != CLAMP_FRAME;
    const Span limit = has_floor ? span_max(def->max_delta, loop->dt) : def->max_delta;
    const Span owed = def->clamp_on == CLAMP_ACCUMULATOR ? loop->accumulator : (Span){0};
    return at_most(delta, span_max(span_sub(limit, owed), (Span){0}));
}

static Span mean_of(const DeltaHistory *history) {
    const int64_t count = int64_min(history->count, DELTAS_KEPT);
    Span sum = {0};
    for (int64_t i = 0; i < count; i++) {
        sum = span_add(sum, history->recent[i]);
    }
    return span_scale(sum, (Ratio){1, count});
}

Span deltas_filter(Loop *loop, Span *excess) {
    const LoopDef *const def = &loop->def;
    DeltaHistory *const history = &loop->history;
    const Span whole = aligned_to_refreshes(loop, span_from_ns(loop->frame.delta));
    const Span kept = clamped(loop, whole);
    *excess = span_sub(whole, kept);
    if (loop->paused) {
        return kept; /* Do not record it, or the mean would feed the pause's time later. */
    }
    history->recent[history->count++ % DELTAS_KEPT] = kept;
    const bool is_averaged = def->deltas == DELTAS_MEAN || def->deltas == DELTAS_GUARDED_MEAN;
    const Span delta = is_averaged ? mean_of(history) : kept;
    return def->jitter_fix > 0 && def->step == STEP_FIXED ? apply_jitter_fix(loop, delta) : delta;
}

Span deltas_for_ticks(const Loop *loop, Span delta) {
    const LoopDef *const def = &loop->def;
    if (def->clamp_on != CLAMP_FEED || !span_is_positive(def->max_delta)) {
        return delta;
    }
    return at_most(delta, loop_real_time_of(def, def->max_delta));
}
