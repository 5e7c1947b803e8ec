/* What the joint solver's files call of one another. */
#ifndef PHYSICS_JOINT_INTERNAL_H
#define PHYSICS_JOINT_INTERNAL_H

#include "assembly.h"
#include "linkage.h"

/* method.c */

/* Whether it is made implicit even before a crushing body reaches it. */
bool method_is_watchful(const Linkage *linkage);
/* As a slice starts, before the narrow phase, which goes by the marks on the bodies. */
void method_choose(World *world, Linkage *linkage);
/* As it ends: marks the bodies, if the linkage is to be implicit for a while from now on. */
void method_review(World *world, Linkage *linkage);

/* rattle.c */

/* Aims the row, and sets its goal for the next move. Returns whether it is taut. */
bool rattle_aim(World *world, Row *row);
/* In the order of a substep. A net needs no fit of places. */
void rattle_pull(World *world, Linkage *linkage);
void rattle_fit_places(World *world, Linkage *linkage, double elapsed);
void rattle_fit_velocities(World *world, Linkage *linkage);

/* solve.c */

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

/* implicit.c */

/* Before the soft contacts push: gives the last impulses again, so that they feel the load. */
void implicit_pull(World *world, Assembly *assembly);
/* After they have: finds the velocities with which the bodies move to places that fit. */
void implicit_solve(World *world, Assembly *assembly);

/* strength.c */

/* At the end of a substep. */
void strength_test(World *world, Linkage *linkage);

#endif
