/* Finds a body by its name: a hash table, chained through the bodies' cold data. */
#ifndef PHYSICS_DIRECTORY_H
#define PHYSICS_DIRECTORY_H

#include "state.h"

/* Enters the newest body. */
void directory_add(World *world);
/* After bodies have changed their slots. */
void directory_rebuild(World *world);

#endif
