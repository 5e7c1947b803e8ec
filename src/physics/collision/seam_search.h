/* Finds the seams of seams.h. */
#ifndef PHYSICS_COLLISION_SEAM_SEARCH_H
#define PHYSICS_COLLISION_SEAM_SEARCH_H

#include "physics/state.h"

/* Among all static bodies and the walls. The broad phase must have seen those bodies. */
void seams_find(World *world);

#endif
