/* Writes a scene's variables and rules, and a recording's tapes. */
#ifndef SCENE_WRITE_LOGIC_H
#define SCENE_WRITE_LOGIC_H

#include "writer.h"

void write_logic(Writer *writer);
void write_tapes(Writer *writer);

#endif
