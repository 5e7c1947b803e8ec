/* Snapshots of a lane. Any tick since the oldest is reached by replaying the journal from one. */
#ifndef TICKLAB_LANE_HISTORY_H
#define TICKLAB_LANE_HISTORY_H

#include "ticklab/base/memory.h"
#include "ticklab/base/time.h"
#include "ticklab/physics/world.h"

/* With the journal's Controls, this is all that the next tick's result depends on. */
typedef struct {
    int64_t tick;
    World *world;
    GameTime time;
    Span last_step; /* between prev and curr */
    int64_t pushes;
    size_t tape_used;   /* items, since this tick */
    uint64_t tick_hash; /* once that is above 0, for a recording: the world before those frames */
} LaneState;

/* Set `budget` and zero the rest. With a budget of 0 it keeps nothing. */
typedef struct {
    ARRAY_OF(LaneState) snapshots;
    size_t bytes, budget;
} History;

/* After a new tick: takes a snapshot if one is due, and forgets what is too old. */
void history_keep(History *history, const LaneState *state);
/* With -1, it forgets all. */
void history_forget_after(History *history, int64_t tick);

#endif
