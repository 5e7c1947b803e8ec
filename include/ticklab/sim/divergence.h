/* A divergence is the first tick at which two runs that should be the same are not. Between the
 * peers of a match, or in a sync test, it is called a desync. */
#ifndef TICKLAB_SIM_DIVERGENCE_H
#define TICKLAB_SIM_DIVERGENCE_H

#include "ticklab/lane/difference.h"
#include "ticklab/lane/lane.h"

typedef enum {
    DIVERGENCE_NONE,
    DIVERGENCE_OF_PEERS,
    DIVERGENCE_IN_SYNC_TEST,
    DIVERGENCE_FROM_RECORDING,
} DivergenceKind;

/* All zeros is none. */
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

/* Finds what differs between the peers `a` and `b` at that tick. `members` has a bit for each lane
 * of their match, and all of those must still have the tick's checkpoint. */
Divergence divergence_of_peers(const Lane *lanes, unsigned members, int a, int b, int64_t tick);
/* `by_label` names lanes by their labels, and not by their numbers. */
void divergence_write(Text *out, const Scene *scene, const Divergence *divergence, bool by_label);

static inline bool divergence_is_desync(const Divergence *divergence) {
    return divergence->kind == DIVERGENCE_OF_PEERS || divergence->kind == DIVERGENCE_IN_SYNC_TEST;
}

/* All peers of a match have the same desync, and only one of them is to report it. */
static inline bool divergence_is_reported_by(const Divergence *divergence, int lane) {
    return divergence->kind != DIVERGENCE_OF_PEERS || divergence->lanes[0] == lane;
}

#endif
