/* Shares a sudden change in velocity through the joints of a linkage.
 *
 * A tick ends with a correction for how the forces have changed; see force/integrate.c. If a light
 * part kept all of that, a spring on it would be stepped as if it had only that part's mass, and
 * blow up. */
#ifndef PHYSICS_DIRECT_PROJECTION_H
#define PHYSICS_DIRECT_PROJECTION_H

#include "assembly.h"

/* `kicks`, by slot, have been added to the velocities of the bodies that are awake. It works in the
 * memory of `assembly`. */
void project_kicks(World *world, Assembly *assembly, const Spatial *kicks);

#endif
