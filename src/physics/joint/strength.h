/* Links that break. Of those in a linkage that are overloaded in one substep, only the worst does,
 * since that may relieve the others: a chain parts in one place. */
#ifndef PHYSICS_JOINT_STRENGTH_H
#define PHYSICS_JOINT_STRENGTH_H

#include "linkage.h"

/* At the end of a substep. */
void strength_test(World *world, Linkage *linkage);

#endif
