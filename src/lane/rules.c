/* Decides when a scene's rules run: in each tick, or in each frame by way of the tape. */
#include "internal.h"

#define FRAME_TIME_ROUNDING 1e-6 /* seconds */

static bool is_sound(const Lane *lane) {
    return world_status(lane->state.world).condition == WORLD_SOUND;
}

static void run_rules(Lane *lane, Callback callback, double dt, const Buttons *buttons) {
    double constants[CONSTANTS_OF_A_RUN];
    RuleRun run = {lane, callback, dt, buttons, .constants = constants};
    const Logic *const logic = &lane->scene->logic;
    for (const Rule *rule = logic->rules.items; rule < logic->rules.items + logic->rules.count;
         rule++) {
        if (rule->callback == callback && is_for_lane(rule->lane, lane->index) &&
            !interpret(&run, &rule->code)) {
            world_blame_rule(lane->state.world, run.failed_line, run.failure);
            break;
        }
    }
    world_sweep(lane->state.world);
    lane_halt_if_unsound(lane);
}

void rules_run_tick(Lane *lane, double dt, const Buttons *buttons) {
    if (lane->has_rules[EACH_TICK] && is_sound(lane)) {
        run_rules(lane, EACH_TICK, dt, buttons);
    }
}

/* A recording's tape has its frames even if an edit has removed the rules that ran in them. */
static bool uses_frames(const Lane *lane) {
    return lane_tapes_frames(lane) || lane_def(lane)->recorded.tape.count > 0;
}

/* Updates `frames_reach` for a frame with that dt. The sum of the frames would include time that
 * the loop dropped, which the tape does not record. But a frame always ends within one tick of the
 * last tick that it ran, so clamping to that range takes the dropped time out. */
static void count_frame_time(Lane *lane, double dt) {
    LaneState *const state = &lane->state;
    const double now = span_seconds(state->time.elapsed);
    const double before_ticks = world_def(state->world)->rule_order == RULES_FRAME_FIRST ? dt : 0;
    state->frames_reach =
        clamp(state->frames_reach + dt - before_ticks, now, now + span_seconds(lane->loop.dt)) +
        before_ticks;
}

/* After a rewind, new frames end at other times than the taped ones did. So the first new frame's
 * dt counts from the end of the last taped frame, and frame rules neither gain nor lose time.
 * Returns false if the taped frames already cover all of this one. */
static bool find_frame_dt(Lane *lane, double *dt) {
    const Loop *const loop = &lane->loop;
    *dt = span_seconds(loop->frame.game_delta);
    const bool follows_game_time = loop->def.timescale_on == SCALE_TIME &&
                                   !loop_scales_dt(&loop->def) &&
                                   loop->def.step != STEP_PER_FRAME && !loop->stepper->is_external;
    if (lane->rejoins_tape && follows_game_time && *dt > 0) {
        const Span owed = span_add(loop->accumulator, loop->frame.unspent);
        const double uncovered =
            span_seconds(span_add(lane->state.time.elapsed, owed)) - lane->state.frames_reach;
        if (uncovered < FRAME_TIME_ROUNDING) {
            return false;
        }
        *dt = fabs(uncovered - *dt) < FRAME_TIME_ROUNDING ? *dt : uncovered;
    }
    lane->rejoins_tape = false;
    return true;
}

/* Runs the frame rules for the next frame on the tape. Returns false if there is none. */
static bool run_next_frame(Lane *lane, const Buttons *buttons) {
    const bool is_first = lane->state.tape_used == 0;
    double dt = 0;
    if (!uses_frames(lane) || !is_sound(lane) || !tape_next_frame(lane, &dt)) {
        return false;
    }
    if (is_first && lane->options.recordable) {
        lane->state.tick_hash = world_hash(lane->state.world);
    }
    if (lane_keeps_forces(lane)) {
        world_clear_forces(lane->state.world);
    }
    count_frame_time(lane, dt);
    run_rules(lane, EACH_FRAME, dt, buttons);
    return true;
}

void rules_catch_up(Lane *lane) {
    static const Buttons untouched;
    while (run_next_frame(lane, &untouched)) {
    }
    if (!lane->has_played_tape && tape_is_at_last_tick(lane)) {
        lane->has_played_tape = true;
        lane->tape_hash = world_hash(lane->state.world);
    }
}

void lane_finish_frames(Lane *lane) {
    if (lane_ticks_behind(lane) == 0 && !lane_passed_a_limit(lane)) {
        rules_catch_up(lane);
    }
}

static void run_frame(Lane *lane) {
    if (!lane_tapes_frames(lane) || lane->phase != LANE_RUNNING) {
        return;
    }
    const bool is_last = lane->tick_control != TICKS_GO_ON;
    /* A saved moment's tape ends between two ticks, and new frames are added from there. */
    const bool resumes = lane_def(lane)->resume.is_given && !is_last && tape_is_used_up(lane);
    const bool is_open = tape_is_open(lane) || resumes;
    if (is_open || is_last) {
        rules_catch_up(lane);
    }
    if (!lane->loop.frame.is_played || !is_sound(lane)) {
        return;
    }
    if (is_open) {
        double dt = 0;
        if (!find_frame_dt(lane, &dt)) {
            return;
        }
        tape_add_frame(lane, dt);
    }
    const Buttons buttons = buttons_of_frame(lane);
    run_next_frame(lane, &buttons);
    if (is_open) {
        lane->buttons.for_frame = (ButtonEdges){0};
    }
}

void rules_begin_frame(Lane *lane) {
    lane->ran_frame_rules =
        world_def(lane->state.world)->rule_order == RULES_FRAME_FIRST && !lane_is_resuming(lane);
    if (lane->ran_frame_rules) {
        run_frame(lane);
    }
}

void rules_end_frame(Lane *lane) {
    if (!lane->ran_frame_rules) {
        run_frame(lane);
    }
}
