/* Runs a workload on Box2D. The scene goes through ticklab's own reader, so both engines start from
 * the same bodies and pay the same for loading them.
 *
 * usage: peer SCENE TICKS */
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/files.h"
#include "ticklab/scene/scene.h"

static void build(const Scene *scene, const WorldDef *world) {
    peer_start(world);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        peer_add_body(&scene->bodies.items[i]);
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        peer_add_link(&scene->links.items[i]);
    }
    for (size_t i = 0; i < scene->cues.count; i++) {
        if (scene->cues.items[i].command.kind == COMMAND_PIN) {
            peer_pin(scene->cues.items[i].command.body.hint);
        }
    }
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: peer SCENE TICKS\n", stderr);
        return 2;
    }
    Text bytes = {0};
    Diagnostics diagnostics = {0};
    Scene *scene = NULL;
    if (file_read(arguments[1], SCENE_MAX_BYTES, "a scene", &bytes, &diagnostics)) {
        const Source source = file_source(arguments[1], &bytes);
        scene = scene_parse(&source, NULL, &diagnostics);
    }
    if (!scene) {
        fputs(text_string(&diagnostics.text), stderr);
        return 2;
    }
    const Settings settings = scene_lane_settings(scene, 0);
    build(scene, &settings.world);
    for (long ticks = strtol(arguments[2], NULL, 10); ticks > 0; ticks--) {
        peer_step(1 / ratio_value(settings.loop.hz));
    }
    return 0;
}
