/* Runs a lane's frames, in pieces so that the caller has control again after every tick. */
#include "internal.h"

/* A guest's alpha is used as given, up to this limit, which keeps positions finite. */
#define MAX_BLEND 1e6

void lane_begin_frame(Lane *lane, RealTime end) {
    machine_end_frame(&lane->machine, end);
    loop_read_clock(&lane->loop, machine_clocks(&lane->machine, &lane->loop.def, end));
    lane_sample_input(lane, false);
    buttons_tell_loop(lane);
    tape_offer_frame(lane);
    loop_feed(&lane->loop);
    lag_begin_frame(lane);
    lane->stage = STAGE_TICKING;
    lane->tick_control = TICKS_GO_ON;
    rules_begin_frame(lane);
}

void lane_skip_time(Lane *lane, RealTime now) {
    Machine *const machine = &lane->machine;
    if (now > machine->last_end) {
        machine_skip_to(machine, now);
        lane->loop.last_reading = machine_clocks(machine, &lane->loop.def, now);
    }
}

void lane_end_ticks(Lane *lane, TickControl how) {
    lane->tick_control = how > lane->tick_control ? how : lane->tick_control;
}

/* Returns whether the caller of lane_advance must be told of the cue now. */
static bool take_cue(Lane *lane, size_t index) {
    const Cue *const cue = &lane->scene->cues.items[index];
    const Command *const command = &cue->command;
    if (command->kind != COMMAND_PRESS) {
        input_take_cue(lane, cue);
        return command->kind == COMMAND_CAMERA;
    }
    const unsigned flags = action_info(command->action)->flags;
    if (flags & ACTION_FOR_LANES) {
        input_take_cue(lane, cue);
        return flags & ACTION_SHOWS_SELECTION;
    }
    if (ends_frame(command)) {
        ARRAY_PUSH(lane->waiting_cues, index);
        return false;
    }
    return true;
}

/* Carries out the cues that are due. It stops at one that the caller must be told of, and returns
 * it. */
static const Cue *take_cues(Lane *lane) {
    const Instant now = lane_instant(lane);
    size_t index = 0;
    while ((lane->phase == LANE_RUNNING && schedule_take_at_tick(&lane->cues, now, &index)) ||
           (lane->stage == STAGE_DRAWN && schedule_take_at_frame(&lane->cues, now, &index))) {
        if (take_cue(lane, index)) {
            return &lane->scene->cues.items[index];
        }
    }
    return NULL;
}

static bool ends_after_this_tick(Lane *lane) {
    Loop *const loop = &lane->loop;
    if (loop->paused && !lane->ticked_paused) {
        /* The scene paused at this tick, so the rest of the frame's time came during the pause. */
        loop_forget_time(loop);
        return true;
    }
    /* A frame that has reached the cap must go on to it, so that the dropped time is counted. */
    const bool is_at_cap = loop->def.step == STEP_FIXED && !loop->stepper->is_external &&
                           loop->frame.steps >= loop->allowance;
    return lane->phase != LANE_RUNNING || (lane->tick_control == TICKS_STOP && !is_at_cap);
}

/* Returns whether a peer does not run the step that the loop has just given: it has to wait for
 * input, or time sync makes it skip the step. After a skip it draws its last tick without
 * interpolation, or the picture would jump back to the tick before. */
static bool waits_for_peers(Lane *lane) {
    Peer *const peer = &lane->peer;
    Frame *const frame = &lane->loop.frame;
    if (lane_ticks_behind(lane) > 0 || (lane->state.tick < peer->tick_limit && !peer->skips_tick)) {
        return false;
    }
    if (lane->state.tick >= peer->tick_limit) {
        const bool loses_time = loop_put_off_step(&lane->loop);
        frame->is_stalled = (loses_time || frame->steps == 0) && !peer->is_resting;
    } else {
        frame->steps--;
        frame->is_stalled = lane->shows_tick = true;
        peer->skips_tick = false;
    }
    return true;
}

/* A peer samples a tick's input before it waits, since the others may be waiting for just that. */
static bool take_tick(Lane *lane, Span dt) {
    if (!lane->peer.has_sampled) {
        input_begin_tick(lane);
        lag_sample(lane);
    }
    lane->peer.has_sampled = waits_for_peers(lane);
    if (lane->peer.has_sampled) {
        return false;
    }
    lane->ticked_paused = lane->loop.paused;
    lag_begin_tick(lane);
    lane_step(lane, dt);
    lane->shows_tick = false;
    lane->blend = 0; /* A cue that reads the picture must find the same one at any frame rate. */
    return true;
}

/* Sets the clock so that the present frame is the last one before the saved moment. */
static void restore_saved_clock(Lane *lane) {
    const Resume *const resume = &lane_def(lane)->resume;
    lane->origin = lane->machine.last_end - resume->real;
    lane->totals.frames = int64_max(0, resume->frames - 1);
    machine_seek_pattern(&lane->machine, resume->frames);
    lane->resume_tick = NO_RESUME;
}

/* Headless, a saved moment is played like any recording, without the pauses that came before it.
 * The scene's real times must still count those pauses, so the clock is moved on. */
static void pass_moment(Lane *lane) {
    const RealTime lacking = lane_def(lane)->resume.real - lane_instant(lane).real;
    if (lacking > span_ceil(lane->loop.dt)) {
        restore_saved_clock(lane);
    }
    lane->resume_tick = NO_RESUME;
}

/* On a terminal, a saved moment is reached by running its ticks, whatever the clock says, and then
 * pausing. Returns false once it is there, or the frame has to end. */
static bool run_tick_to_resume(Lane *lane) {
    if (lane->state.tick >= lane->resume_tick) {
        rules_catch_up(lane);
        lane_pause_at_tick(lane);
        /* A whole tick that was owed would run in spite of the pause. */
        const Span owed = lane_def(lane)->resume.owed.time;
        lane->loop.accumulator = span_compare(owed, lane->loop.dt) < 0 ? owed : (Span){0};
        lane->loop.frame.is_played = false;
        restore_saved_clock(lane);
        return false;
    }
    return lane->tick_control == TICKS_GO_ON &&
           take_tick(lane, loop_step_length(&lane->loop, lane->loop.dt));
}

/* Runs the frame's next tick. Returns false if it has no more. */
static bool run_tick(Lane *lane) {
    if (lane_is_resuming(lane)) {
        return run_tick_to_resume(lane);
    }
    if (lane->state.tick == lane->resume_tick && lane->phase == LANE_RUNNING) {
        pass_moment(lane);
    }
    const bool has_ended = lane->loop.frame.steps > 0 && ends_after_this_tick(lane);
    if (lane->waiting_cues.count > 0) {
        /* The ticks that are put off here must not count towards the next frame's cap. */
        lane->loop.grace = span_count(lane->loop.accumulator, lane->loop.dt);
        return false;
    }
    /* A rule has set the timescale to 0, but the journal has a later tick and no more frames before
     * it. So a key ended this freeze in the original run, and the tick must be forced. */
    if (loop_is_frozen(&lane->loop) && lane->loop.frame.steps == 0 && tape_awaits_tick(lane)) {
        lane->loop.frame.is_forced = true;
    }
    Span dt;
    return !has_ended && lane->phase == LANE_RUNNING && loop_next_step(&lane->loop, &dt) &&
           take_tick(lane, dt);
}

/* Just after the tick rate has changed, the last two states are still one old step apart. Scaling
 * alpha by that step keeps the picture from jumping back. */
static void choose_blend(Lane *lane) {
    const Loop *const loop = &lane->loop;
    const double alpha = loop->frame.alpha;
    const Span nominal = loop_step_length(loop, loop->dt);
    const Span last = lane->state.last_step;
    const bool ended_early = span_compare(loop->accumulator, loop->dt) >= 0;
    if (lane->phase == LANE_HALTED || ended_early || lane->shows_tick) {
        lane->blend = 1;
    } else if (loop->paused && loop->frame.steps == 0 && alpha == lane->drawn_alpha) {
        return; /* A pause holds the picture. */
    } else if (!loop->stepper->is_external && span_is_positive(last) &&
               span_compare(last, nominal) != 0) {
        lane->blend = min_of(1, alpha * span_seconds(nominal) / span_seconds(last));
    } else {
        lane->blend = clamp(alpha, -MAX_BLEND, MAX_BLEND);
    }
    lane->drawn_alpha = alpha;
}

static void record_frame(Lane *lane) {
    const Loop *const loop = &lane->loop;
    const bool is_external = loop->stepper->is_external;
    if (loop->paused && !(is_external && loop->frame.steps > 0)) {
        return;
    }
    /* A replay waits for the display and the limiter again, so it needs only the work. */
    const Machine *const machine = &lane->machine;
    const bool is_work =
        is_paced(&loop->def) && span_is_positive(machine->last_work) && machine->is_simulated;
    const FrameKind kind = is_external ? FRAME_EXTERNAL
                           : loop_is_plain(&loop->def) && !lane_tapes_frames(lane) &&
                                   loop_net_mode(&loop->def) == NET_OFF
                               ? FRAMES_EVEN
                               : FRAMES_MEASURED;
    journal_add_frame(&lane->journal, kind,
                      is_work ? machine->last_work : span_from_ns(machine->last_length),
                      loop->frame.alpha);
}

static LaneNews finish_frame(Lane *lane) {
    Loop *const loop = &lane->loop;
    loop_end_frame(loop);
    choose_blend(lane);
    if (lane->tick_control == TICKS_CUT) {
        loop_drop_backlog(loop);
    }
    input_end_frame(lane);
    lane->state.frames_used += loop->stepper->is_external && !loop->recorded.is_offered;
    lane->frame_number++;
    lane->totals.frames++;
    lane->totals.stalls += loop->frame.is_stalled;
    lane->totals.cap_hits += loop->frame.capped;
    lane->totals.dropped = span_add(lane->totals.dropped, loop->frame.dropped);
    lag_draw(lane);
    rules_end_frame(lane);
    if (lane->options.recordable && lane_ticks_behind(lane) == 0) {
        record_frame(lane);
    }
    if (machine_is_too_fast(&lane->machine)) {
        lane->phase = LANE_HALTED;
    }
    lane->stage = STAGE_DRAWN;
    return LANE_DREW;
}

/* The waiting cues are all handed out, even if the first of them restarts the lane. */
static const Cue *take_waiting_cue(Lane *lane) {
    if (lane->waiting_taken == lane->waiting_cues.count) {
        lane->waiting_cues.count = lane->waiting_taken = 0;
        return NULL;
    }
    return &lane->scene->cues.items[lane->waiting_cues.items[lane->waiting_taken++]];
}

static LaneNews tick_or_finish(Lane *lane) {
    const StepperState state = loop_wait(&lane->loop);
    if (state == STEPPER_BUSY) {
        return LANE_BLOCKED;
    }
    if (state == STEPPER_BROKEN) {
        lane->has_lost_stepper = true;
        lane->phase = LANE_HALTED;
    }
    return state == STEPPER_READY && run_tick(lane) ? LANE_TICKED : finish_frame(lane);
}

LaneNews lane_advance(Lane *lane, const Cue **cue) {
    if (lane->stage == STAGE_TICKING && lane->tick_control == TICKS_CUT) {
        return finish_frame(lane);
    }
    *cue = lane->waiting_taken > 0 ? take_waiting_cue(lane) : NULL;
    *cue = *cue ? *cue : take_cues(lane);
    if (*cue) {
        return LANE_CUED;
    }
    if (lane->stage == STAGE_TICKING) {
        return tick_or_finish(lane);
    }
    if (lane->stage == STAGE_DRAWN) {
        machine_plan_next(&lane->machine, &lane->loop.def, frame_work(&lane->loop.frame),
                          lane->loop.accumulator);
        lane->stage = STAGE_PLANNED;
        *cue = take_waiting_cue(lane);
    }
    lane->stage = *cue ? lane->stage : STAGE_WAITING;
    return *cue ? LANE_CUED : LANE_WAITS;
}
