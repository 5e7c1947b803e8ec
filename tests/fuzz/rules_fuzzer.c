/* Any code that compiles must end, leave the state finite, and replay as it ran. */
#include <string.h>

#include "fuzz.h"
#include "ticklab/lane/lane.h"

enum { TICKS = 6, MOST_FRAMES = 60, MOST_WORK = 100000, HISTORY_BYTES = 1 << 20 };

static const char STAGE[] = "loop frames=7ms,23ms\ncircle a pos=5,1\nbox b grid=2x1 pos=6,0.5\n"
                            "hinge m a=b_1 at=6,0.5 motor=0\nemitter e rate=off count=9\n"
                            "var n=1 gap-1=2\nat 1t up\nat 1t hold fire for=3t\n"
                            "rope r a=a b=5,3\ndef f(x, y): return x - y\n";

static uint64_t run_to_the_end(Lane *lane) {
    const Cue *cue = NULL;
    while (lane->phase == LANE_RUNNING && lane->state.tick < TICKS &&
           lane->totals.frames < MOST_FRAMES) {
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
    lane_init(&lane, scene, 0,
              &(LaneOptions){.history_bytes = HISTORY_BYTES, .max_rule_work = MOST_WORK});
    const uint64_t first = run_to_the_end(&lane);
    if (lane.phase == LANE_RUNNING && lane.state.tick == TICKS) {
        lane_seek_tick(&lane, 1);
        lane_seek_tick(&lane, TICKS);
        require(world_hash(lane.state.world) == first, "a replay gives the same bits");
    }
    lane_free(&lane);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const typed = size > 0 ? (const char *)data : "";
    char *const code = strndup(typed, size);
    Text indented = {0};
    for (const char *at = code; *at; at++) {
        text_format(&indented, *at == '\n' || *at == '\r' ? "%c " : "%c", *at);
    }
    /* Every later line is in a block, and so no statement of the scene's. */
    const char *const start = strpbrk(code, "\n\r") ? "\n " : " ";
    Text text = {0};
    text_format(&text, "%seach tick:%s%s\ndef g:%s%s\neach frame: g\n", STAGE, start,
                text_string(&indented), start, text_string(&indented));
    text_free(&indented);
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
