/* The lists that only recordings hold: `steps`, `tape` and `answers`. */
#ifndef SCENE_WRITE_RECORDED_H
#define SCENE_WRITE_RECORDED_H

#include "writer.h"

void write_recorded(Writer *writer);

#endif
