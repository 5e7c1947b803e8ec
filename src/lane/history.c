/* When a snapshot is taken, and when it is dropped. */
#include "ticklab/lane/history.h"

#define HISTORY_LENGTH (60 * SECOND)
#define LONGEST_GAP SECOND
/* The work between two snapshots is moving bodies times ticks. A rewind may have to repeat that
 * much, and more would make its key feel slow. But a snapshot has a cost too, so the work must be
 * at least that of LEAST_TICKS_BETWEEN ticks of all bodies. */
enum { MOST_WORK_BETWEEN = 60000, LEAST_TICKS_BETWEEN = 4 };
/* Snapshots copy sleeping bodies too, so the gap grows by LONGEST_GAP per this many bodies. */
enum { BODIES_PER_GAP = 500 };

static size_t bytes_of(const LaneState *state) {
    return sizeof *state + world_copy_size(state->world);
}

static void release(History *history, const LaneState *snapshot) {
    history->bytes -= bytes_of(snapshot);
    world_destroy(snapshot->world);
}

void history_forget_after(History *history, int64_t tick) {
    const size_t kept = COUNT_BEFORE(history->snapshots, tick + 1);
    while (history->snapshots.count > kept) {
        release(history, &history->snapshots.items[--history->snapshots.count]);
    }
}

void history_clear(History *history) {
    history_forget_after(history, -1);
    free(history->snapshots.items);
    ARRAY_FORGET(history->snapshots);
}

static RealTime age_of(const LaneState *snapshot, const LaneState *state) {
    return span_sub(state->time.elapsed, snapshot->time.elapsed).ns;
}

static bool is_due(const History *history, const LaneState *state) {
    if (history->snapshots.count == 0) {
        return history->budget > 0;
    }
    const LaneState *const last = &history->snapshots.items[history->snapshots.count - 1];
    const int64_t ticks = state->tick - last->tick;
    const int64_t bodies = world_body_count(state->world);
    const int64_t work = ticks * (world_awake_count(state->world) + 1);
    return (work >= MOST_WORK_BETWEEN && work >= LEAST_TICKS_BETWEEN * bodies) ||
           age_of(last, state) >= LONGEST_GAP * (1 + bodies / BODIES_PER_GAP);
}

static bool oldest_must_go(const History *history, const LaneState *state) {
    const size_t count = history->snapshots.count;
    return (count > 0 && history->bytes + bytes_of(state) > history->budget) ||
           (count > 1 && age_of(&history->snapshots.items[1], state) >= HISTORY_LENGTH);
}

void history_keep(History *history, const LaneState *state) {
    if (!is_due(history, state)) {
        return;
    }
    while (oldest_must_go(history, state)) {
        release(history, &history->snapshots.items[0]);
        DROP_FIRST(history->snapshots, 1);
    }
    if (bytes_of(state) <= history->budget) {
        LaneState snapshot = *state;
        snapshot.world = world_copy(state->world);
        history->bytes += bytes_of(state);
        ARRAY_PUSH(history->snapshots, snapshot);
    }
}
