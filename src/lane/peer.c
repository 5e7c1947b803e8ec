/* Keeps a peer's checkpoints, and takes the lane back to them. */
#include "internal.h"

void lane_set_players(Lane *lane, const Players *players) {
    lane->players = *players;
    lane->buttons.remote = 0;
    for (int player = 0; player < MAX_PLAYERS; player++) {
        lane->buttons.remote |= lane_has_player(lane, player) ? 0 : buttons_of_player(player);
    }
}

static LaneState *find_checkpoint(const Peer *peer, int64_t tick) {
    const int64_t index = peer->checkpoints.count > 0 ? tick - peer->checkpoints.items->tick : -1;
    return index >= 0 && index < (int64_t)peer->checkpoints.count ? &peer->checkpoints.items[index]
                                                                  : NULL;
}

const LaneState *lane_checkpoint(const Lane *lane, int64_t tick) {
    return find_checkpoint(&lane->peer, tick);
}

const Lane *lane_final(const Lane *lane, Lane *view) {
    const int64_t tick = lane->peer.final_tick;
    const LaneState *const checkpoint =
        tick <= lane->state.tick ? lane_checkpoint(lane, tick) : NULL;
    if (!checkpoint) {
        return lane;
    }
    *view = *lane;
    view->state = *checkpoint;
    return view;
}

void lane_save(Lane *lane) {
    Peer *const peer = &lane->peer;
    LaneState *checkpoint = find_checkpoint(peer, lane->state.tick);
    if (!checkpoint) {
        ARRAY_PUSH(peer->checkpoints, peer->spare.count > 0
                                          ? peer->spare.items[--peer->spare.count]
                                          : (LaneState){.world = world_copy(lane->state.world)});
        checkpoint = ARRAY_LAST(peer->checkpoints);
    }
    state_assign(checkpoint, &lane->state);
}

static void release_checkpoints(Peer *peer, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(peer->spare, peer->checkpoints.items[i]);
    }
    DROP_FIRST(peer->checkpoints, count);
}

void lane_finalise_tick(Lane *lane) {
    lane->peer.final_tick++;
    release_checkpoints(&lane->peer, 1);
}

void peer_reset(Peer *peer) {
    release_checkpoints(peer, peer->checkpoints.count);
    peer->is_active = peer->is_resting = peer->skips_tick = peer->has_sampled = false;
    peer->final_tick = peer->tick_limit = NEVER;
}

void lane_become_peer(Lane *lane) {
    peer_reset(&lane->peer);
    lane->peer.is_active = true;
    lane->peer.final_tick = lane->state.tick;
    lane_save(lane);
}

/* The notes of commands that could not act in the discarded ticks go, since those commands may act
 * when the ticks run again. Notes of keys stay, since a key is taken only once. */
static void go_back(Lane *lane, int64_t tick) {
    lane_restore_state(lane, lane_checkpoint(lane, tick));
    history_forget_after(&lane->history, tick);
    journal_forget_states(&lane->journal, tick);
    tape_cut(lane);
    lane->has_played_tape = lane->has_played_tape && tick >= lane_def(lane)->taped_ticks;
    ARRAY_KEEP_IF(lane->missed, i,
                  lane->missed.items[i].tick < tick ||
                      !command_changes_world(&lane->missed.items[i].command));
    lane_replay_settings(lane);
}

/* In a replay the unsaved variables are restored like any other, since the tape has the values that
 * the recording's own rollbacks left in them. */
void lane_load(Lane *lane, int64_t tick) {
    const Logic *const logic = &lane->scene->logic;
    const bool is_taped = tick < lane_def(lane)->taped_ticks && lane->loop.def.net.sync_test == 0;
    const size_t count = is_taped ? 0 : logic->unsaved.count;
    double *const kept = count > 0 ? memory_duplicate(world_variables(lane->state.world),
                                                      logic->variables.count, sizeof *kept)
                                   : NULL;
    go_back(lane, tick);
    for (size_t i = 0; i < count; i++) {
        world_variables(lane->state.world)[logic->unsaved.items[i]] = kept[logic->unsaved.items[i]];
    }
    free(kept);
}

void lane_repeat_tick(Lane *lane) {
    lane_correct_steps(lane);
    lane_step(lane, lane->loop.dt);
    tape_fill(lane);
    lane->loop.frame.repeated_steps++;
}

/* Whether an `at` line will give this input again when the discarded ticks are run anew. */
static bool comes_again(const Lane *lane, const Input *input) {
    const Scene *const scene = lane->scene;
    bool is_timed_by_game = input->source == FROM_SCENE;
    for (size_t i = 0; i < scene->cues.count && is_timed_by_game; i++) {
        const Cue *const cue = &scene->cues.items[i];
        is_timed_by_game = cue->command.line != input->command.line || cue->when.kind != WHEN_REAL;
    }
    return is_timed_by_game;
}

/* The commands of the lane's own players after that tick wait for the next one again. */
static void take_back_commands(Lane *lane, int64_t tick) {
    const Journal *const journal = &lane->journal;
    ARRAY_KEEP_IF(lane->pushes, i, !comes_again(lane, &lane->pushes.items[i]));
    for (size_t i = journal->inputs.count; i-- > COUNT_BEFORE(journal->inputs, tick + 1);) {
        const Input *const input = &journal->inputs.items[i];
        if (is_players_input(lane, input) && lane_has_player(lane, input->player) &&
            input->command.kind != COMMAND_BUTTON && !comes_again(lane, input)) {
            ARRAY_INSERT(lane->pushes, 0, *input);
        }
    }
}

void lane_stop_being_peer(Lane *lane, int64_t tick) {
    if (tick < lane->state.tick) {
        take_back_commands(lane, tick);
        lane->buttons.timed = (ButtonEdges){0};
        lane->buttons.owes_releases = true;
        go_back(lane, tick);
        lane->shows_tick = lane->was_rewound = true;
        lane->blend = 1;
        lane->jumps++;
    }
    input_branch(lane, SIZE_MAX);
    peer_reset(&lane->peer);
    lane_halt_if_unsound(lane);
}

void peer_free(Peer *peer) {
    peer_reset(peer);
    for (size_t i = 0; i < peer->spare.count; i++) {
        world_destroy(peer->spare.items[i].world);
    }
    FREE_ALL(peer->checkpoints.items, peer->spare.items);
}
