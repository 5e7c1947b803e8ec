/* A history holds snapshots of a lane's state. A rewind restores the nearest earlier one and
 * replays the journal from there, so it can reach any tick since the oldest. */
#ifndef TICKLAB_LANE_HISTORY_H
#define TICKLAB_LANE_HISTORY_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/journal.h"

/* The settings that affect the result but are not part of the world. An input changes them at once,
 * and a rewind restores them. */
typedef struct {
    Ratio hz;
    StepMode step;
    FaultSet faults;
    Ratio timescale;  /* it rewinds only in a scene whose rules set it */
    BodyRef selected; /* no name: the first dynamic body */
} RewoundSettings;

/* The next tick's result depends only on this and on the journal. */
typedef struct {
    int64_t tick;
    World *world;
    GameTime time;
    Span last_step; /* the length of the last tick */
    RewoundSettings settings;
    ButtonSet buttons_held;    /* in the last tick */
    ButtonSet buttons_sampled; /* held as it sampled them, which differs under an input delay */
    Vec2 last_gravity;         /* the last that was not zero: the `gravity` key goes back to it */
    int64_t pushes;            /* how many `push` commands have acted */
    double frames_reach;       /* the game time at which the last frame with rules ended */
    double rules_timescale;    /* as a rule last set it, which may be too small for the loop */
    size_t tape_used;          /* how many items of the journal's tape were read since this tick */
    size_t frames_used;        /* the same for the recorded frames of an external loop */
    uint64_t tick_hash; /* from before frame rules changed the world; set if `tape_used` > 0 */
} LaneState;

/* Set `budget`, in bytes, and zero the rest. With a budget of 0 it keeps nothing. */
typedef struct {
    ARRAY_OF(LaneState) snapshots;
    size_t bytes, budget;
} History;

/* After a new tick: takes a snapshot if one is due, and forgets what is too old. */
void history_keep(History *history, const LaneState *state);
void history_forget_after(History *history, int64_t tick);
/* Releases all of its memory. It can still be used afterwards. */
void history_clear(History *history);

#endif
