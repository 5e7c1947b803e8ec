/* A real game's frame times: a list of lengths or of time stamps, or a profiler's CSV. */
#ifndef TICKLAB_SCENE_CAPTURE_H
#define TICKLAB_SCENE_CAPTURE_H

#include "ticklab/scene/scene.h"

/* `chain` picks among several swap chains by address, application or process id; with NULL, the
 * one with the most rows is taken and named in `diagnostics`. The items go into `arena`. Reports
 * and returns false if the file is bad. */
bool capture_parse(const Source *source, const char *chain, Arena *arena, Pattern *frames,
                   Diagnostics *diagnostics);

#endif
