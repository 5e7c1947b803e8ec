/* Real engines' loops at their defaults. ticklab-engines(7) has the sources, and what is left out.
 */
#ifndef TICKLAB_LOOP_ENGINE_H
#define TICKLAB_LOOP_ENGINE_H

#include "ticklab/loop/def.h"

/* Its own name for each thing; NULL where it has none. */
typedef struct {
    const char *tick, *frame; /* the callbacks */
    const char *cap, *clamp, *interp;
} EngineWords;

typedef struct {
    const char *title;
    const char *summary;
    LoopDef preset; /* only hz, max_steps, interp, step, max_delta and deltas count */
    EngineWords words;
} EngineInfo;

const EngineInfo *engine_info(Engine engine);

#endif
