/* Decides, as a slice starts, how each pair will be dealt with.
 *
 * The contact solver is what makes stacks stand, but it works from one fixed normal and it never
 * bounces. Impacts are exact, but a pile would need endlessly many. So the solver gets the pairs
 * that rest, slide or close slowly without bounce, and the others are watched for impacts. */
#ifndef PHYSICS_COLLISION_COLLIDE_H
#define PHYSICS_COLLISION_COLLIDE_H

#include "physics/slice.h"
#include "physics/state.h"

/* Fills the contact solver and the list of watched pairs, and wakes the islands that are touched.
 */
void collide(World *world, const Slice *slice);

#endif
