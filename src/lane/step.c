/* One tick of a lane: the journal's inputs, the rules, and the world's step. */
#include "internal.h"
#include "ticklab/lane/difference.h"

/* A player's gravity key is kept as a key, and not turned into a `set`. It acts after the input
 * delay, and by then another player may have changed the gravity. */
static void apply_gravity_key(Lane *lane, const Input *key) {
    WorldDef def = *world_def(lane->state.world);
    def.gravity = gravity_after_key(key->command.action, def.gravity, lane->state.last_gravity);
    world_configure(lane->state.world, &def);
}

static void apply_input(Lane *lane, const Input *input, Buttons *buttons) {
    LaneState *const state = &lane->state;
    const Command *const command = &input->command;
    /* An input that cannot act is noted only once. A rewind replays final ticks, for which that has
     * been done. A rollback has discarded its notes, and makes them again. */
    const bool is_repeat = lane_ticks_behind(lane) > 0 && state->tick < lane->peer.final_tick;
    if (command->kind == COMMAND_BUTTON) {
        buttons_apply(buttons, input);
    } else if (command->kind == COMMAND_PRESS) {
        apply_gravity_key(lane, input);
    }
    state->pushes += command->kind == COMMAND_PUSH && lane_find_body(lane, command->body);
    if (!command_apply(command, state->world) && !is_repeat &&
        world_status(state->world).condition == WORLD_SOUND) {
        ARRAY_PUSH(lane->missed, (Input){state->tick, input->player, input->source, *command});
    }
    const Vec2 gravity = world_def(state->world)->gravity;
    state->last_gravity = vec_is_zero(gravity) ? state->last_gravity : gravity;
}

/* Applies the inputs that act in this tick to the world, and returns what the tick sees of the
 * buttons. Every peer must use the same order: the scene's own, and then each player's. */
static Buttons apply_inputs(Lane *lane) {
    LaneState *const state = &lane->state;
    const Players *const players = &lane->players;
    Buttons buttons = {.held = state->buttons_held};
    const InputRange sampled = journal_inputs_at(&lane->journal, state->tick);
    for (size_t i = 0; i < sampled.count; i++) {
        const Input *const input = &sampled.items[i];
        if (command_changes_world(&input->command) && !is_players_input(lane, input)) {
            apply_input(lane, input, &buttons);
        }
    }
    for (int player = 0; player < MAX_PLAYERS && players->is_by_player; player++) {
        const InputRange due =
            journal_inputs_at(&lane->journal, state->tick - players->delays[player]);
        for (size_t i = 0; i < due.count; i++) {
            if (due.items[i].player == player && is_players_input(lane, &due.items[i])) {
                apply_input(lane, &due.items[i], &buttons);
            }
        }
    }
    world_sweep(state->world);
    state->buttons_held = buttons.held;
    state->buttons_sampled = buttons_held_after(state->buttons_sampled, sampled);
    return buttons;
}

/* Enters a new tick's step in the journal: the one that a recording has, or else the loop's. */
static void add_step(Lane *lane, Span dt) {
    const StepRun *const recorded =
        lane->loop.external ? NULL
                            : journal_step_after(&lane_def(lane)->recorded, lane->journal.end_tick);
    const Span length = recorded ? recorded->item.length : dt;
    /* A length that the timescale stretches must be stated, since the timescale does not rewind. */
    const LoopDef *const def = &lane->loop.def;
    const bool is_regular =
        def->step == STEP_FIXED && !loop_scales_dt(def) && span_compare(length, lane->loop.dt) == 0;
    journal_add_step(&lane->journal, length, !is_regular);
}

/* Under `timescale-on=dt`, the length of a step depends on the timescale. If rules set that, a
 * wrong guess of the input may have left steps of the wrong length in the journal. */
void lane_correct_steps(Lane *lane) {
    if (!lane->scene->logic.sets_timescale || lane->loop.def.step != STEP_FIXED) {
        return;
    }
    Journal *const journal = &lane->journal;
    const Span length = loop_step_length(&lane->loop, lane->loop.dt);
    const int64_t end = journal->end_tick;
    if (span_compare(length, journal_step_after(journal, lane->state.tick)->item.length) != 0) {
        journal_cut_steps(journal, lane->state.tick);
    }
    while (journal->end_tick < end) {
        add_step(lane, length);
    }
}

static void round_velocities(World *world) {
    for (BodyIndex i = 0; i < world_body_count(world); i++) {
        const Vec2 vel = world_bodies(world)[i].vel;
        world_set_velocity(world, i, (Vec2){nearbyint(vel.x), nearbyint(vel.y)});
    }
}

void lane_step(Lane *lane, Span dt) {
    const bool is_replay = lane_ticks_behind(lane) > 0;
    LaneState *const state = &lane->state;
    rules_catch_up(lane);
    tape_pass_unsaved(lane);
    world_begin_tick(state->world);
    const Buttons buttons = apply_inputs(lane);
    if (!is_replay) {
        add_step(lane, dt);
    }
    state->last_step = journal_step_after(&lane->journal, state->tick)->item.length;
    const double seconds = span_seconds(state->last_step);
    const bool steps_first = world_def(state->world)->rule_order == RULES_STEP_FIRST;
    if (!steps_first) {
        rules_run_tick(lane, seconds, &buttons);
    }
    world_step(state->world, seconds);
    if (!lane_keeps_forces(lane)) {
        world_clear_forces(state->world);
    }
    if (has_fault(state->settings.faults, FAULT_ROUND_VELOCITY)) {
        round_velocities(state->world);
    }
    if (steps_first) {
        rules_run_tick(lane, seconds, &buttons);
    }
    lane->world_version++;
    state->tick++;
    state->time.elapsed = span_add(state->time.elapsed, state->last_step);
    state->tape_used = state->frames_used = 0;
    if (is_replay) {
        lane_replay_settings(lane);
    } else {
        tape_fill(lane);
    }
    if (world_status(state->world).condition == WORLD_SOUND) {
        lane_keep_tick(lane);
    }
    lane_halt_if_unsound(lane);
}

/* The first tick whose input a rewind, a rollback or a delayed player may still need. */
static int64_t oldest_needed_tick(const Lane *lane) {
    return int64_min(lane_oldest_tick(lane), lane->peer.final_tick) -
           players_longest_delay(&lane->players);
}

void lane_keep_tick(Lane *lane) {
    const int64_t tick = lane->state.tick;
    history_keep(&lane->history, &lane->state);
    if (!lane->options.recordable) {
        journal_trim(&lane->journal, oldest_needed_tick(lane));
        return;
    }
    if (journal_lacks_hash(&lane->journal, tick)) {
        journal_add_hash(&lane->journal, (TickHash){tick, world_hash(lane->state.world)});
    }
    if (journal_lacks_checksum(&lane->journal, tick)) {
        ARRAY_PUSH(lane->journal.checksums, short_checksum(lane->state.world));
    }
    const size_t size = state_value_count(lane->scene, lane->state.world);
    if (journal_lacks_state(&lane->journal, tick, size)) {
        state_add_values(&lane->journal.states, lane->scene, lane->state.world, tick);
        journal_thin_states(&lane->journal, size);
    }
}
