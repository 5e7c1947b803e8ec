/* Event-driven collisions: within a substep, each impact is resolved at its time of impact and in
 * order, so that one can set off the next. */
#ifndef PHYSICS_IMPACT_IMPACTS_H
#define PHYSICS_IMPACT_IMPACTS_H

#include "physics/scratch.h"

typedef struct Impacts Impacts;

Impacts *impacts_create(void);
void impacts_destroy(Impacts *impacts);

/* As a slice ends: counts down cooldowns and recent impacts, and forgets who was off course. */
void impacts_finish(World *world);
/* For a substep of `h` seconds, to whose end the bodies have been moved. */
void impacts_resolve(World *world, double h);

#endif
