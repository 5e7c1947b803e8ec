/* Writes a scene's variables and rules. */
#ifndef SCENE_WRITE_LOGIC_H
#define SCENE_WRITE_LOGIC_H

#include "writer.h"

void write_logic(Writer *writer);

#endif
