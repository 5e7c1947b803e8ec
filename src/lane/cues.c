#include "cues.h"

#include <stdlib.h>

#include "input.h"
#include "ticklab/sim/sim.h"

/* A key that is not a lane's, such as `restart`, is pressed once and not once for each lane. */
static bool is_for_lane(const Cue *cue, int lane) {
    if (cue->lane != EVERY_LANE) {
        return cue->lane == lane;
    }
    return lane == 0 || cue->command.kind != COMMAND_PRESS ||
           (action_info(cue->command.action)->flags & ACTION_FOR_LANES);
}

static void add_steps(Script *script, const StepList *list) {
    int64_t tick = list->tick;
    /* Where lists overlap, the later one takes over. */
    while (script->steps.count > 0 && script->steps.items[script->steps.count - 1].tick >= tick) {
        script->steps.count--;
    }
    for (size_t i = 0; i < list->lengths.count; i++) {
        const PatternItem item = list->lengths.items[i];
        ARRAY_PUSH(script->steps, (Stretch){tick, item, true});
        if (item.repeat > INT64_MAX - tick) {
            return;
        }
        tick += item.repeat;
    }
}

Script *script_create(const Scene *scene, int lane) {
    Script *const script = memory_alloc(1, sizeof *script);
    for (size_t i = 0; i < scene->cues.count; i++) {
        if (is_for_lane(&scene->cues.items[i], lane)) {
            agenda_add(&script->cues, &scene->cues.items[i].when, i);
        }
    }
    agenda_sort(&script->cues);
    for (size_t i = 0; i < scene->steps.count; i++) {
        if (scene->steps.items[i].lane == EVERY_LANE || scene->steps.items[i].lane == lane) {
            add_steps(script, &scene->steps.items[i]);
        }
    }
    return script;
}

void script_destroy(Script *script) {
    agenda_free(&script->cues);
    free(script->steps.items);
    free(script);
}

void script_after_tick(Lane *lane) {
    for (size_t index = 0; agenda_take_at_tick(&lane->script->cues, lane, &index);) {
        input_take(lane, &lane->sim->scene->cues.items[index].command, FROM_SCENE);
    }
}

void script_after_frame(Lane *lane) {
    for (size_t index = 0; agenda_take_at_frame(&lane->script->cues, lane, &index);) {
        input_take(lane, &lane->sim->scene->cues.items[index].command, FROM_SCENE);
    }
}
