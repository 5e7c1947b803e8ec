/* The right answer to each question that a loop can get wrong. faults.c has the wrong ones. */
#include "frame.h"

static RealTime the_monotonic_clock(Clocks clocks) {
    return clocks.monotonic;
}

static RealTime as_whole_nanoseconds(RealTime reading) {
    return reading;
}

static Ratio by_the_timescale(const Loop *loop) {
    return loop->def.timescale;
}

static Span unscaled(const Loop *loop, Span dt) {
    (void)loop;
    return dt;
}

static size_t used_up(size_t waiting) {
    (void)waiting;
    return 0;
}

static size_t kept_for_a_tick(size_t waiting) {
    return waiting;
}

static Vec2 the_snapped_place(Vec2 snapped, Vec2 unsnapped) {
    (void)unsnapped;
    return snapped;
}

/* Angles count on past 360, so this is right even for several turns in a tick. */
static double without_wrapping(double prev, double curr, double alpha) {
    return prev + (curr - prev) * alpha;
}

static Vec2 the_drawn_place(Vec2 drawn, Vec2 curr) {
    (void)curr;
    return drawn;
}

LoopParts right_parts(void) {
    return (LoopParts){
        .pick_clock = the_monotonic_clock,
        .store_time = as_whole_nanoseconds,
        .feed_scale = by_the_timescale,
        .feed = frame_feed,
        .run_ticks = frame_run_fixed_ticks,
        .shed_excess = frame_drop_excess,
        .step_length = unscaled,
        .presses_after_tick = used_up,
        .presses_after_frame = kept_for_a_tick,
        .blend_from = the_snapped_place,
        .blend_angle = without_wrapping,
        .camera_target = the_drawn_place,
    };
}
