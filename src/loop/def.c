/* Mistakes that real games have shipped. Each replaces a part of the right loop. */
#include "frame.h"

static Vec2 to_whole_numbers(Vec2 vel) {
    return (Vec2){nearbyint(vel.x), nearbyint(vel.y)};
}

static Vec2 the_place_before_the_jump(Vec2 snapped, Vec2 unsnapped) {
    (void)snapped;
    return unsnapped;
}

static double wrapped(double angle) {
    return angle - 360 * floor(angle / 360);
}

static double between_wrapped_angles(double prev, double curr, double alpha) {
    return wrapped(prev) + (wrapped(curr) - wrapped(prev)) * alpha;
}

static Vec2 the_simulated_place(Vec2 drawn, Vec2 curr) {
    (void)drawn;
    return curr;
}

static void keep_as_debt(Loop *loop, Span excess) {
    loop->debt = span_add(loop->debt, excess);
}

static Span feed_with_debt(Loop *loop, RealTime delta) {
    Span feed = frame_feed(loop, delta);
    if (!loop->paused) {
        feed = span_add(feed, loop->debt);
        loop->debt = (Span){0};
    }
    return feed;
}

static Span feed_even_while_paused(Loop *loop, RealTime delta) {
    if (loop->paused) {
        keep_as_debt(loop, span_scale(span_from_ns(delta), loop->parts.feed_scale(loop)));
    }
    return feed_with_debt(loop, delta);
}

static Ratio not_at_all(const Loop *loop) {
    (void)loop;
    return (Ratio){1, 1};
}

static Span stretched_by_the_timescale(const Loop *loop, Span dt) {
    return span_scale(dt, loop->def.timescale);
}

static RealTime the_wall_clock(Clocks clocks) {
    return clocks.wall;
}

static RealTime as_float_seconds(RealTime reading) {
    const float seconds = (float)real_seconds(reading);
    return llrint((double)seconds * (double)SECOND);
}

static void round_velocity(LoopParts *parts) {
    parts->adjust_velocity = to_whole_numbers;
}

static void no_snap(LoopParts *parts) {
    parts->blend_from = the_place_before_the_jump;
}

static void angle_wrap(LoopParts *parts) {
    parts->blend_angle = between_wrapped_angles;
}

static void early_camera(LoopParts *parts) {
    parts->camera_target = the_simulated_place;
}

static void keep_debt(LoopParts *parts) {
    parts->shed_excess = keep_as_debt;
    parts->feed = feed_with_debt;
}

static void scale_dt(LoopParts *parts) {
    parts->feed_scale = not_at_all;
    parts->step_length = stretched_by_the_timescale;
}

static void skip_pause(LoopParts *parts) {
    parts->feed = feed_even_while_paused;
}

/* Presses outlast a tick and end with the frame: the right loop's rule, the other way round. */
static void frame_input(LoopParts *parts) {
    const LoopParts right = right_parts();
    parts->presses_after_tick = right.presses_after_frame;
    parts->presses_after_frame = right.presses_after_tick;
}

static void wall_clock(LoopParts *parts) {
    parts->pick_clock = the_wall_clock;
}

static void float_time(LoopParts *parts) {
    parts->store_time = as_float_seconds;
}

static const struct {
    const char *name;
    void (*install)(LoopParts *parts);
    const char *summary;
} FAULTS[FAULT_COUNT] = {
    [FAULT_ROUND_VELOCITY] = {"round-velocity", round_velocity,
                              "rounds velocity to whole m/s after each step"},
    [FAULT_NO_SNAP] = {"no-snap", no_snap, "blends across teleports and spawns"},
    [FAULT_ANGLE_WRAP] = {"angle-wrap", angle_wrap, "blends angles wrapped to 0..360"},
    [FAULT_EARLY_CAMERA] = {"early-camera", early_camera,
                            "the camera follows curr, not the drawn place"},
    [FAULT_KEEP_DEBT] = {"keep-debt", keep_debt, "the cap keeps the excess for later frames"},
    [FAULT_SCALE_DT] = {"scale-dt", scale_dt, "the timescale stretches dt, not the feed"},
    [FAULT_SKIP_PAUSE] = {"skip-pause", skip_pause, "the accumulator keeps filling while paused"},
    [FAULT_FRAME_INPUT] = {"frame-input", frame_input,
                           "every tick of a frame sees that frame's keys"},
    [FAULT_WALL_CLOCK] = {"wall-clock", wall_clock, "reads the wall clock, which { and } move"},
    [FAULT_FLOAT_TIME] = {"float-time", float_time, "keeps the clock in float seconds"},
};

const char *fault_name(Fault fault) {
    return FAULTS[fault].name;
}

const char *fault_summary(Fault fault) {
    return FAULTS[fault].summary;
}

void faults_install(LoopParts *parts, FaultSet faults) {
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        if (faults >> fault & 1) {
            FAULTS[fault].install(parts);
        }
    }
}
