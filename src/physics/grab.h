/* The soft link by which a user holds a body. */
#ifndef PHYSICS_GRAB_H
#define PHYSICS_GRAB_H

#include "state.h"

/* Adds one substep of the link's pull to the held body's velocity, if a body is held. */
void grab_pull(World *world, double h);
/* Whether a body is held in the region that is being stepped. */
bool grab_is_in_region(const World *world);

#endif
