/* Going back, and forward again: from the nearest snapshot, by replaying the journal. */
#include <string.h>

#include "input.h"
#include "step.h"

static void restore(Lane *lane, const LaneState *snapshot) {
    World *const world = world_copy(snapshot->world);
    world_destroy(lane->state.world);
    lane->state = *snapshot;
    lane->state.world = world;
    lane->phase = LANE_RUNNING;
    lane->was_rewound = true;
    lane_restore_controls(lane);
}

static bool is_within(const LaneState *state, Instant last) {
    return state->tick <= last.tick && span_compare(state->time.elapsed, last.game.elapsed) <= 0;
}

static bool can_step_within(const Lane *lane, Instant last) {
    if (lane->phase != LANE_RUNNING || lane_ticks_behind(lane) == 0) {
        return false;
    }
    const Span step = stretches_find(&lane->journal.steps, lane->state.tick)->item.length;
    const LaneState next = {.tick = lane->state.tick + 1,
                            .time = {span_add(lane->state.time.elapsed, step)}};
    return is_within(&next, last);
}

/* The user's pushes are given up. The scene's belong to this tick, and their cues will not come
 * again, so they must be there when a replay gets here. */
static void leave_pushes(Lane *lane) {
    for (size_t i = 0; i < lane->pushes.count && lane_ticks_behind(lane) == 0; i++) {
        if (lane->pushes.items[i].source == FROM_SCENE) {
            input_queue(lane, &lane->pushes.items[i].command, FROM_SCENE);
        }
    }
    lane->pushes.count = lane->frame_buttons = 0;
}

static void seek(Lane *lane, Instant last) {
    const History *const history = &lane->history;
    if (history->snapshots.count == 0 || lane->phase == LANE_FINISHED) {
        return;
    }
    const LaneState *nearest = &history->snapshots.items[history->snapshots.count - 1];
    while (nearest > history->snapshots.items && !is_within(nearest, last)) {
        nearest--;
    }
    leave_pushes(lane);
    lane->cuts++;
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

bool lane_undo(Lane *lane) {
    for (size_t i = lane->pushes.count; i-- > 0;) {
        Order *const push = &lane->pushes.items[i];
        if (push->source != FROM_SCENE) {
            memmove(push, push + 1, (--lane->pushes.count - i) * sizeof *push);
            return true;
        }
    }
    const Journal *const journal = &lane->journal;
    const int64_t newest = lane->state.tick - (lane_ticks_behind(lane) > 0);
    for (size_t i = COUNT_BEFORE(journal->entries, newest + 1); i-- > 0;) {
        if (journal->entries.items[i].acts && journal->entries.items[i].source == FROM_USER) {
            const bool is_kept = lane_seek_tick(lane, journal->entries.items[i].tick);
            if (is_kept) {
                input_branch(lane, i);
            }
            return is_kept;
        }
    }
    return false;
}

void lane_settle(Lane *lane) {
    leave_pushes(lane);
    lane->loop.paused = true;
    lane->lag.is_following = false;
    loop_forget_time(&lane->loop);
    lane->blend = 1;
    lane->shows_tick = true;
    lane->cuts++;
}
