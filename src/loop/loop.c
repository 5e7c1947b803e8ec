/* The game loop: the built-in steppers, and the calls that make up one frame. */
#include <math.h>

#include "deltas.h"
#include "ticklab/base/vec.h"

/* The semi-fixed stepper adds a remainder shorter than this to the step before it. */
#define SHORTEST_REMAINDER MICROSECOND

/* Removes all whole ticks from the accumulator and returns their time. The fraction stays. */
static Span take_whole_ticks(Loop *loop) {
    const Span whole = span_times(loop->dt, span_count(loop->accumulator, loop->dt));
    loop->accumulator = span_sub(loop->accumulator, whole);
    return whole;
}

/* Records steps that will never run, and returns the game time that they would have covered. */
static Span count_as_dropped(Loop *loop, Span owed) {
    const Span lost = loop_step_length(loop, owed);
    loop->frame.dropped = span_add(loop->frame.dropped, lost);
    return lost;
}

/* The frame has run all the ticks that it may. Catching up would make the next frame later still,
 * so drop the rest and let the game slow down. */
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
    loop->longest_dt = (Span){0};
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

static void begin_with_feed(Loop *loop, Span feed) {
    loop->frame.unspent = feed;
}

static void begin_with_dt(Loop *loop, Span feed) {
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
    [STEP_VARIABLE] = {begin_with_feed, all_in_one_step, remainder_over_dt,
                       .drop = take_whole_ticks},
    [STEP_SEMI_FIXED] = {begin_with_feed, steps_of_at_most_dt, remainder_over_dt,
                         .drop = take_whole_ticks},
    [STEP_PER_FRAME] = {begin_with_dt, all_in_one_step, remainder_over_dt,
                        .drop = take_whole_ticks},
};

static void take_recorded_frame(Loop *loop, Span feed) {
    if (!loop->paused || span_is_positive(feed)) {
        loop->recorded.is_offered = false;
        loop->recorded_alpha = loop->recorded.alpha;
    }
}

/* This always gives our dt. If the recorded loop used another, the recording's `steps` lines
 * override it. */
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

/* Replays the frames that a recording has of an external loop. */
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
static LoopDef effective_def(const Loop *loop, LoopDef def) {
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
    *loop = (Loop){.def = effective_def(loop, *def),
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

/* When the tick rate rises, less than one old tick in the accumulator may be many new ticks. That
 * is not an overload, so raise the automatic cap by that many, and by the ticks that this frame has
 * already run. `longest_dt` makes this hold for several changes in a row. */
static void allow_for_rate_change(Loop *loop, Span old_dt) {
    loop->longest_dt = span_max(loop->longest_dt, old_dt);
    const Span owed = span_min(loop->accumulator, loop->longest_dt);
    if (loop->def.max_steps == MAX_STEPS_AUTO && loop->def.step == STEP_FIXED) {
        loop->grace = int64_max(loop->grace, span_count(owed, loop->dt));
        loop->allowance =
            int64_max(loop->allowance, loop->frame.steps + loop_cap(&loop->def) + loop->grace);
    }
}

void loop_configure(Loop *loop, const LoopDef *def) {
    const Span old_dt = loop->dt;
    const LoopDef next = effective_def(loop, *def);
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
        allow_for_rate_change(loop, old_dt);
    }
}

void loop_forget_time(Loop *loop) {
    loop->stepper->drop(loop);
    loop->accumulator = loop->debt = loop->fed_rounding = loop->frame.unspent = (Span){0};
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

RealTime loop_clock_reading(const Loop *loop) {
    return reading_of(loop->last_reading, loop->def.faults);
}

/* The current faults apply to both readings, so that switching one on does not make time jump. */
void loop_read_clock(Loop *loop, Clocks now) {
    const FaultSet faults = loop->def.faults;
    const RealTime delta = reading_of(now, faults) - reading_of(loop->last_reading, faults);
    loop->frame =
        (Frame){.delta = delta - (has_fault(faults, FAULT_WHOLE_MS) ? delta % MILLISECOND : 0)};
    loop->previous_rounding = loop->last_reading.rounding;
    loop->last_reading = now;
}

/* Returns the feed of a paused frame. It runs at most one of the ticks that the user has asked for,
 * so that many presses of that key cannot reach the cap. */
static Span take_single_steps(Loop *loop, Span whole_frame) {
    if (loop->ticks_asked > 0) {
        loop->ticks_asked--;
        return loop->dt;
    }
    const bool asked = loop->frame_asked;
    loop->frame_asked = false;
    return asked ? whole_frame : (Span){0};
}

/* A simulated clock rounds each frame's end up to a whole nanosecond, and the next frame is shorter
 * by as much. So the accumulator must still hold that fraction when the next frame is fed, even
 * after a pause, a rewind or a change of timescale. Without it, 60 Hz at 60 fps would run 0 ticks
 * in some frames and 2 in others. */
static void carry_rounding(Loop *loop) {
    static const FaultSet misreading =
        1 << FAULT_SKIP_PAUSE | 1 << FAULT_FLOAT_TIME | 1 << FAULT_WHOLE_MS;
    const LoopDef *const def = &loop->def;
    const Ratio timescale = loop_scales_dt(def) ? (Ratio){1, 1} : def->timescale;
    const bool is_fed_as_read = loop_feeds_as_read(def) && !(def->faults & misreading);
    if (is_fed_as_read && (span_compare(loop->fed_rounding, loop->previous_rounding) != 0 ||
                           ratio_compare(loop->fed_timescale, timescale) != 0)) {
        const Span held = span_scale(loop->fed_rounding, loop->fed_timescale);
        loop->accumulator = span_add(span_sub(loop->accumulator, held),
                                     span_scale(loop->previous_rounding, timescale));
    }
    loop->fed_rounding = loop->last_reading.rounding;
    loop->fed_timescale = timescale;
}

/* Returns the frame's feed, and records the time that the clamps dropped. */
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

/* Pause and timescale change how much time is fed. In a correct loop they never change dt. */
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
    loop->frame.owed = loop->def.step == STEP_FIXED ? loop->accumulator : loop->frame.unspent;
}

StepperState loop_wait(Loop *loop) {
    return loop->stepper->wait ? loop->stepper->wait(loop) : STEPPER_READY;
}

/* A tick that sets the timescale to 0 is the last, so that the game stops at the same tick at any
 * frame rate. The ticks that are put off must not count towards a later frame's cap. */
bool loop_next_step(Loop *loop, Span *dt) {
    if (loop_is_frozen(loop)) {
        loop->grace = span_count(loop->accumulator, loop->dt);
        *dt = loop->dt;
        if (!loop->frame.is_forced || loop->frame.steps > 0) {
            return false;
        }
    } else if (!loop->stepper->next(loop, dt)) {
        return false;
    }
    loop->frame.steps++;
    *dt = loop_step_length(loop, *dt);
    return true;
}

bool loop_put_off_step(Loop *loop) {
    const Span lost = span_add(loop->stepper->drop(loop), loop->frame.unspent);
    loop->frame.steps--;
    loop->frame.unspent = (Span){0};
    if (loop->stepper == &STEPPERS[STEP_FIXED]) {
        loop->accumulator = span_add(loop->accumulator, loop->dt);
        loop->grace = 1;
    }
    return span_is_positive(lost);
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
