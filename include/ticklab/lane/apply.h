/* What each command does to a world. */
#ifndef TICKLAB_LANE_APPLY_H
#define TICKLAB_LANE_APPLY_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

/* Returns false if it could not act: its body is not there, or is of a type that it cannot move. */
bool command_apply(const Command *command, World *world);

#endif
