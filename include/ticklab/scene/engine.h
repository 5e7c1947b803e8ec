/* Real engines at their defaults, as settings. ticklab-engines(7) has the evidence. */
#ifndef TICKLAB_SCENE_ENGINE_H
#define TICKLAB_SCENE_ENGINE_H

#include "ticklab/scene/settings.h"

/* What the engine itself calls each of these; NULL where it has no such thing. */
typedef struct {
    const char *tick, *frame; /* the callbacks */
    const char *cap, *clamp, *interp;
} EngineWords;

typedef struct {
    const char *title;
    const char *summary;
    Settings preset; /* only PRESET_SETTINGS count */
    EngineWords words;
} EngineInfo;

const EngineInfo *engine_info(Engine engine);

#endif
