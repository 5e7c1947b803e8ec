/* Writes and reads the journal's tape: the frames between two ticks, and the values that rules read
 * from them. */
#include "internal.h"

enum { MOST_ITEMS_BETWEEN_TICKS = 50000 }; /* between two ticks */

bool tape_is_open(const Lane *lane) {
    return lane_ticks_behind(lane) == 0 && lane->state.tick >= lane_def(lane)->taped_ticks;
}

bool tape_is_at_last_tick(const Lane *lane) {
    return lane->state.tick + 1 == lane_def(lane)->taped_ticks;
}

/* The index of the next item that the lane will read. */
static size_t position(const Lane *lane) {
    return COUNT_BEFORE(lane->journal.tape, lane->state.tick) + lane->state.tape_used;
}

bool tape_is_used_up(const Lane *lane) {
    return lane_ticks_behind(lane) == 0 && tape_is_at_last_tick(lane) &&
           position(lane) == lane->journal.tape.count;
}

void tape_fill(Lane *lane) {
    const Journal *const recorded = &lane_def(lane)->recorded;
    const size_t end = COUNT_BEFORE(recorded->tape, lane->state.tick + 1);
    for (size_t i = COUNT_BEFORE(recorded->tape, lane->state.tick) + lane->state.tape_used; i < end;
         i++) {
        ARRAY_PUSH(lane->journal.tape, recorded->tape.items[i]);
    }
}

/* NULL if this tick has no more. */
static const TapeItem *next_item(const Lane *lane) {
    const size_t index = position(lane);
    const bool is_there = index < lane->journal.tape.count &&
                          lane->journal.tape.items[index].tick == lane->state.tick;
    return is_there ? &lane->journal.tape.items[index] : NULL;
}

bool tape_awaits_tick(const Lane *lane) {
    const TapeItem *const item = next_item(lane);
    return (lane_ticks_behind(lane) > 0 || lane->state.tick + 1 < lane_def(lane)->taped_ticks) &&
           (!item || item->kind == TAPE_TICK_VALUE);
}

/* At a timescale of 0, frames go on without a tick that would trim the tape. A lane that will not
 * be saved then gives up its past, so that the tape stays small. */
static void limit_tape(Lane *lane) {
    if (!lane->options.recordable && lane->state.tape_used >= MOST_ITEMS_BETWEEN_TICKS) {
        history_clear(&lane->history);
        lane->journal.tape.count = lane->state.tape_used = 0;
    }
}

void tape_add_frame(Lane *lane, double dt) {
    limit_tape(lane);
    ARRAY_PUSH(lane->journal.tape, (TapeItem){lane->state.tick, TAPE_FRAME, dt});
}

/* Values are left over only if the rules now take another path: a recording has been edited, or a
 * peer has guessed wrong. */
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

double tape_read_or_record(Lane *lane, TapeKind kind, double present) {
    const TapeItem *const item = next_item(lane);
    const size_t index = position(lane);
    if (!item || item->kind != kind) {
        ARRAY_INSERT(lane->journal.tape, index, (TapeItem){lane->state.tick, kind, present});
    }
    lane->state.tape_used++;
    return lane->journal.tape.items[index].value;
}

/* A sync test ignores the taped values, even in a recording of a match. It has to see what its own
 * rollbacks leave in the variables. */
void tape_pass_unsaved(Lane *lane) {
    const Logic *const logic = &lane->scene->logic;
    const NetDef *const net = &lane->loop.def.net;
    for (size_t i = 0; i < logic->unsaved.count && net->mode == NET_ROLLBACK; i++) {
        double *const variable = &world_variables(lane->state.world)[logic->unsaved.items[i]];
        const double taped = tape_read_or_record(lane, TAPE_TICK_VALUE, *variable);
        *variable = net->sync_test > 0 ? *variable : taped;
    }
}

/* limit_tape may have dropped items that a checkpoint has counted. */
void tape_cut(Lane *lane) {
    lane->state.tape_used = position(lane) <= lane->journal.tape.count ? lane->state.tape_used : 0;
    lane->journal.tape.count = position(lane);
    tape_fill(lane);
}

void tape_offer_frame(Lane *lane) {
    const Journal *const recorded = &lane_def(lane)->recorded;
    const size_t next = COUNT_BEFORE(recorded->frames, lane->state.tick) + lane->state.frames_used;
    const FrameRun *const frame =
        next < recorded->frames.count ? &recorded->frames.items[next] : NULL;
    loop_offer_frame(&lane->loop,
                     frame ? (RecordedFrame){true, frame->tick - lane->state.tick, frame->alpha}
                           : (RecordedFrame){0});
}
