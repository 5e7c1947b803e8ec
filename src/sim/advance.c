/* Which lane's frame comes next, and when a run is over. */
#include "measuring.h"

RealTime sim_frame_end(const Lane *lane, RealTime now) {
    const RealTime earliest = lane->machine.next_end;
    return machine_is_simulated(&lane->machine) ? earliest : int64_max(earliest, now);
}

bool sim_has_done_enough(const Sim *sim, const Lane *lane) {
    const SimOptions *const options = &sim->options;
    const Checks *const checks = &sim->measures[lane->index].checks;
    if (options->stop_tick != NO_LIMIT) {
        return lane->state.tick >= options->stop_tick;
    }
    return checks->deadlines && checks_end_is_reached(checks);
}

/* Live, a halted lane stays on the screen, where a restart or a rewind can revive it. */
static void finish_lanes_that_are_done(Sim *sim, RealTime now) {
    const SimOptions *const options = &sim->options;
    const bool has_an_end = !options->lanes.has_real_clock || options->stop_tick != NO_LIMIT ||
                            options->stop_time != NO_LIMIT;
    const bool time_is_up = options->stop_time != NO_LIMIT && now >= options->stop_time;
    for (int i = 0; i < sim->lane_count && has_an_end; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_HALTED || sim_has_done_enough(sim, lane) ||
            (time_is_up && sim_frame_end(lane, now) > options->stop_time)) {
            measure_finish(sim, lane);
        }
    }
}

/* Returns false if none ends by `now`. */
static bool begin_next_frame(Sim *sim, RealTime now) {
    finish_lanes_that_are_done(sim, now);
    Lane *next = NULL;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_RUNNING &&
            (!next || sim_frame_end(lane, now) < sim_frame_end(next, now))) {
            next = lane;
        }
    }
    if (!next || sim_frame_end(next, now) > now) {
        return false;
    }
    sim->now = int64_max(sim->now, sim_frame_end(next, now));
    lane_begin_frame(next, sim_frame_end(next, now));
    return true;
}

SimNews sim_advance(Sim *sim, RealTime until) {
    do {
        for (int i = 0; i < sim->lane_count; i++) {
            Lane *const lane = &sim->lanes[i];
            if (lane->stage == STAGE_WAITING || lane->phase == LANE_FINISHED) {
                continue;
            }
            const SimNews news = measure_advance(sim, lane);
            if (news.kind == LANE_TICKED && sim_has_done_enough(sim, lane)) {
                lane_end_ticks(lane, TICKS_STOP);
            }
            if (news.kind != LANE_WAITS) {
                return news;
            }
        }
    } while (begin_next_frame(sim, until));
    sim->now = sim_is_over(sim) ? sim->now : int64_max(sim->now, until);
    return (SimNews){LANE_WAITS, NULL, NULL};
}

bool sim_is_still(const Sim *sim) {
    bool still = true;
    for (int i = 0; i < sim->lane_count; i++) {
        still = still && lane_is_still(&sim->lanes[i]);
    }
    return still;
}

bool sim_is_over(const Sim *sim) {
    bool over = true;
    for (int i = 0; i < sim->lane_count; i++) {
        over = over && sim->lanes[i].phase == LANE_FINISHED;
    }
    return over;
}
