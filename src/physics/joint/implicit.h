/* The substep of an assembly. */
#ifndef PHYSICS_JOINT_IMPLICIT_H
#define PHYSICS_JOINT_IMPLICIT_H

#include "assembly.h"

/* Before the soft contacts push: gives the last impulses again, so that they feel the load. */
void implicit_pull(World *world, Assembly *assembly);
/* After they have: finds the velocities with which the bodies move to places that fit. */
void implicit_solve(World *world, Assembly *assembly);

#endif
