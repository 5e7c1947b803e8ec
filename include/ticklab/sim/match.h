/* A match is the lanes that have the same `net`, each a peer with a session of its own. A lane with
 * a sync test is a match of one. */
#ifndef TICKLAB_SIM_MATCH_H
#define TICKLAB_SIM_MATCH_H

#include "ticklab/lane/lane.h"
#include "ticklab/net/session.h"

typedef struct Sim Sim;

typedef struct {
    int64_t confirmed; /* the newest tick that is confirmed; NEVER if all are */
    int64_t predicted; /* how many ticks the lane has run past that */
} Prediction;

/* A lane's place in its match. */
typedef struct {
    Sim *sim;
    Lane *lane;
    unsigned members; /* bit n stands for lane n; 0 if it plays in no match */
    Session session;
    int64_t branches;    /* Lane.branches, when the session started */
    int64_t enough_tick; /* the first at which its own run had been long enough; or NEVER */
    int64_t stop_tick;   /* at which a desync or a blow-up stops the match; or NEVER */
    RealTime last_tick_time;
    Prediction last_prediction; /* when the match was closed */
    int awaited;                /* the lane whose input it last had to wait for */
} Seat;

static inline bool seat_has_member(const Seat *seat, int lane) {
    return seat->members >> lane & 1;
}

static inline Prediction seat_prediction(const Seat *seat) {
    const int64_t confirmed = session_confirmed(&seat->session);
    return !seat->lane->peer.is_active ? seat->last_prediction
           : lane_ticks_behind(seat->lane) > 0
               ? (Prediction){NEVER, 0}
               : (Prediction){confirmed, seat->session.tick - confirmed};
}

/* Whether it has other peers, and so a network. */
static inline bool seat_has_peers(const Seat *seat) {
    return __builtin_popcount(seat->members) > 1;
}

#endif
