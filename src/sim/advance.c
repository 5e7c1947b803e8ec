/* Which lane's frame comes next, and when a run is over. */
#include <inttypes.h>

#include "seat.h"

RealTime sim_frame_end(const Lane *lane, RealTime now) {
    const RealTime earliest = lane->machine.next_end;
    return lane->machine.is_simulated ? earliest : int64_max(earliest, now);
}

/* A peer also runs the ticks that the others need, unless it is paused. */
bool sim_has_done_enough(const Sim *sim, const Lane *lane) {
    return measure_is_complete(sim, lane) &&
           (!lane->peer.is_active || lane->loop.paused ||
            lane->state.tick >= seat_needed_tick(&sim->seats[lane->index]));
}

static bool is_done(const Sim *sim, const Lane *lane, RealTime now) {
    const RealTime stop_time = sim->options.request.stop_time;
    return lane->phase != LANE_RUNNING || sim_has_done_enough(sim, lane) ||
           (stop_time != NO_LIMIT && now >= stop_time &&
            (sim_frame_end(lane, now) > stop_time || debugger_holds(&sim->debugger, lane)));
}

/* The peers of a match need each other's input to the last, so they finish together. In a run
 * without an end, a halted lane stays on the screen, where a restart or a rewind can revive it. */
static void finish_lanes_that_are_done(Sim *sim, RealTime now) {
    unsigned done = 0;
    for (int i = 0; i < sim->lane_count && sim_has_an_end(sim); i++) {
        done |= (unsigned)is_done(sim, &sim->lanes[i], now) << i;
    }
    for (int i = 0; i < sim->lane_count; i++) {
        if (done >> i & 1 && (sim->seats[i].members & ~done) == 0) {
            match_close(sim, &sim->lanes[i]);
            measure_finish(sim, &sim->lanes[i]);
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
    match_begin_frame(sim, next);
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
            if (sim->seats[i].members != 0) {
                match_follow(sim, lane, news.kind);
            }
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
    }
    for (int i = 0; i < sim->lane_count; i++) {
        match_close(sim, &sim->lanes[i]);
        measure_finish(sim, &sim->lanes[i]);
    }
}
