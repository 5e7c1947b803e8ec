/* The substep of a linkage by RATTLE; see joints.h. For a net, these call nets.c instead. */
#ifndef PHYSICS_JOINT_RATTLE_H
#define PHYSICS_JOINT_RATTLE_H

#include "linkage.h"

/* Aims the row, and sets its goal for the next move. Returns whether it is taut. */
bool rattle_aim(World *world, Row *row);
/* In the order of a substep. A net needs no fit of places. */
void rattle_pull(World *world, Linkage *linkage);
void rattle_fit_places(World *world, Linkage *linkage, double elapsed);
void rattle_fit_velocities(World *world, Linkage *linkage);

#endif
