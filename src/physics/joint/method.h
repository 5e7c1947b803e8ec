/* The choice between RATTLE and backward Euler for a linkage. All of it is in method.c. */
#ifndef PHYSICS_JOINT_METHOD_H
#define PHYSICS_JOINT_METHOD_H

#include "linkage.h"

/* Whether it is made implicit even before a crushing body reaches it. */
bool method_is_watchful(const Linkage *linkage);
/* As a slice starts, before the narrow phase, which goes by the marks on the bodies. */
void method_choose(World *world, Linkage *linkage);
/* As it ends: marks the bodies, if the linkage is to be implicit for a while from now on. */
void method_review(World *world, Linkage *linkage);

#endif
