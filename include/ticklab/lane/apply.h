/* What each command does to a world. */
#ifndef TICKLAB_LANE_APPLY_H
#define TICKLAB_LANE_APPLY_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

/* Returns false if a body that it names is not there. */
bool command_apply(const Command *command, World *world);

#endif
