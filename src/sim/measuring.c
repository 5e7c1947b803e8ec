/* Advances a lane, and passes each tick and frame to the logs, the checks and the events. */
#include "internal.h"

/* Returns the lane's monitor, without what it measured in ticks that a branch has discarded. */
static LaneMonitor *up_to_date(Sim *sim, const Lane *lane) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    if (monitor->branches != lane->branches) {
        monitor->branches = lane->branches;
        monitor->omissions.count = COUNT_BEFORE(monitor->omissions, lane->last_branch.tick + 1);
        measurements_follow_branch(&monitor->measurements);
        if (monitor->divergence.tick > lane->last_branch.tick) {
            monitor->divergence = (Divergence){0};
        }
    }
    return monitor;
}

void measure_keep_results(Sim *sim, const Lane *lane) {
    sim->monitors[lane->index].branches = lane->branches;
}

bool measure_is_complete(const Sim *sim, const Lane *lane) {
    const LaneMonitor *const monitor = &sim->monitors[lane->index];
    const bool awaits_frame =
        !monitor->ending.is_stated && checks_await_frame(&monitor->measurements);
    return !awaits_frame && ending_is_reached(&monitor->ending, lane);
}

/* A recording's first hash that fails confirms that the replay has parted from it. */
static void note_failures(Sim *sim, const Lane *lane) {
    const Measurement *result = NULL;
    while ((result = checks_take_failure(&sim->monitors[lane->index].measurements))) {
        if (!replay_note_failure(sim, lane, result)) {
            events_note_failure(sim, lane, result);
        }
    }
}

void measure_start(Sim *sim, const Lane *lane) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    monitor->branches = lane->branches;
    monitor->divergence = (Divergence){0};
    events_after_jump(sim, lane);
    replay_follow_tick(sim, lane);
    measurements_start(&monitor->measurements);
    note_failures(sim, lane);
    if (sim->options.logs) {
        logs_after_tick(sim->options.logs, lane);
    }
}

void measure_tick(Sim *sim, const Lane *lane) {
    Lane view;
    const Lane *const final = lane_final(lane, &view);
    LaneMonitor *const monitor = up_to_date(sim, lane);
    if (sim->options.logs) {
        logs_after_tick(sim->options.logs, final);
    }
    if (sim->options.watch_tick) {
        sim->options.watch_tick(sim->options.watch_context, final);
    }
    replay_follow_tick(sim, final);
    measurements_after_tick(&monitor->measurements);
    note_failures(sim, lane);
    events_after_tick(sim, lane);
}

static void measure_frame(Sim *sim, const Lane *lane) {
    events_after_frame(sim, lane);
    if (sim->options.logs) {
        logs_after_frame(sim->options.logs, lane);
    }
    measurements_after_frame(&up_to_date(sim, lane)->measurements);
    note_failures(sim, lane);
}

/* The time that a frame spent in the debugger is a pause, and must not reach the next frame. */
static void skip_time_in_debugger(Sim *sim, Lane *lane) {
    if (sim->monitors[lane->index].is_frame_held) {
        sim->monitors[lane->index].is_frame_held = false;
        lane_skip_time(lane, sim->now);
    }
}

SimNews advance_and_measure(Sim *sim, Lane *lane) {
    SimNews news = {.lane = lane};
    news.kind = lane_advance(lane, &news.cue);
    if (news.kind == LANE_TICKED && lane->state.tick <= lane->peer.final_tick) {
        measure_tick(sim, lane);
    } else if (news.kind == LANE_DREW) {
        measure_frame(sim, lane);
        skip_time_in_debugger(sim, lane);
    } else {
        up_to_date(sim, lane);
    }
    events_note_missed(sim, lane);
    ending_follow(&sim->monitors[lane->index].ending, lane, news.kind);
    return news;
}

void measure_end_frame(Sim *sim, Lane *lane) {
    if (lane->stage == STAGE_TICKING) {
        if (sim->monitors[lane->index].is_frame_held) {
            loop_forget_time(&lane->loop); /* The loop was not overloaded, so it drops nothing. */
        }
        lane_end_ticks(lane, TICKS_CUT);
        advance_and_measure(sim, lane);
    }
}

void measure_jump(Sim *sim, const Lane *lane) {
    if (sim->options.observed) {
        telemetry_after_rewind(sim->monitors[lane->index].telemetry, lane);
    }
    events_after_jump(sim, lane);
    measurements_follow_rewind(&up_to_date(sim, lane)->measurements);
    note_failures(sim, lane);
}

void measure_finish(Sim *sim, Lane *lane) {
    if (lane->phase == LANE_FINISHED) {
        return;
    }
    measure_end_frame(sim, lane);
    lane_finish_frames(lane);
    events_note_missed(sim, lane);
    events_note_frozen(sim, lane);
    lane->phase = LANE_FINISHED;
    measurements_finish(&up_to_date(sim, lane)->measurements);
    note_failures(sim, lane);
    if (sim->options.logs) {
        logs_finish(sim->options.logs, lane);
    }
    events_finish(sim, lane);
}
