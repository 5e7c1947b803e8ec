#include "internal.h"

static void end_leg(Lag *lag, RealTime now) {
    lag->legs[lag->leg++] = now - lag->since;
    lag->since = now;
}

static bool is_on(const Lag *lag, LagLeg leg) {
    return lag->is_following && lag->leg == leg;
}

void lane_time_press(Lane *lane, RealTime pressed) {
    Lag *const lag = &lane->lag;
    if (!lag->is_following && !lane->loop.paused) {
        lag->is_following = true;
        lag->leg = LAG_FRAME;
        lag->since = int64_max(pressed, lane->machine.last_end);
    }
}

/* The time of a pause is no lag. */
void lag_begin_frame(Lane *lane) {
    Lag *const lag = &lane->lag;
    lag->is_following = lag->is_following && !lane->loop.paused;
    if (is_on(lag, LAG_FRAME)) {
        lag->since = int64_min(lag->since, lane->machine.last_end);
        end_leg(lag, lane->machine.last_end);
    }
}

void lag_begin_tick(Lane *lane) {
    if (is_on(&lane->lag, LAG_TICK)) {
        lane->lag.tick = lane->state.tick + 1;
        end_leg(&lane->lag, lane->machine.last_end);
    }
}

/* A blend shows a part of a tick at once, but that is what makes a game feel soft: the tick counts
 * as shown when all of it is. */
static bool shows_the_tick(const Lane *lane) {
    const Picture picture = lane_picture(lane);
    return lane->state.tick > lane->lag.tick || (picture.blend >= 1 && picture.ahead >= 0);
}

void lag_draw(Lane *lane) {
    Lag *const lag = &lane->lag;
    if (!is_on(lag, LAG_INTERP) || !shows_the_tick(lane)) {
        return;
    }
    end_leg(lag, lane->machine.last_end);
    end_leg(lag, int64_max(lag->since, lane_timing(lane).shown));
    for (LagLeg leg = 0; leg < LAG_LEGS; leg++) {
        lag->result[leg] = lag->legs[leg];
    }
    lag->has_result = true;
    lag->is_following = false;
}
