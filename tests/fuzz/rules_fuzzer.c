/* A rule that compiles runs in both callbacks, leaves the state finite, and replays as it ran. */
#include <string.h>

#include "fuzz.h"
#include "ticklab/lane/lane.h"

enum { TICKS = 6, HISTORY_BYTES = 1 << 20 };

static const char STAGE[] = "loop frames=7ms,23ms\ncircle a pos=5,1\nbox b grid=2x1 pos=6,0.5\n"
                            "hinge m a=b_1 at=6,0.5 motor=0\nemitter e rate=off count=9\n"
                            "var n=1 gap-1=2\nat 1t up\n";

static uint64_t run_to_the_end(Lane *lane) {
    const Cue *cue = NULL;
    while (lane->phase == LANE_RUNNING && lane->state.tick < TICKS) {
        if (lane_advance(lane, &cue) == LANE_WAITS) {
            lane_begin_frame(lane, lane->machine.next_end);
        }
    }
    const double *const variables = world_variables(lane->state.world);
    require(isfinite(variables[0]) && isfinite(variables[1]), "variables stay finite");
    return world_hash(lane->state.world);
}

static void require_replay(const Scene *scene) {
    Lane lane;
    lane_init(&lane, scene, 0, &(LaneOptions){.history_bytes = HISTORY_BYTES});
    const uint64_t first = run_to_the_end(&lane);
    if (lane.phase == LANE_RUNNING) {
        lane_seek_tick(&lane, 1);
        lane_seek_tick(&lane, TICKS);
        require(world_hash(lane.state.world) == first, "a replay gives the same bits");
    }
    lane_free(&lane);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const typed = size > 0 ? (const char *)data : "";
    char *const code = strndup(typed, size);
    code[strcspn(code, "\n\r")] = '\0';
    Text text = {0};
    text_format(&text, "%seach tick: %s\neach frame: %s\n", STAGE, code, code);
    Diagnostics diagnostics = {0};
    Scene *const scene =
        scene_parse(&(Source){"fuzzed", text.bytes, text.length, NULL}, NULL, &diagnostics);
    require_fair_messages(&diagnostics, scene != NULL);
    if (scene) {
        require_replay(scene);
    }
    scene_destroy(scene);
    text_free(&text);
    free(code);
    return 0;
}
