#include "ticklab/scene/scene.h"

#include <stdlib.h>

#include "name_table.h"

void scene_destroy(Scene *scene) {
    if (!scene) {
        return;
    }
    arena_free(&scene->arena);
    names_destroy(scene->names);
    free(scene->bodies.items);
    free(scene->links.items);
    free(scene->emitters.items);
    free(scene->cues.items);
    free(scene->checks.items);
    free(scene->notes.items);
    free(scene->steps.items);
    free(scene);
}

Settings scene_lane_settings(const Scene *scene, int lane) {
    Settings settings = scene->settings;
    if (scene->lanes[lane].frames.count > 0) {
        settings.loop.frames = scene->lanes[lane].frames;
    }
    settings_apply(&settings, &scene->options);
    settings_apply(&settings, &scene->lanes[lane].changes);
    return settings;
}
