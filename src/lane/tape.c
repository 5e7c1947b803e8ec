#include "tape.h"

static const Tape *recorded(const Lane *lane) {
    return &lane->scene->lanes[lane->index].tape;
}

bool tape_is_open(const Lane *lane) {
    return lane_ticks_behind(lane) == 0 && lane->state.tick >= recorded(lane)->ticks;
}

bool tape_is_at_last_tick(const Lane *lane) {
    return lane->state.tick + 1 == recorded(lane)->ticks;
}

bool tape_is_used_up(const Lane *lane) {
    const Tape *const tape = recorded(lane);
    return lane_ticks_behind(lane) == 0 && tape_is_at_last_tick(lane) &&
           COUNT_BEFORE(*tape, lane->state.tick) + lane->state.tape_used >= tape->count;
}

/* Copies what a recording has for this tick, as far as that has not been done. */
static void follow_recording(Lane *lane, size_t first) {
    const Tape *const tape = recorded(lane);
    const int64_t tick = lane->state.tick;
    const size_t end = COUNT_BEFORE(*tape, tick + 1);
    for (size_t i = COUNT_BEFORE(*tape, tick) + lane->journal.tape.count - first; i < end; i++) {
        ARRAY_PUSH(lane->journal.tape, tape->items[i]);
    }
}

/* NULL if this tick has no more. */
static const TapeItem *next_item(Lane *lane) {
    const size_t first = COUNT_BEFORE(lane->journal.tape, lane->state.tick);
    const size_t index = first + lane->state.tape_used;
    if (index == lane->journal.tape.count) {
        follow_recording(lane, first);
    }
    const bool is_there = index < lane->journal.tape.count &&
                          lane->journal.tape.items[index].tick == lane->state.tick;
    return is_there ? &lane->journal.tape.items[index] : NULL;
}

void tape_add_frame(Lane *lane, double dt) {
    ARRAY_PUSH(lane->journal.tape, (TapeItem){lane->state.tick, TAPE_FRAME, dt});
}

/* Values are left over only where someone has changed a recording's rules. */
bool tape_next_frame(Lane *lane, double *dt) {
    for (const TapeItem *item = NULL; (item = next_item(lane)) && item->kind != TAPE_TICK_VALUE;) {
        lane->state.tape_used++;
        if (item->kind == TAPE_FRAME) {
            *dt = item->value;
            return true;
        }
    }
    return false;
}

double tape_pass(Lane *lane, TapeKind kind, double present) {
    const TapeItem *const item = next_item(lane);
    if (item && item->kind == kind) {
        lane->state.tape_used++;
        return item->value;
    }
    if (!item &&
        COUNT_BEFORE(lane->journal.tape, lane->state.tick + 1) == lane->journal.tape.count) {
        ARRAY_PUSH(lane->journal.tape, (TapeItem){lane->state.tick, kind, present});
        lane->state.tape_used++;
    }
    return present;
}

void tape_cut(Lane *lane) {
    lane->journal.tape.count =
        COUNT_BEFORE(lane->journal.tape, lane->state.tick) + lane->state.tape_used;
}
