#include "internal.h"

#include "ticklab/base/vec.h"

/* A remainder shorter than this joins the step before it. */
#define SHORTEST_REMAINDER MICROSECOND

Span take_whole_ticks(Loop *loop) {
    const Span whole = span_times(loop->dt, span_count(loop->accumulator, loop->dt));
    loop->accumulator = span_sub(loop->accumulator, whole);
    return whole;
}

Span count_as_dropped(Loop *loop, Span owed) {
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

#define OWN_STEPPER(its_begin, its_next)                                      \
    {                                                                         \
        .begin = (its_begin), .next = (its_next), .alpha = remainder_over_dt, \
        .drop = take_whole_ticks                                              \
    }

const Stepper *stepper_for(StepMode step) {
    static const Stepper steppers[] = {
        [STEP_FIXED] = OWN_STEPPER(accumulate, next_fixed_step),
        [STEP_VARIABLE] = OWN_STEPPER(spend_the_feed, all_in_one_step),
        [STEP_SEMI_FIXED] = OWN_STEPPER(spend_the_feed, steps_of_at_most_dt),
        [STEP_PER_FRAME] = OWN_STEPPER(spend_one_dt, all_in_one_step),
    };
    return &steppers[step];
}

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

static double recorded_alpha(const Loop *loop) {
    return loop->recorded_alpha;
}

/* Steps that are left over are not lost: the next recorded frame runs up to its own tick. */
static Span drop_no_steps(Loop *loop) {
    loop->recorded.steps = 0;
    return (Span){0};
}

const Stepper RECORDED_STEPPER = {.begin = take_recorded_frame,
                                  .next = next_recorded_step,
                                  .alpha = recorded_alpha,
                                  .drop = drop_no_steps,
                                  .is_foreign = true};
