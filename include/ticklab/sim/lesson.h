/* What a lesson keeps back until the lecturer asks: which lane is wrong, and then each `reveal`. */
#ifndef TICKLAB_SIM_LESSON_H
#define TICKLAB_SIM_LESSON_H

#include "ticklab/sim/sim.h"

/* How many more presses would tell it all. The first gives the verdict, if the scene has one. */
int lesson_steps_left(const Sim *sim);
bool lesson_hides_verdict(const Sim *sim, const Lane *lane);
/* Whether the evidence is in, and a step is still untold. */
bool lesson_awaits_key(const Sim *sim, const Lane *lane);
/* The lane's label, without what would give a hidden verdict away. */
const char *lesson_lane_label(const Sim *sim, const Lane *lane);

#endif
