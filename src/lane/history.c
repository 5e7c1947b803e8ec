#include "ticklab/lane/history.h"

#include <stdlib.h>
#include <string.h>

#include "cues.h"
#include "input.h"
#include "measure/checking.h"
#include "step.h"
#include "ticklab/sim/sim.h"

#define HISTORY_LENGTH (60 * SECOND)
#define LONGEST_GAP SECOND
/* Bodies times ticks between snapshots: about what can be replayed before a key feels slow. */
enum { MOST_WORK_BETWEEN = 60000, LEAST_TICKS_BETWEEN = 4 };

typedef struct {
    LaneState state;
    LoopDef loop;
    size_t bytes;
} Snapshot;

struct History {
    ARRAY_OF(Snapshot) snapshots;
    size_t bytes, budget;
};

History *history_create(size_t budget_bytes) {
    History *const history = memory_alloc(1, sizeof *history);
    history->budget = budget_bytes;
    return history;
}

static void forget(History *history, size_t index) {
    Snapshot *const snapshot = &history->snapshots.items[index];
    history->bytes -= snapshot->bytes;
    world_destroy(snapshot->state.world);
    memmove(snapshot, snapshot + 1, (--history->snapshots.count - index) * sizeof *snapshot);
}

static void forget_after(History *history, int64_t tick) {
    while (history->snapshots.count > 0 &&
           history->snapshots.items[history->snapshots.count - 1].state.tick > tick) {
        forget(history, history->snapshots.count - 1);
    }
}

void history_clear(History *history) {
    forget_after(history, -1);
}

void history_destroy(History *history) {
    history_clear(history);
    free(history->snapshots.items);
    free(history);
}

static RealTime age_of(const Snapshot *snapshot, const Lane *lane) {
    return span_sub(lane->state.time.elapsed, snapshot->state.time.elapsed).ns;
}

static bool snapshot_is_due(const Lane *lane) {
    const History *const history = lane->history;
    if (history->budget == 0 || history->snapshots.count == 0) {
        return history->budget > 0;
    }
    const Snapshot *const last = &history->snapshots.items[history->snapshots.count - 1];
    const int64_t ticks = lane->state.tick - last->state.tick;
    const int64_t work = ticks * (world_body_count(lane->state.world) + 1);
    return (work >= MOST_WORK_BETWEEN && ticks >= LEAST_TICKS_BETWEEN) ||
           age_of(last, lane) >= LONGEST_GAP;
}

static void take_snapshot(Lane *lane) {
    History *const history = lane->history;
    Snapshot snapshot = {lane->state, lane->loop.def,
                         sizeof snapshot + world_copy_size(lane->state.world)};
    while (history->snapshots.count > 0 && history->bytes + snapshot.bytes > history->budget) {
        forget(history, 0);
    }
    while (history->snapshots.count > 1 &&
           age_of(&history->snapshots.items[1], lane) >= HISTORY_LENGTH) {
        forget(history, 0);
    }
    if (snapshot.bytes <= history->budget) {
        snapshot.state.world = world_copy(lane->state.world);
        history->bytes += snapshot.bytes;
        ARRAY_PUSH(history->snapshots, snapshot);
    }
}

void history_keep(Lane *lane) {
    const History *const history = lane->history;
    if (snapshot_is_due(lane)) {
        take_snapshot(lane);
    }
    if (!lane->sim->options.recordable) {
        journal_trim(lane->journal, history->snapshots.count > 0
                                        ? history->snapshots.items[0].state.tick
                                        : lane->state.tick);
    }
}

static void restore(Lane *lane, const Snapshot *snapshot) {
    World *const world = world_copy(snapshot->state.world);
    world_destroy(lane->state.world);
    lane->state = snapshot->state;
    lane->state.world = world;
    lane->phase = LANE_RUNNING;
    lane_configure_loop(lane, &(SettingChanges){RULE_SETTINGS, {.loop = snapshot->loop}});
    lane_replay_rules(lane);
}

static bool is_within(const LaneState *state, int64_t last_tick, GameTime last_time) {
    return state->tick <= last_tick && span_compare(state->time.elapsed, last_time.elapsed) <= 0;
}

static bool can_step_within(const Lane *lane, int64_t last_tick, GameTime last_time) {
    if (lane->phase != LANE_RUNNING || lane_ticks_behind(lane) == 0) {
        return false;
    }
    const Span step = stretches_find(&lane->journal->steps, lane->state.tick)->item.length;
    const LaneState next = {.tick = lane->state.tick + 1,
                            .time = {span_add(lane->state.time.elapsed, step)}};
    return is_within(&next, last_tick, last_time);
}

static void seek(Lane *lane, int64_t last_tick, GameTime last_time) {
    const History *const history = lane->history;
    if (history->snapshots.count == 0 || lane->phase == LANE_FINISHED) {
        return;
    }
    const Snapshot *nearest = &history->snapshots.items[history->snapshots.count - 1];
    while (nearest > history->snapshots.items &&
           !is_within(&nearest->state, last_tick, last_time)) {
        nearest--;
    }
    if (!is_within(&lane->state, last_tick, last_time) || nearest->state.tick > lane->state.tick) {
        restore(lane, nearest);
    }
    while (can_step_within(lane, last_tick, last_time)) {
        lane_step(lane, lane->loop.dt);
    }
}

void history_seek(Lane *lane, GameTime target) {
    seek(lane, INT64_MAX, target);
}

bool history_seek_tick(Lane *lane, int64_t tick) {
    const History *const history = lane->history;
    if (tick == lane->state.tick) {
        return true;
    }
    if (history->snapshots.count == 0 || tick < history->snapshots.items[0].state.tick) {
        return false;
    }
    seek(lane, tick, (GameTime){span_from_ns(END_OF_TIME)});
    return lane->state.tick == tick;
}

void history_branch(Lane *lane, size_t keep_below) {
    journal_branch(lane->journal, lane->state.tick, keep_below);
    forget_after(lane->history, lane->state.tick);
    agenda_reopen(&lane->script->cues, lane);
    checks_forget_future(lane);
}
