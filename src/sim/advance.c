/* Which lane's frame comes next, and when a run is over. */
#include <inttypes.h>

#include "lane/cues.h"
#include "lane/input.h"
#include "measure/checking.h"
#include "moves.h"
#include "running.h"

/* Simulated machines skip no frame. When the real one cannot keep up, their time slips instead. */
#define LONGEST_BACKLOG (250 * MILLISECOND)
/* A lane whose next frame is further off than this samples its input early, to show it at once. */
#define NOTICEABLE_WAIT (40 * MILLISECOND)
#define HELD_FRAME_LENGTH (SECOND / 60)
#define LONGEST_RUN (END_OF_TIME / 2)

bool sim_keep_going(Sim *sim) {
    const SimHooks *const hooks = &sim->options.hooks;
    if (!sim->interrupted && hooks->keep_going && !hooks->keep_going(hooks->context)) {
        sim->interrupted = true;
    }
    return !sim->interrupted;
}

/* On the real clock, a frame that may end does so now. */
static RealTime frame_end(const Lane *lane, RealTime now) {
    const RealTime earliest = lane->machine.next_end;
    return machine_is_simulated(&lane->machine) || earliest > now ? earliest : now;
}

static Lane *earliest_lane(Sim *sim, RealTime now) {
    Lane *earliest = NULL;
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_RUNNING &&
            (!earliest || frame_end(lane, now) < frame_end(earliest, now))) {
            earliest = lane;
        }
    }
    return earliest;
}

/* Live, a halted lane stays on the screen, where a restart or a rewind can revive it. */
static void finish_lanes_that_are_done(Sim *sim, RealTime now) {
    const SimOptions *const options = &sim->options;
    const bool has_an_end = !options->has_real_clock || options->stop_tick != NO_LIMIT ||
                            options->stop_time != NO_LIMIT;
    const bool time_is_up = options->stop_time != NO_LIMIT && now >= options->stop_time;
    for (int i = 0; i < sim->lane_count && has_an_end; i++) {
        Lane *const lane = &sim->lanes[i];
        if (lane->phase == LANE_HALTED || lane_has_done_enough(lane) ||
            (time_is_up && frame_end(lane, now) > options->stop_time)) {
            lane_finish(lane);
        }
    }
}

/* Once, when all frames that end together with the one that reached the time have run. A run that
 * was given an end must get there without a key. */
static bool stops_on_evidence(Sim *sim, RealTime next_end) {
    const When stop = sim->scene->view.stop;
    if (stop.kind == WHEN_UNTIMED || sim->has_stopped || !sim_holds_on_pause(sim) ||
        sim->options.stop_tick != NO_LIMIT || sim->options.stop_time != NO_LIMIT ||
        next_end <= sim->now || !lane_has_reached(&sim->lanes[0], stop)) {
        return false;
    }
    sim->has_stopped = sim->held = true;
    return true;
}

/* Stretches the next frame that ends by `now`, and returns its lane, or NULL if there is none. */
static const Lane *run_next_frame(Sim *sim, RealTime now) {
    requests_serve(sim);
    finish_lanes_that_are_done(sim, now);
    Lane *const lane = earliest_lane(sim, now);
    if (!lane || stops_on_evidence(sim, frame_end(lane, now)) || frame_end(lane, now) > now) {
        return NULL;
    }
    const RealTime end = frame_end(lane, now);
    sim->now = end > sim->now ? end : sim->now;
    lane_run_frame(lane, end);
    return lane;
}

static void run_frames_until(Sim *sim, RealTime now, bool even_if_held) {
    while ((even_if_held || !sim->held) && run_next_frame(sim, now) && sim_keep_going(sim)) {
    }
    if (!sim->interrupted && (even_if_held || !sim->held)) {
        sim->now = now > sim->now ? now : sim->now;
    }
}

/* In a lesson, the keys for single steps move the whole timeline on to the next frame or tick. */
static void step_while_held(Sim *sim) {
    const Lane *const lane = sim_focused_lane(sim);
    while (sim->held_ticks + sim->held_frames > 0 && lane->phase == LANE_RUNNING &&
           !lane->loop.paused && !sim->interrupted) {
        run_frames_until(sim, frame_end(lane, sim->now + HELD_FRAME_LENGTH), true);
        if (sim->held_frames > 0) {
            sim->held_frames--;
        } else if (lane->loop.frame.steps > 0) {
            sim->held_ticks--;
        }
    }
    sim->held_ticks = sim->held_frames = 0;
}

static void let_time_slip(Sim *sim, RealTime clock) {
    for (int i = 0; i < sim->lane_count; i++) {
        const Lane *const lane = &sim->lanes[i];
        const RealTime excess = clock - sim->slipped - lane->machine.next_end - LONGEST_BACKLOG;
        if (lane->phase == LANE_RUNNING && machine_is_simulated(&lane->machine) && excess > 0) {
            sim->slipped += excess;
        }
    }
}

static void sample_waiting_lanes(Sim *sim) {
    for (int i = 0; i < sim->lane_count; i++) {
        Lane *const lane = &sim->lanes[i];
        if (sim->held || lane->phase == LANE_HALTED ||
            lane->machine.next_end - sim->now > NOTICEABLE_WAIT) {
            input_sample(lane);
        }
    }
}

void sim_advance(Sim *sim, RealTime clock) {
    sim->interrupted = false;
    if (!sim->options.has_real_clock) {
        run_frames_until(sim, clock, false);
        return;
    }
    requests_serve(sim);
    if (sim->held) {
        step_while_held(sim);
    } else {
        let_time_slip(sim, clock);
        run_frames_until(sim, clock - sim->slipped, false);
    }
    if (sim->held) {
        sim->slipped = clock - sim->now;
    }
    /* A held lesson's own time stands still, but a limit in real seconds still ends the run. */
    if (sim->held && sim->options.stop_time != NO_LIMIT && clock >= sim->options.stop_time) {
        sim_finish(sim);
    }
    sample_waiting_lanes(sim);
}

static bool lane_is_still(const Lane *lane) {
    const Loop *const loop = &lane->loop;
    return lane->phase != LANE_RUNNING ||
           (loop->paused && loop->ticks_asked == 0 && !loop->frame_asked &&
            lane->input->inbox.count == 0 && !agenda_awaits_real_time(&lane->script->cues));
}

bool sim_is_still(const Sim *sim) {
    bool still = true;
    for (int i = 0; i < sim->lane_count; i++) {
        still = still && (sim->held || lane_is_still(&sim->lanes[i]));
    }
    return still && sim->requests.count == 0;
}

/* Why a headless run cannot reach its end, or NULL while it still may. */
static const char *reason_for_no_end(const Sim *sim, const Lane *lane) {
    const SimOptions *const options = &sim->options;
    if (lane->machine.next_end >= LONGEST_RUN) {
        return options->stop_time == NO_LIMIT ? "it would take over 70 years of real time" : NULL;
    }
    if (options->stop_time != NO_LIMIT || lane->phase != LANE_RUNNING ||
        lane_has_done_enough(lane)) {
        return NULL;
    }
    if (sim->scripted_restarts > 1) {
        return "the scene restarts itself before the end";
    }
    const bool ends_by_real_time = options->stop_tick == NO_LIMIT && checks_await_real_time(lane);
    return lane->loop.paused && !ends_by_real_time && sim_is_still(sim)
               ? "it is paused and nothing resumes it"
               : NULL;
}

bool sim_run_out(Sim *sim) {
    sim->interrupted = false;
    sim->scripted_restarts = 0;
    const Lane *lane = NULL;
    while ((lane = run_next_frame(sim, END_OF_TIME)) && sim_keep_going(sim)) {
        const char *const reason = reason_for_no_end(sim, lane);
        if (reason) {
            return diagnostics_error(&sim->reports, (Place){.file = sim->scene->file},
                                     "the run would never end: at tick %" PRId64
                                     " %s; give --seconds to end it by real time",
                                     lane->state.tick, reason);
        }
    }
    return true;
}

RealTime sim_next_due(const Sim *sim) {
    RealTime due = END_OF_TIME;
    for (int i = 0; i < sim->lane_count && !sim->held; i++) {
        const Lane *const lane = &sim->lanes[i];
        const bool waits =
            machine_is_simulated(&lane->machine) || lane->machine.next_end > sim->now + 1;
        if (lane->phase == LANE_RUNNING && waits && lane->machine.next_end < due - sim->slipped) {
            due = lane->machine.next_end + sim->slipped;
        }
    }
    return due;
}

bool sim_is_over(const Sim *sim) {
    bool over = true;
    for (int i = 0; i < sim->lane_count; i++) {
        over = over && sim->lanes[i].phase == LANE_FINISHED;
    }
    return over;
}
