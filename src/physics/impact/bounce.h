/* The impulses of one impact. */
#ifndef PHYSICS_IMPACT_BOUNCE_H
#define PHYSICS_IMPACT_BOUNCE_H

#include "physics/joint/joints.h"
#include "sweep.h"

/* Given the response's time, works out the impact at the points whose gap is at most `touch`. It
 * never adds energy, and with a bounce of 1 and no friction it keeps it exactly. */
void bounce_resolve(ImpactResponse *response, World *world, const Pair *pair, const Moment *moment,
                    double touch, double bounce);

#endif
