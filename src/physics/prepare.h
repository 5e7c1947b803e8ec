/* Makes the scratch memory, and keeps it in step with the world. */
#ifndef PHYSICS_PREPARE_H
#define PHYSICS_PREPARE_H

#include "scratch.h"

/* Makes it if there is none, and brings what is stale up to date. */
void scratch_prepare(World *world);
void scratch_destroy(Scratch *scratch);

#endif
