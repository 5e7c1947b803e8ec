/* Impacts that strike one body at one moment, as when it lands squarely on two supports.
 *
 * One after the other, the first would turn the body and, with friction, send it sideways. So they
 * are solved as one system, together with whatever those bodies are pressed against. */
#ifndef PHYSICS_IMPACT_CLUSTER_H
#define PHYSICS_IMPACT_CLUSTER_H

#include "bounce.h"
#include "physics/matrix/system.h"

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
