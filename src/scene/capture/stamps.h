/* A capture that gives the time at which each frame came, and not its length. */
#ifndef SCENE_CAPTURE_STAMPS_H
#define SCENE_CAPTURE_STAMPS_H

#include "ticklab/scene/scene.h"

typedef enum { STAMPS_NONE, STAMPS_READ, STAMPS_BAD } StampsFound;

/* For a file without a column of lengths. It reports nothing unless the file is of this kind. */
StampsFound stamps_parse(const Source *source, Arena *arena, Pattern *frames,
                         Diagnostics *diagnostics);

#endif
