/* How an impact is resolved: alone, or together with others at the same moment. */
#ifndef PHYSICS_IMPACT_INTERNAL_H
#define PHYSICS_IMPACT_INTERNAL_H

#include "physics/direct/assembly.h"
#include "sweep.h"

/* The bodies that an impact moves. */
typedef struct {
    double time; /* of the impact, as in sweep.h */
    int count;
    Slot slots[MOST_RESPONDING];
    Spatial changes[MOST_RESPONDING]; /* in velocity */
} ImpactResponse;

/* bounce.c */

/* Given the response's time, works out the impact at the points whose gap is at most `touch`. It
 * never adds energy, and with a bounce of 1 and no friction it keeps it exactly. */
void bounce_resolve(ImpactResponse *response, const World *world, const Pair *pair,
                    const Moment *moment, double touch, double bounce);

/* cluster.c */

typedef struct {
    Manifold manifold;
    const Pair *pair;
} Touch;

/* The memory that cluster_resolve works in. All zeros is ready for use. */
typedef struct {
    Assembly assembly;
    ARRAY_OF(Touch) touches;
} Cluster;

void cluster_free(Cluster *cluster);
/* As bounce_resolve. `tied` says that one of the bodies meets another at the same moment. Returns
 * false if the impact is to be resolved by bounce_resolve after all. */
bool cluster_resolve(Cluster *cluster, ImpactResponse *response, World *world, const Pair *pair,
                     const Moment *moment, double touch, double bounce, bool tied, double inv_step);

#endif
