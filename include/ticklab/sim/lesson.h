/* A lesson hides its answer until the lecturer reveals it, one key press at a time: first the
 * verdict, which says which lane is wrong, and then each `reveal` line. */
#ifndef TICKLAB_SIM_LESSON_H
#define TICKLAB_SIM_LESSON_H

#include "ticklab/sim/sim.h"

/* How many more presses would reveal the whole answer. */
int lesson_steps_left(const Sim *sim);
bool lesson_hides_verdict(const Sim *sim, const Lane *lane);
/* Whether the run has reached the first `reveal`, and part of the answer is still hidden. */
bool lesson_awaits_key(const Sim *sim, const Lane *lane);
/* The lane's label, without what would give a hidden verdict away. */
const char *lesson_lane_label(const Sim *sim, const Lane *lane);

#endif
