/* Moves a lane to another tick, by restoring the nearest snapshot and replaying the journal. */
#include "internal.h"

static void restore(Lane *lane, const LaneState *snapshot) {
    lane_restore_state(lane, snapshot);
    lane->phase = LANE_RUNNING;
    lane->was_rewound = true;
    lane_replay_settings(lane);
}

static bool is_within(const LaneState *state, Instant last) {
    return state->tick <= last.tick && span_compare(state->time.elapsed, last.game.elapsed) <= 0;
}

static bool can_step_within(const Lane *lane, Instant last) {
    if (lane->phase != LANE_RUNNING || lane_ticks_behind(lane) == 0) {
        return false;
    }
    const Span step = journal_step_after(&lane->journal, lane->state.tick)->item.length;
    const LaneState next = {.tick = lane->state.tick + 1,
                            .time = {span_add(lane->state.time.elapsed, step)}};
    return is_within(&next, last);
}

/* Drops the user's waiting presses. The scene's presses go into the journal, since their cues
 * will not come again and a replay of this tick needs them. */
static void leave_presses(Lane *lane) {
    for (size_t i = 0; i < lane->pushes.count && lane_ticks_behind(lane) == 0; i++) {
        if (lane->pushes.items[i].source == FROM_SCENE) {
            input_add_sampled(lane, &lane->pushes.items[i]);
        }
    }
    lane->pushes.count = 0;
    buttons_leave_tick(lane);
}

static void seek(Lane *lane, Instant last) {
    const History *const history = &lane->history;
    if (history->snapshots.count == 0 || lane->phase == LANE_FINISHED) {
        return;
    }
    const LaneState *nearest = ARRAY_LAST(history->snapshots);
    while (nearest > history->snapshots.items && !is_within(nearest, last)) {
        nearest--;
    }
    leave_presses(lane);
    lane->rejoins_tape = true;
    lane->jumps++;
    if (!is_within(&lane->state, last) || nearest->tick > lane->state.tick) {
        restore(lane, nearest);
    }
    while (can_step_within(lane, last)) {
        lane_step(lane, lane->loop.dt);
    }
}

void lane_seek(Lane *lane, GameTime target) {
    seek(lane, (Instant){.tick = INT64_MAX, .game = target});
}

bool lane_seek_tick(Lane *lane, int64_t tick) {
    if (tick != lane->state.tick && tick >= lane_oldest_tick(lane)) {
        seek(lane, (Instant){.tick = tick, .game = {span_from_ns(END_OF_TIME)}});
    }
    return lane->state.tick == tick;
}

/* The index of the last input in the journal that its user can take back, or SIZE_MAX. */
static size_t last_change(const Lane *lane) {
    const Journal *const journal = &lane->journal;
    const int64_t newest = lane->state.tick - (lane_ticks_behind(lane) > 0);
    for (size_t i = COUNT_BEFORE(journal->inputs, newest + 1); i-- > 0;) {
        const Input *const input = &journal->inputs.items[i];
        if (input->source == FROM_USER && input_can_be_undone(input) &&
            lane_has_player(lane, input->player)) {
            return i;
        }
    }
    return SIZE_MAX;
}

static size_t last_waiting_change(const Lane *lane) {
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < lane->pushes.count; i++) {
        last = lane->pushes.items[i].source != FROM_SCENE ? i : last;
    }
    return last;
}

int64_t lane_tick_to_undo(const Lane *lane) {
    const size_t last = last_change(lane);
    return lane->buttons.from_user.pressed || last_waiting_change(lane) != SIZE_MAX ? NEVER
           : last != SIZE_MAX ? lane->journal.inputs.items[last].tick
                              : -1;
}

bool lane_undo(Lane *lane) {
    if (lane->buttons.from_user.pressed) {
        lane->buttons.from_user = lane->buttons.for_frame = (ButtonEdges){0};
        return true;
    }
    const size_t waiting = last_waiting_change(lane);
    if (waiting != SIZE_MAX) {
        ARRAY_KEEP_IF(lane->pushes, i, i != waiting);
        return true;
    }
    const size_t last = last_change(lane);
    const bool is_kept =
        last != SIZE_MAX && lane_seek_tick(lane, lane->journal.inputs.items[last].tick);
    if (is_kept) {
        input_branch(lane, last);
    }
    return is_kept;
}

void lane_pause_at_tick(Lane *lane) {
    leave_presses(lane);
    lane->loop.paused = true;
    lane->lag.is_following = false;
    loop_forget_time(&lane->loop);
    lane->blend = 1;
    lane->shows_tick = true;
    lane->jumps++;
}
