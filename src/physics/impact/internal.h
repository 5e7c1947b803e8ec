/* How an impact is resolved: alone, or together with others at the same moment. */
#ifndef PHYSICS_IMPACT_INTERNAL_H
#define PHYSICS_IMPACT_INTERNAL_H

#include "physics/joint/joints.h"
#include "physics/matrix/system.h"
#include "sweep.h"

/* bounce.c */

/* Given the response's time, works out the impact at the points whose gap is at most `touch`. It
 * never adds energy, and with a bounce of 1 and no friction it keeps it exactly. */
void bounce_resolve(ImpactResponse *response, World *world, const Pair *pair, const Moment *moment,
                    double touch, double bounce);

/* cluster.c */

/* The memory that it works in. All zeros is a start. */
typedef struct {
    System system;
    IndexList node_of;
} Cluster;

void cluster_free(Cluster *cluster);
/* As bounce_resolve, for a pair that meets in `moment`. Returns false if the impacts are to be
 * resolved in turn after all. */
bool cluster_resolve(Cluster *cluster, ImpactResponse *response, World *world, int32_t pair,
                     const Moment *moment, double bounce, double inv_step);

#endif
