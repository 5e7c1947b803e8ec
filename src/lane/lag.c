/* Measures input lag, by following one key press through its stages to the screen. */
#include "internal.h"

static void end_stage(Lag *lag, RealTime now) {
    lag->stages[lag->stage++] = now - lag->since;
    lag->since = now;
}

static bool is_on(const Lag *lag, LagStage stage) {
    return lag->is_following && lag->stage == stage;
}

void lane_time_press(Lane *lane, RealTime pressed) {
    Lag *const lag = &lane->lag;
    if (!lag->is_following && !lane->loop.paused) {
        lag->is_following = true;
        lag->stage = LAG_FRAME;
        lag->tick = NEVER;
        lag->since = int64_max(pressed, lane->machine.last_end);
    }
}

/* A pause abandons the measurement, since its time is not lag. */
void lag_begin_frame(Lane *lane) {
    Lag *const lag = &lane->lag;
    lag->is_following = lag->is_following && !lane->loop.paused;
    if (is_on(lag, LAG_FRAME)) {
        lag->since = int64_min(lag->since, lane->machine.last_end);
        end_stage(lag, lane->machine.last_end);
    }
}

void lag_sample(Lane *lane) {
    if (is_on(&lane->lag, LAG_TICK) && lane->lag.tick == NEVER) {
        lane->lag.tick = lane->state.tick + 1 + lane->loop.def.net.input_delay;
    }
}

void lag_begin_tick(Lane *lane) {
    if (is_on(&lane->lag, LAG_TICK) && lane->state.tick + 1 >= lane->lag.tick) {
        end_stage(&lane->lag, lane->machine.last_end);
    }
}

/* Interpolation shows part of a tick at once, but the player feels the rest as lag. So a tick
 * counts as shown only when all of it is. */
static bool shows_the_tick(const Lane *lane) {
    const Picture picture = lane_picture(lane);
    return lane->state.tick > lane->lag.tick || (picture.blend >= 1 && picture.ahead >= 0);
}

void lag_draw(Lane *lane) {
    Lag *const lag = &lane->lag;
    if (!is_on(lag, LAG_INTERP) || !shows_the_tick(lane)) {
        return;
    }
    end_stage(lag, lane->machine.last_end);
    end_stage(lag, int64_max(lag->since, lane_timing(lane).shown));
    for (LagStage stage = 0; stage < LAG_STAGES; stage++) {
        lag->result[stage] = lag->stages[stage];
    }
    lag->has_result = true;
    lag->is_following = false;
}
