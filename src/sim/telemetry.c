/* Keeps a lane's recent frames and rollbacks, and works out its rates from them. */
#include "ticklab/sim/telemetry.h"

/* Without a cap, it is a spiral of death if the frames keep growing and are this long. */
#define SPIRAL_FRAME (150 * MILLISECOND)
/* Once the rates have been normal for this long after a freeze, the average ignores the freeze. */
#define RECOVERY_TIME (SECOND / 4)

Rates telemetry_rates(const Telemetry *telemetry, const Lane *lane) {
    if (lane->loop.paused || lane->phase == LANE_HALTED) {
        const bool has_frames = lane->loop.paused && lane->machine.last_length > 0;
        return (Rates){.frames = has_frames ? 1 / real_seconds(lane->machine.last_length) : 0};
    }
    Rates sums = {0};
    RealTime window = 0;
    const FrameSample *frame = NULL;
    for (size_t age = 0; window < SECOND && (frame = telemetry_frame(telemetry, age)); age++) {
        if (frame->since_done >= SECOND && window >= RECOVERY_TIME) {
            break;
        }
        window += frame->since_done;
        sums.frames++;
        sums.ticks += frame->ticks_fed;
        sums.speed += frame->game_fed;
    }
    const double seconds = window > 0 ? real_seconds(window) : 1;
    return (Rates){sums.frames / seconds, max_of(0, sums.ticks / seconds),
                   max_of(0, sums.speed / seconds)};
}

bool telemetry_shows_spiral(const Telemetry *telemetry, const Lane *lane) {
    const FrameSample *const newest = telemetry_frame(telemetry, 0);
    const FrameSample *const older = telemetry_frame(telemetry, 2);
    const bool may_lack_cap =
        loop_cap(&lane->loop.def) == INT64_MAX || lane->loop.stepper->is_external;
    return may_lack_cap && older && newest->length > SPIRAL_FRAME && newest->steps > older->steps &&
           older->steps > 1;
}

void telemetry_destroy(Telemetry *telemetry) {
    if (telemetry) {
        scanout_clear(&telemetry->scanout);
        FREE_ALL(telemetry->before_rollback.items, telemetry);
    }
}

void telemetry_after_rewind(Telemetry *telemetry, const Lane *lane) {
    telemetry->game_before = span_seconds(lane->state.time.elapsed);
    telemetry->alpha_before = 0;
    telemetry->ghost_count = 0;
    scanout_clear(&telemetry->scanout);
}

void telemetry_start(Telemetry *telemetry, const Lane *lane) {
    telemetry->frame_count = 0;
    telemetry_after_rewind(telemetry, lane);
    scanout_add(&telemetry->scanout, lane);
}

void telemetry_before_rollback(Telemetry *telemetry, const Lane *lane) {
    const Picture picture = lane_picture(lane);
    const Body *const bodies = world_bodies(picture.world);
    telemetry->before_rollback.count = 0;
    for (BodyIndex i = 0; i < world_body_count(picture.world); i++) {
        if (bodies[i].type != BODY_STATIC) {
            ARRAY_PUSH(telemetry->before_rollback, (Ghost){{bodies[i].name, i},
                                                           picture_pose(&picture, &bodies[i]),
                                                           bodies[i].pose.pos,
                                                           .time = picture.real});
        }
    }
}

void telemetry_after_rollback(Telemetry *telemetry, const Lane *lane) {
    for (size_t i = 0; i < telemetry->before_rollback.count; i++) {
        Ghost ghost = telemetry->before_rollback.items[i];
        const Body *const body = lane_find_body(lane, ghost.body);
        ghost.distance = body ? vec_distance(body->pose.pos, ghost.place) : 0;
        if (ghost.distance > 0) {
            telemetry->ghosts[telemetry->ghost_count++ % GHOSTS_KEPT] = ghost;
        }
    }
}

/* Whether the loop is catching up: it runs more ticks than the default cap allows, or still owes
 * some. */
static bool is_racing(const Loop *loop) {
    LoopDef capped = loop->def;
    capped.max_steps = MAX_STEPS_AUTO;
    return span_is_positive(loop->debt) ||
           (!loop->stepper->is_external && loop->def.max_steps == MAX_STEPS_OFF &&
            loop->frame.steps > loop_cap(&capped));
}

static void add_frame(Telemetry *telemetry, const Lane *lane, double alpha_gain) {
    const double game = span_seconds(lane->state.time.elapsed);
    const Loop *const loop = &lane->loop;
    const double step = span_seconds(loop->stepper->is_external ? lane->state.last_step
                                                                : loop_step_length(loop, loop->dt));
    const Frame *const frame = &loop->frame;
    const FrameSample *const before = telemetry_frame(telemetry, 0);
    const RealTime length = lane->machine.last_length;
    const RealTime cost = loop_cost(loop).ns;
    const FrameSample sample = {
        .number = telemetry->frame_count,
        .active_time = (before ? before->active_time : 0) + length,
        .length = length,
        .delta = frame->delta,
        .cost = cost,
        .since_done = int64_max(0, length - (before ? before->cost : 0)) + cost,
        .timing = lane->machine.timing,
        .end = span_ceil(lane->machine.nominal_end),
        .steps = frame->steps,
        .ticks_fed = (double)frame->steps + alpha_gain,
        .game_fed = game - telemetry->game_before + alpha_gain * step,
        .alpha = frame->alpha,
        .tick = lane->state.tick,
        .repeated_steps = frame->repeated_steps,
        .is_stalled = frame->is_stalled,
        .dropped = span_is_positive(frame->dropped),
        .races = is_racing(loop),
        .hitch = lane->machine.hitching,
    };
    telemetry->frames[telemetry->frame_count++ % FRAMES_KEPT] = sample;
}

void telemetry_after_frame(Telemetry *telemetry, const Lane *lane) {
    const double alpha = clamp_below_one(lane->loop.frame.alpha);
    const double alpha_gain = alpha - telemetry->alpha_before;
    if (!lane->loop.paused || lane->loop.frame.steps > 0 || alpha_gain != 0) {
        add_frame(telemetry, lane, alpha_gain);
    }
    scanout_add(&telemetry->scanout, lane);
    telemetry->game_before = span_seconds(lane->state.time.elapsed);
    telemetry->alpha_before = alpha;
}
