/* A scene that reads is written as one that reads too, and is then written the same way again. */
#include <string.h>

#include "../unit/scene_written.h"
#include "fuzz.h"

/* Larger scenes would only slow the search. */
enum { MOST_BODIES = 100, MOST_CUES = 1000 };

static void require_round_trip(const Scene *scene) {
    char *const first = written(scene);
    Diagnostics diagnostics = {0};
    Scene *const again =
        scene_parse(&(Source){"written", first, strlen(first), NULL}, NULL, &diagnostics);
    require(again && diagnostics.warnings == 0, text_string(&diagnostics.text));
    char *const second = written(again);
    require(strcmp(first, second) == 0, "what is written reads back the same");
    free(first);
    free(second);
    scene_destroy(again);
    diagnostics_free(&diagnostics);
}

/* What follows a bar is also given as --lane. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Source source = source_of(data, size);
    const uint8_t *const bar = size > 0 ? memchr(data, '|', size) : NULL;
    char *const lane = bar ? strndup((const char *)bar + 1, size - (size_t)(bar + 1 - data)) : NULL;
    const SceneExtras extras = {
        .lanes = {lane}, .lane_count = lane != NULL, .max_bodies = MOST_BODIES};
    Diagnostics diagnostics = {0};
    Scene *const scene = scene_parse(&source, &extras, &diagnostics);
    require_fair_messages(&diagnostics, scene != NULL);
    if (scene && scene->cues.count <= MOST_CUES) {
        require_round_trip(scene);
    }
    scene_destroy(scene);
    free(lane);
    return 0;
}
