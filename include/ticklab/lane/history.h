/* Snapshots of a lane. Any tick since the oldest is reached by replaying the journal from one. */
#ifndef TICKLAB_LANE_HISTORY_H
#define TICKLAB_LANE_HISTORY_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/journal.h"

/* The settings that shape the result but are not part of the world. An input changes them at once,
 * and a rewind takes the change back. */
typedef struct {
    Ratio hz;
    StepMode step;
    FaultSet faults;
    BodyRef selected; /* no name: the first dynamic body */
} Controls;

/* This and the journal are all that the next tick's result depends on. */
typedef struct {
    int64_t tick;
    World *world;
    GameTime time;
    Span last_step; /* between prev and curr */
    Controls controls;
    Vec2 last_gravity; /* the last that was not zero: the `gravity` key goes back to it */
    int64_t pushes;
    size_t tape_used;   /* items of the tape, since this tick */
    size_t frames_used; /* recorded frames of an external loop, since this tick */
    uint64_t tick_hash; /* of the world before this tick's frames, once `tape_used` is above 0 */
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
