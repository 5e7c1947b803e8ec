/* Which parts of a lesson's answer are still hidden. */
#include "ticklab/sim/lesson.h"

#include <string.h>

/* "wrong: bug=no-snap" becomes "no-snap", and "right" nothing. "right wheel" stays. */
static const char *without_verdict(const char *label) {
    const char *rest = text_after_prefix(text_after_prefix(label, "right"), "wrong");
    rest = *rest == ':' || *rest == '\0' ? rest + strspn(rest, ": ") : label;
    return text_after_prefix(rest, "bug=");
}

static const Note *first_reveal(const Scene *scene) {
    for (size_t i = 0; i < scene->notes.count && scene->lesson.number > 0; i++) {
        if (scene->notes.items[i].is_reveal) {
            return &scene->notes.items[i];
        }
    }
    return NULL;
}

static bool has_verdict(const Scene *scene) {
    bool found = false;
    for (int i = 0; i < scene->lane_count; i++) {
        found = found || without_verdict(scene->lanes[i].label) != scene->lanes[i].label;
    }
    for (int i = 0; i < scene->readout_count; i++) {
        found = found || (scene->readouts[i].has_truth && !scene->readouts[i].is_reference);
    }
    return found && first_reveal(scene);
}

static int step_count(const Scene *scene) {
    int count = has_verdict(scene);
    for (size_t i = 0; i < scene->notes.count && scene->lesson.number > 0; i++) {
        count += scene->notes.items[i].is_reveal;
    }
    return count;
}

int lesson_steps_left(const Sim *sim) {
    return sim_has_lecturer(sim) ? step_count(sim->scene) - sim->playback.steps_revealed : 0;
}

/* Without a lecturer, the verdict is hidden only until the first frame. */
bool lesson_hides_verdict(const Sim *sim, const Lane *lane) {
    const bool is_untold =
        sim_has_lecturer(sim) ? sim->playback.steps_revealed == 0 : !sim_has_drawn(sim, lane);
    return is_untold && has_verdict(lane->scene);
}

bool lesson_awaits_key(const Sim *sim, const Lane *lane) {
    return lesson_steps_left(sim) > 0 && sim_has_drawn(sim, lane) &&
           (sim->playback.steps_revealed > 0 ||
            lane_has_reached(lane, first_reveal(lane->scene)->when));
}

const char *lesson_lane_label(const Sim *sim, const Lane *lane) {
    return lesson_hides_verdict(sim, lane) ? without_verdict(lane->label) : lane->label;
}
