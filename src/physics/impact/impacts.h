/* Event-driven collisions: within a substep, each impact is resolved at its time of impact and in
 * order, so that one can set off the next. */
#ifndef PHYSICS_IMPACT_IMPACTS_H
#define PHYSICS_IMPACT_IMPACTS_H

#include "physics/scratch.h"

typedef struct Impacts Impacts;

Impacts *impacts_create(void);
void impacts_destroy(Impacts *impacts);

/* Resolves the impacts of a substep of `h` seconds. The bodies must already be at its end. */
void impacts_resolve(World *world, double h);
/* As a slice ends: forgets who was off course, and counts down each mover's `recent_impacts`,
 * `cooldown` and `jostled`. */
void impacts_finish(World *world);

#endif
