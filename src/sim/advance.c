/* Which lane's frame comes next, and when a run is over. */
#include <inttypes.h>

#include "internal.h"

RealTime sim_frame_end(const Lane *lane, RealTime now) {
    const RealTime earliest = lane->machine.next_end;
    return lane->machine.is_simulated ? earliest : int64_max(earliest, now);
}

bool sim_has_done_enough(const Sim *sim, const Lane *lane) {
    const LaneMonitor *const monitor = &sim->monitors[lane->index];
    const bool awaits_frame =
        !monitor->ending.is_stated && checks_await_frame(&monitor->measurements);
    return !awaits_frame && ending_is_reached(&monitor->ending, lane);
}

/* Live, a halted lane stays on the screen, where a restart or a rewind can revive it. */
static void finish_lanes_that_are_done(Sim *sim, RealTime now) {
    const RunRequest *const request = &sim->options.request;
    const bool has_an_end = !sim->options.lanes.has_real_clock || sim->monitors[0].ending.is_stated;
    const bool time_is_up = request->stop_time != NO_LIMIT && now >= request->stop_time;
    for (int i = 0; i < sim->lane_count && has_an_end; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_HALTED || sim_has_done_enough(sim, lane) ||
            (time_is_up && (sim_frame_end(lane, now) > request->stop_time ||
                            debugger_holds(&sim->debugger, lane)))) {
            measure_finish(sim, lane);
        }
    }
}

/* Begins the frame that ends first. Returns false if no lane has one that ends by `now`. */
static bool begin_next_frame(Sim *sim, RealTime now) {
    finish_lanes_that_are_done(sim, now);
    Lane *next = NULL;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_RUNNING && !debugger_holds(&sim->debugger, lane) &&
            (!next || sim_frame_end(lane, now) < sim_frame_end(next, now))) {
            next = lane;
        }
    }
    if (!next || sim_frame_end(next, now) > now) {
        return false;
    }
    sim->now = int64_max(sim->now, sim_frame_end(next, now));
    lane_begin_frame(next, sim_frame_end(next, now));
    debugger_begin_frame(sim, next);
    return true;
}

/* A scene that restarts itself would only repeat, so a run of no stated length ends there. */
static bool ends_at_restart(const Sim *sim, SimNews news) {
    bool ends = news.kind == LANE_CUED && command_presses(&news.cue->command, ACTION_RESTART);
    for (int i = 0; i < sim->lane_count && ends; i++) {
        const Ending *const ending = &sim->monitors[i].ending;
        ends = sim->lanes[i].phase == LANE_FINISHED ||
               (!ending->is_stated && ending_is_covered(ending, &sim->lanes[i]));
    }
    return ends;
}

SimNews advance_lanes(Sim *sim, RealTime until) {
    do {
        for (int i = 0; i < sim->lane_count; i++) {
            Lane *const lane = &sim->lanes[i];
            if (lane->stage == STAGE_WAITING || lane->phase == LANE_FINISHED ||
                debugger_holds(&sim->debugger, lane)) {
                continue;
            }
            const SimNews news = advance_and_measure(sim, lane);
            debugger_follow(&sim->debugger, lane, news.kind);
            if (news.kind == LANE_TICKED && sim_has_done_enough(sim, lane)) {
                lane_end_ticks(lane, TICKS_STOP);
            }
            if (ends_at_restart(sim, news)) {
                sim_finish(sim);
            } else if (news.kind != LANE_WAITS) {
                return news;
            }
        }
    } while (begin_next_frame(sim, until));
    sim->now = sim_is_over(sim) ? sim->now : int64_max(sim->now, until);
    return (SimNews){LANE_WAITS, NULL, NULL};
}

bool sim_is_idle(const Sim *sim) {
    bool still = true;
    for (int i = 0; i < sim->lane_count; i++) {
        still = still && lane_is_idle(&sim->lanes[i]);
    }
    return still || sim->playback.held;
}

bool sim_is_resuming(const Sim *sim) {
    bool is_resuming = false;
    for (int i = 0; i < sim->lane_count; i++) {
        is_resuming = is_resuming || lane_is_resuming(&sim->lanes[i]);
    }
    return is_resuming;
}

bool sim_is_over(const Sim *sim) {
    bool over = true;
    for (int i = 0; i < sim->lane_count; i++) {
        over = over && sim->lanes[i].phase == LANE_FINISHED;
    }
    return over;
}

/* An `always` or `end` check must not pass if the run quit before its stated end. */
static void note_early_end(Sim *sim, const Lane *lane) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    const RealTime stop_time = sim->options.request.stop_time;
    const bool is_early = lane->phase == LANE_RUNNING && monitor->ending.is_stated &&
                          !sim_has_done_enough(sim, lane) &&
                          (stop_time == NO_LIMIT || sim_frame_end(lane, sim->now) < stop_time);
    monitor->has_quit_early |= is_early;
    const Check *open = NULL;
    for (size_t i = 0; i < monitor->measurements.check_count && is_early && !open; i++) {
        const Measurement *const result = &monitor->measurements.list.items[i];
        open = result->verdict == VERDICT_UNREACHED && check_is_open_ended(result->check)
                   ? result->check
                   : NULL;
    }
    if (open || (is_early && sim->options.request.is_compared)) {
        sim_note_omission(sim, lane, open && open->part == 0 ? open->place.line : 0,
                          "the run quit at tick %" PRId64
                          ", before its stated end, so %s has not seen all of it",
                          lane->state.tick,
                          !open                         ? "--agree"
                          : open->when.kind == WHEN_END ? "an `end` check"
                                                        : "an `always` check");
    }
}

void sim_finish(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        note_early_end(sim, &sim->lanes[i]);
        measure_finish(sim, &sim->lanes[i]);
    }
}
