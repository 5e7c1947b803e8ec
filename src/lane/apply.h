#ifndef LANE_APPLY_H
#define LANE_APPLY_H

#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

/* Carries out a command to the world. Returns false if a body that it names is not there. */
bool command_apply(const Command *command, World *world);

#endif
