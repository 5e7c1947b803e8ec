/* What a lane needs to be one peer of a match: whose input it takes, how far it may run, and a
 * checkpoint of each tick that may still be rolled back. The lane knows nothing of the network. */
#ifndef TICKLAB_LANE_PEER_H
#define TICKLAB_LANE_PEER_H

#include "ticklab/lane/history.h"

#define NEVER INT64_MAX

/* How the players' input reaches a lane. The journal has each input at the tick that sampled it. */
typedef struct {
    /* Whether players' input is kept apart from the scene's own commands, to be delayed and to act
     * in the order of the players. Otherwise all input acts in the order in which it came. */
    bool is_by_player;
    unsigned remote;             /* bit n is set if player n's input comes from another lane */
    int64_t delays[MAX_PLAYERS]; /* in ticks */
} Players;

static inline int64_t players_longest_delay(const Players *players) {
    int64_t delay = 0;
    for (int player = 0; player < MAX_PLAYERS; player++) {
        delay = int64_max(delay, players->delays[player]);
    }
    return delay;
}

typedef struct {
    bool is_active; /* the lane plays in a match, or runs a sync test */
    /* Up to this tick, the states are final and have been measured. NEVER if it is not active. */
    int64_t final_tick;
    int64_t desync_tick; /* or NEVER */
    int64_t tick_limit;  /* it runs no new tick from this one on; or NEVER */
    bool is_resting;     /* that limit is the end of its run, so waiting there is no stall */
    bool skips_tick;     /* it is ahead of the others, and lets the next tick's time pass unused */
    bool has_sampled;    /* the next tick's input is in the journal, and the tick has to wait */
    ARRAY_OF(LaneState) checkpoints; /* one for each tick from `final_tick` on */
    ARRAY_OF(LaneState) spare;       /* whose worlds the next checkpoints reuse */
} Peer;

#endif
