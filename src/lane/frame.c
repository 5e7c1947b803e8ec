/* A lane as the game that its loop drives. */
#include "cues.h"
#include "input.h"
#include "measure/checking.h"
#include "measure/logging.h"
#include "sim/events.h"
#include "sim/observe.h"
#include "sim/running.h"
#include "step.h"
#include "ticklab/lane/history.h"

enum { DEFAULT_HEADLESS_TICKS = 600 };

bool lane_has_done_enough(const Lane *lane) {
    const SimOptions *const options = &lane->sim->options;
    if (options->stop_tick != NO_LIMIT) {
        return lane->state.tick >= options->stop_tick;
    }
    if (options->stop_time != NO_LIMIT || options->has_real_clock) {
        return false;
    }
    return checks_set_an_end(lane) ? checks_end_is_reached(lane)
                                   : lane->state.tick >= DEFAULT_HEADLESS_TICKS;
}

void lane_reach_new_tick(Lane *lane) {
    if (lane->sim->options.recordable &&
        journal_wants_checkpoint(lane->journal, lane->state.tick)) {
        journal_add_checkpoint(lane->journal,
                               (Checkpoint){lane->state.tick, world_hash(lane->state.world)});
    }
    history_keep(lane);
    script_after_tick(lane);
}

static void sample_input(void *self) {
    input_sample(self);
}

static bool tick(void *self, Span dt) {
    Lane *const lane = self;
    const bool was_paused = lane->loop.paused;
    input_use_pushes(lane);
    const bool is_new = lane_ticks_behind(lane) == 0;
    lane_step(lane, dt);
    logs_after_tick(lane);
    checks_after_tick(lane);
    telemetry_after_tick(lane);
    if (lane->phase == LANE_HALTED) {
        events_report_halt(lane);
    } else if (is_new) {
        lane_reach_new_tick(lane);
    }
    if (lane->loop.paused && !was_paused) {
        /* The scene paused at this tick, so the rest of the frame's time came during the pause. */
        loop_forget_time(&lane->loop);
        return false;
    }
    /* A frame that has run all it may goes on to the cap, which still has to count what it drops.
     */
    const bool is_at_cap =
        lane->loop.def.step == STEP_FIXED && lane->loop.frame.steps >= lane->loop.allowance;
    return lane->phase == LANE_RUNNING && lane->sim->requests.count == 0 &&
           (is_at_cap || !lane_has_done_enough(lane)) && sim_keep_going(lane->sim);
}

/* Just after the rate has changed, prev and curr are still an old dt apart. Measuring by that keeps
 * the picture from stepping back. */
static void draw(void *self, double alpha) {
    Lane *const lane = self;
    const Span nominal = lane->loop.parts.step_length(&lane->loop, lane->loop.dt);
    const Span last = lane->state.last_step;
    const bool ended_early = span_compare(lane->loop.accumulator, lane->loop.dt) >= 0;
    if (lane->phase == LANE_HALTED || ended_early) {
        lane->blend = 1;
    } else if (lane->loop.paused && lane->loop.frame.steps == 0 && alpha == lane->drawn_alpha) {
        return; /* After a rewind the picture is the tick itself, and a pause holds it. */
    } else if (span_is_positive(last) && span_compare(last, nominal) != 0) {
        lane->blend = min_of(1, alpha * span_seconds(nominal) / span_seconds(last));
    } else {
        lane->blend = alpha;
    }
    lane->drawn_alpha = alpha;
}

static void account_for_frame(Lane *lane) {
    const Frame *const frame = &lane->loop.frame;
    lane->totals.frames++;
    if (frame->capped || span_is_positive(frame->dropped)) {
        lane->totals.cap_hits += frame->capped;
        lane->totals.dropped = span_add(lane->totals.dropped, frame->dropped);
        events_report_overload(lane);
    }
    if (lane->sim->options.recordable && !lane->loop.paused && lane_ticks_behind(lane) == 0) {
        journal_add_frame(lane->journal, lane->state.tick, lane->machine.last_length,
                          loop_is_wrong(&lane->loop.def));
    }
}

void lane_run_frame(Lane *lane, RealTime end) {
    const Game game = {lane, sample_input, tick, draw};
    Loop *const loop = &lane->loop;
    machine_end_frame(&lane->machine, end);
    loop_frame(loop, machine_clocks(&lane->machine, &loop->def, end), &game);
    if (lane->sim->interrupted) {
        loop_drop_backlog(loop);
    }
    input_end_frame(lane);
    account_for_frame(lane);
    logs_after_frame(lane);
    checks_after_frame(lane);
    telemetry_after_frame(lane);
    script_after_frame(lane);
    machine_plan_next(&lane->machine, &loop->def, loop->frame.steps);
}
