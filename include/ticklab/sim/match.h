/* A match is the lanes that have the same `net`, each a peer with a session of its own. A lane with
 * a sync test is a match of one. */
#ifndef TICKLAB_SIM_MATCH_H
#define TICKLAB_SIM_MATCH_H

#include "ticklab/lane/difference.h"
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

typedef enum {
    DIVERGENCE_NONE,
    DIVERGENCE_OF_PEERS,
    DIVERGENCE_IN_SYNC_TEST,
    DIVERGENCE_FROM_RECORDING,
} DivergenceKind;

/* The first tick at which two runs that should be the same are not. The first two kinds are called
 * desyncs. */
typedef struct {
    DivergenceKind kind;
    int64_t tick;
    int lanes[2];          /* of the peers that differ */
    Difference difference; /* a recording may give only `what`, or nothing */

    /* A recording has the values of only some ticks, and an older one has only some hashes. */
    int64_t values_tick; /* at which `difference` has its values; NEVER if it has none */
    size_t item;         /* the only one that differs at `tick`, as a Checksum counts; or 0 */
    int64_t last_same;   /* the last tick that is known to be the same, or -1 */
    bool is_certain;     /* it is a desync, or one of the recording's hash checks has failed */

    /* Hints at the cause of a desync of peers. */
    int odd_lane;        /* of three or more, the only one that differs from the rest; or -1 */
    SettingSet settings; /* those that affect the game, and are not the same in the two lanes */
} Divergence;

/* `by_label` names lanes by their labels, and not by their numbers. */
void divergence_write(Text *out, const Scene *scene, const Divergence *divergence, bool by_label);

static inline bool divergence_is_desync(const Divergence *divergence) {
    return divergence->kind == DIVERGENCE_OF_PEERS || divergence->kind == DIVERGENCE_IN_SYNC_TEST;
}

/* All peers of a match have the same desync, and only one of them is to report it. */
static inline bool divergence_is_reported_by(const Divergence *divergence, int lane) {
    return divergence->kind != DIVERGENCE_OF_PEERS || divergence->lanes[0] == lane;
}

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
