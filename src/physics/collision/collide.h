/* The narrow phase: as a slice starts, finds the manifold of each near pair and gives it a role. */
#ifndef PHYSICS_COLLISION_COLLIDE_H
#define PHYSICS_COLLISION_COLLIDE_H

#include "physics/slice.h"
#include "physics/state.h"

/* After broad_predict: fills the contact solver and the list of watched pairs, and wakes touched
 * islands. */
void collide(World *world, const Slice *slice);

#endif
