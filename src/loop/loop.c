#include "frame.h"

enum { LEAST_AUTO_CAP = 5, AUTO_CAP_FRAME_RATE = 12 };

LoopDef loop_def_default(void) {
    return (LoopDef){.hz = {60, 1}, .timescale = {1, 1}, .max_steps = MAX_STEPS_AUTO};
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

int64_t loop_cap(const LoopDef *def) {
    if (def->step != STEP_FIXED || def->max_steps == MAX_STEPS_OFF) {
        return INT64_MAX;
    }
    if (def->max_steps != MAX_STEPS_AUTO) {
        return def->max_steps;
    }
    const int64_t at_low_rate = ratio_ceil((Ratio){def->hz.num, def->hz.den * AUTO_CAP_FRAME_RATE});
    return larger(LEAST_AUTO_CAP, at_low_rate) * ratio_ceil(def->timescale);
}

bool loop_is_wrong(const LoopDef *def) {
    return def->step != STEP_FIXED || def->faults != 0;
}

static void adopt(Loop *loop, const LoopDef *def) {
    loop->def = *def;
    loop->dt = span_period(def->hz);
    loop->parts = right_parts();
    wrong_step_install(&loop->parts, def->step);
    faults_install(&loop->parts, def->faults);
}

void loop_init(Loop *loop, const LoopDef *def, Clocks now) {
    *loop = (Loop){.last_reading = now};
    adopt(loop, def);
}

/* Less than one old tick may be many new ones. They are no sign of overload, and nor are the ticks
 * that this frame has run at the old rate. */
static void excuse_change_of_rate(Loop *loop, Span old_dt) {
    const Span owed = span_compare(loop->accumulator, old_dt) < 0 ? loop->accumulator : old_dt;
    if (loop->def.max_steps == MAX_STEPS_AUTO && loop->def.step == STEP_FIXED) {
        loop->grace = larger(loop->grace, span_count(owed, loop->dt));
        loop->allowance =
            larger(loop->allowance, loop->frame.steps + loop_cap(&loop->def) + loop->grace);
    }
}

void loop_configure(Loop *loop, const LoopDef *def) {
    const Span old_dt = loop->dt;
    if (def->step != loop->def.step) {
        loop_forget_time(loop);
    }
    adopt(loop, def);
    if (span_compare(old_dt, loop->dt) == 0) {
        return;
    }
    if (loop->paused) {
        loop_take_whole_ticks(loop); /* A paused game must not move. */
    } else {
        excuse_change_of_rate(loop, old_dt);
    }
}

void loop_forget_time(Loop *loop) {
    loop->accumulator = loop->debt = (Span){0};
    loop->frame.alpha = 0;
}

void loop_drop_backlog(Loop *loop) {
    frame_drop_excess(loop, loop_take_whole_ticks(loop));
}

/* Both readings go through today's parts, so that switching a clock fault on causes no leap. */
RealTime loop_read_clock(Loop *loop, Clocks now) {
    const LoopParts *const parts = &loop->parts;
    const RealTime before = parts->store_time(parts->pick_clock(loop->last_reading));
    loop->last_reading = now;
    return parts->store_time(parts->pick_clock(now)) - before;
}

/* One tick a frame, so that no number of presses can reach the cap. */
Span loop_take_single_steps(Loop *loop, Span whole_frame) {
    if (loop->ticks_asked > 0) {
        loop->ticks_asked--;
        return loop->dt;
    }
    const bool asked = loop->frame_asked;
    loop->frame_asked = false;
    return asked ? whole_frame : (Span){0};
}

void loop_renew_allowance(Loop *loop) {
    const int64_t cap = loop_cap(&loop->def);
    loop->allowance = cap == INT64_MAX ? cap : cap + loop->grace;
    loop->grace = 0;
}

Span loop_take_whole_ticks(Loop *loop) {
    const Span whole = span_times(loop->dt, span_count(loop->accumulator, loop->dt));
    loop->accumulator = span_sub(loop->accumulator, whole);
    return whole;
}

bool loop_tick(Loop *loop, Span dt, const Game *game) {
    loop->frame.steps++;
    return game->tick(game->self, loop->parts.step_length(loop, dt));
}

double loop_alpha(const Loop *loop) {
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
