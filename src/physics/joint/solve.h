/* Finds the impulses that make one linkage fit. */
#ifndef PHYSICS_JOINT_SOLVE_H
#define PHYSICS_JOINT_SOLVE_H

#include "linkage.h"

/* What a solve changes: the velocities, or the places by a substep's worth of each impulse. */
typedef enum { FIT_PLACES, FIT_VELOCITIES } Fit;

/* One sweep over the rows. */
void linkage_sweep(World *world, const Linkage *linkage, Fit fit);
/* Returns false if it did not get there. */
bool linkage_solve(World *world, Linkage *linkage, Fit fit);
/* Moves the bodies, without changing their velocities, so as to shrink each row's excess. */
void linkage_mend(World *world, Linkage *linkage);
/* Takes out of `vel`, which is by slot, whatever the joints do not allow. Returns the work that
 * the impulses for that do on the bodies as they move at `time`. */
double linkage_project(World *world, Linkage *linkage, Spatial *vel, double time);

#endif
