/* The loads on a scene's links, as the sandbox needs them. */
#ifndef TICKLAB_SIM_LOADS_H
#define TICKLAB_SIM_LOADS_H

#include "ticklab/lane/lane.h"

/* Notes in each of the scene's links what it has borne in that lane's run. */
void loads_note_run(Scene *scene, const Lane *lane);
/* Runs the first seconds of the lane's scene without any input, and returns the greatest load on
 * the links that are `chosen`, by index. They survive that run with any strength above this. */
LinkLoad loads_of_trial(const Lane *lane, const bool *chosen);

/* Such as "1240 N", to three digits. */
NumberText load_text(double load, bool is_torque);
/* Adds the force or the torque, whichever is nearer to the strength or further past it. */
void load_write_critical(Text *out, LinkLoad load, LinkLoad strength);

/* Whether the engine solves such a link in longer steps, which smooth its force. A short jolt can
 * then be several times the peak that is measured. */
static inline bool load_is_smoothed(const WorldDef *world, LinkKind kind, LinkLoad strength) {
    return !world->measures_links && kind != LINK_SPRING && !strength_has_limit(strength);
}

#endif
