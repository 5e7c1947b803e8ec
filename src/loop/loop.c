#include <math.h>

#include "deltas.h"
#include "ticklab/base/vec.h"

/* A remainder shorter than this joins the step before it. */
#define SHORTEST_REMAINDER MICROSECOND

/* Takes them out of the accumulator and leaves the fraction. */
static Span take_whole_ticks(Loop *loop) {
    const Span whole = span_times(loop->dt, span_count(loop->accumulator, loop->dt));
    loop->accumulator = span_sub(loop->accumulator, whole);
    return whole;
}

/* For steps that will never run. Returns the game time that they would have been. */
static Span count_as_dropped(Loop *loop, Span owed) {
    const Span lost = loop_step_length(loop, owed);
    loop->frame.dropped = span_add(loop->frame.dropped, lost);
    return lost;
}

/* Catching up would make the next frame later still: slow down instead. */
static void hit_cap(Loop *loop) {
    Frame *const frame = &loop->frame;
    const Span excess = take_whole_ticks(loop);
    frame->capped = true;
    if (has_fault(loop->def.faults, FAULT_KEEP_DEBT)) {
        loop->debt = span_add(loop->debt, excess);
        return;
    }
    const Span lost = count_as_dropped(loop, excess);
    if (loop->def.frame_dt == FRAME_DT_KEPT) {
        frame->game_delta = span_max((Span){0}, span_sub(frame->game_delta, lost));
    }
}

static void accumulate(Loop *loop, Span feed) {
    const int64_t cap = loop_cap(&loop->def);
    loop->accumulator = span_add(loop->accumulator, feed);
    loop->allowance = cap == INT64_MAX ? cap : cap + loop->grace;
    loop->grace = 0;
    loop->slowest_dt = (Span){0};
}

static bool next_fixed_step(Loop *loop, Span *dt) {
    if (span_compare(loop->accumulator, loop->dt) < 0) {
        return false;
    }
    if (loop->frame.steps >= loop->allowance) {
        hit_cap(loop);
        return false;
    }
    loop->accumulator = span_sub(loop->accumulator, loop->dt);
    *dt = loop->dt;
    return true;
}

static double remainder_over_dt(const Loop *loop) {
    static const double just_below_one = 1 - DBL_EPSILON / 2;
    if (!span_is_positive(loop->accumulator)) {
        return 0;
    }
    /* Whole ticks remain only in a frame that was ended early. */
    const int64_t whole = span_count(loop->accumulator, loop->dt);
    const Span rest =
        whole > 0 ? span_sub(loop->accumulator, span_times(loop->dt, whole)) : loop->accumulator;
    return min_of(span_seconds(rest) / span_seconds(loop->dt), just_below_one);
}

static void spend_the_feed(Loop *loop, Span feed) {
    loop->frame.unspent = feed;
}

static void spend_one_dt(Loop *loop, Span feed) {
    loop->frame.unspent = !loop->paused || span_is_positive(feed) ? loop->dt : (Span){0};
}

static bool all_in_one_step(Loop *loop, Span *dt) {
    *dt = loop->frame.unspent;
    loop->frame.unspent = (Span){0};
    return span_is_positive(*dt);
}

static bool steps_of_at_most_dt(Loop *loop, Span *dt) {
    const Span rest = span_sub(loop->frame.unspent, loop->dt);
    if (rest.ns < SHORTEST_REMAINDER) {
        return all_in_one_step(loop, dt);
    }
    *dt = loop->dt;
    loop->frame.unspent = rest;
    return true;
}

static const Stepper STEPPERS[] = {
    [STEP_FIXED] = {accumulate, next_fixed_step, remainder_over_dt, .drop = take_whole_ticks},
    [STEP_VARIABLE] = {spend_the_feed, all_in_one_step, remainder_over_dt,
                       .drop = take_whole_ticks},
    [STEP_SEMI_FIXED] = {spend_the_feed, steps_of_at_most_dt, remainder_over_dt,
                         .drop = take_whole_ticks},
    [STEP_PER_FRAME] = {spend_one_dt, all_in_one_step, remainder_over_dt, .drop = take_whole_ticks},
};

static void take_recorded_frame(Loop *loop, Span feed) {
    if (!loop->paused || span_is_positive(feed)) {
        loop->recorded.is_offered = false;
        loop->recorded_alpha = loop->recorded.alpha;
    }
}

/* Where the loop stepped by another length, the recording has `steps` lines to say so. */
static bool next_recorded_step(Loop *loop, Span *dt) {
    const bool has_one = !loop->recorded.is_offered && loop->recorded.steps > 0;
    loop->recorded.steps -= has_one;
    *dt = loop->dt;
    return has_one;
}

static double last_recorded_alpha(const Loop *loop) {
    return loop->recorded_alpha;
}

/* Steps that are left over are not lost: the next recorded frame runs up to its own tick. */
static Span drop_no_steps(Loop *loop) {
    loop->recorded.steps = 0;
    return (Span){0};
}

/* Does what a recording says that an external loop did. */
static const Stepper RECORDED_STEPPER = {take_recorded_frame, next_recorded_step,
                                         last_recorded_alpha, drop_no_steps, .is_external = true};

static void choose_stepper(Loop *loop) {
    loop->stepper = loop->external              ? loop->external
                    : loop->recorded.is_offered ? &RECORDED_STEPPER
                                                : &STEPPERS[loop->def.step];
}

void loop_offer_frame(Loop *loop, RecordedFrame frame) {
    loop->recorded = frame;
    choose_stepper(loop);
}

/* An external loop does its own clamping, filtering and scaling, so turn ours off. */
static LoopDef def_that_applies(const Loop *loop, LoopDef def) {
    if (loop->external) {
        def.step = STEP_FIXED;
        def.engine = ENGINE_NONE;
        def.deltas = DELTAS_RAW;
        def.max_delta = (Span){0};
        def.delta_range = (SpanRange){0};
        def.timescale_on = SCALE_TIME;
        def.frame_dt = FRAME_DT_DELTA;
        def.jitter_fix = 0;
        def.waits_for_tick = false;
        def.press_lasts = LASTS_TICK;
        def.faults &= ~((FaultSet)1 << FAULT_SCALE_DT);
    }
    return def;
}

void loop_start(Loop *loop, const LoopDef *def, Clocks now) {
    *loop = (Loop){.def = def_that_applies(loop, *def),
                   .external = loop->external,
                   .dt = span_period(def->hz),
                   .last_reading = now,
                   .fed_timescale = def->timescale,
                   .paused = loop->paused};
    choose_stepper(loop);
    if (loop->stepper->start) {
        loop->stepper->start(loop);
    }
}

/* Less than one tick of a slow rate may be many of a fast one. They are no sign of overload,
 * however many changes led there, and nor are the ticks that this frame has run already. */
static void excuse_change_of_rate(Loop *loop, Span old_dt) {
    loop->slowest_dt = span_max(loop->slowest_dt, old_dt);
    const Span owed = span_min(loop->accumulator, loop->slowest_dt);
    if (loop->def.max_steps == MAX_STEPS_AUTO && loop->def.step == STEP_FIXED) {
        loop->grace = int64_max(loop->grace, span_count(owed, loop->dt));
        loop->allowance =
            int64_max(loop->allowance, loop->frame.steps + loop_cap(&loop->def) + loop->grace);
    }
}

void loop_configure(Loop *loop, const LoopDef *def) {
    const Span old_dt = loop->dt;
    const LoopDef next = def_that_applies(loop, *def);
    if (next.step != loop->def.step) {
        loop_forget_time(loop);
    }
    loop->def = next;
    loop->dt = span_period(def->hz);
    if (span_compare(old_dt, loop->dt) == 0) {
        return;
    }
    if (loop->paused) {
        take_whole_ticks(loop); /* A paused game must not move. */
    } else {
        excuse_change_of_rate(loop, old_dt);
    }
}

void loop_forget_time(Loop *loop) {
    loop->stepper->drop(loop);
    loop->accumulator = loop->debt = loop->fed_rounding = (Span){0};
    loop->history.jitter_fix.deficit = 0;
    loop->frame.alpha = 0;
}

static RealTime reading_of(Clocks clocks, FaultSet faults) {
    const RealTime reading = has_fault(faults, FAULT_WALL_CLOCK) ? clocks.wall : clocks.monotonic;
    if (!has_fault(faults, FAULT_FLOAT_TIME)) {
        return reading;
    }
    const float seconds = (float)real_seconds(reading);
    return llrint((double)seconds * (double)SECOND);
}

/* Both readings go through the present faults, so that switching one on causes no leap. */
void loop_read_clock(Loop *loop, Clocks now) {
    const FaultSet faults = loop->def.faults;
    const RealTime delta = reading_of(now, faults) - reading_of(loop->last_reading, faults);
    loop->frame =
        (Frame){.delta = delta - (has_fault(faults, FAULT_WHOLE_MS) ? delta % MILLISECOND : 0)};
    loop->earlier_rounding = loop->last_reading.rounding;
    loop->last_reading = now;
}

/* One tick a frame, so that no number of presses can reach the cap. */
static Span take_single_steps(Loop *loop, Span whole_frame) {
    if (loop->ticks_asked > 0) {
        loop->ticks_asked--;
        return loop->dt;
    }
    const bool asked = loop->frame_asked;
    loop->frame_asked = false;
    return asked ? whole_frame : (Span){0};
}

/* The clock rounds each frame's end up, and the next frame is shorter by as much. So the
 * accumulator must hold that rounding when the next frame is fed, also after a pause, a rewind or a
 * change of timescale. If it lacked that part of a nanosecond, 60 Hz on 60 fps would run 0 and 2
 * ticks. */
static void carry_rounding(Loop *loop) {
    static const FaultSet misreading =
        1 << FAULT_SKIP_PAUSE | 1 << FAULT_FLOAT_TIME | 1 << FAULT_WHOLE_MS;
    const LoopDef *const def = &loop->def;
    const Ratio timescale = loop_scales_dt(def) ? (Ratio){1, 1} : def->timescale;
    const bool is_fed_as_read = loop_feeds_as_read(def) && !(def->faults & misreading);
    if (is_fed_as_read && (span_compare(loop->fed_rounding, loop->earlier_rounding) != 0 ||
                           ratio_compare(loop->fed_timescale, timescale) != 0)) {
        const Span held = span_scale(loop->fed_rounding, loop->fed_timescale);
        loop->accumulator = span_add(span_sub(loop->accumulator, held),
                                     span_scale(loop->earlier_rounding, timescale));
    }
    loop->fed_rounding = loop->last_reading.rounding;
    loop->fed_timescale = timescale;
}

/* Returns the game time that the frame has for its ticks, and notes what the clamps took. */
static Span measure_frame(Loop *loop) {
    static const Ratio unscaled = {1, 1};
    const LoopDef *const def = &loop->def;
    const bool scales_frame = def->timescale_on != SCALE_ACCUMULATOR;
    const Ratio scale = scales_frame || def->step == STEP_FIXED ? def->timescale : unscaled;
    Span excess;
    const Span delta = deltas_filter(loop, &excess);
    const Span for_ticks = deltas_for_ticks(loop, delta);
    excess = span_add(excess, span_sub(delta, for_ticks));
    if (span_is_positive(excess) && !loop->paused) {
        loop->frame.clamped = true;
        loop->frame.dropped = span_scale(excess, scale);
    }
    const Span scaled = span_scale(for_ticks, scale);
    loop->frame.game_delta = def->frame_dt == FRAME_DT_STEPS ? scaled
                             : scales_frame                  ? span_scale(delta, scale)
                                                             : delta;
    return loop_scales_dt(def) ? for_ticks : scaled;
}

/* Pause and timescale change how much time goes in. In the right loop they never touch dt. */
void loop_feed(Loop *loop) {
    const FaultSet faults = loop->def.faults;
    Span feed = measure_frame(loop);
    loop->frame.is_played = !loop->paused || (loop->frame_asked && loop->ticks_asked == 0);
    if (loop->frame.is_played) {
        carry_rounding(loop);
    }
    if (loop->paused) {
        loop->debt = has_fault(faults, FAULT_SKIP_PAUSE) ? span_add(loop->debt, feed) : loop->debt;
        feed = take_single_steps(loop, feed);
    } else if (has_fault(faults, FAULT_SKIP_PAUSE) || has_fault(faults, FAULT_KEEP_DEBT)) {
        feed = span_add(feed, loop->debt);
        loop->debt = (Span){0};
    }
    choose_stepper(loop);
    loop->stepper->begin(loop, feed);
}

StepperState loop_wait(Loop *loop) {
    return loop->stepper->wait ? loop->stepper->wait(loop) : STEPPER_READY;
}

bool loop_next_step(Loop *loop, Span *dt) {
    if (!loop->stepper->next(loop, dt)) {
        return false;
    }
    loop->frame.steps++;
    *dt = loop_step_length(loop, *dt);
    return true;
}

void loop_end_frame(Loop *loop) {
    const LoopDef *const def = &loop->def;
    loop->frame.alpha = loop->stepper->alpha(loop);
    if (def->frame_dt == FRAME_DT_STEPS &&
        (def->step == STEP_FIXED || def->step == STEP_PER_FRAME)) {
        loop->frame.game_delta = span_times(loop_step_length(loop, loop->dt), loop->frame.steps);
    }
}

void loop_drop_backlog(Loop *loop) {
    count_as_dropped(loop, span_add(loop->stepper->drop(loop), loop->frame.unspent));
    loop->frame.unspent = (Span){0};
}
