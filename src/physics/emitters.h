/* Emitters add bodies at a steady rate. */
#ifndef PHYSICS_EMITTERS_H
#define PHYSICS_EMITTERS_H

#include "state.h"

/* Adds the bodies that are due as a tick of `dt` seconds starts. */
void emitters_run(World *world, double dt);

#endif
