/* One tick of a lane's world: the part that a first run and a replay have in common. */
#ifndef LANE_STEP_H
#define LANE_STEP_H

#include "ticklab/lane/lane.h"

/* Takes the commands queued for this tick and steps, by `dt` unless the journal or the scene
 * prescribes another length. */
void lane_step(Lane *lane, Span dt);
/* Puts the journal's rules for the present tick into force again. */
void lane_replay_rules(Lane *lane);

#endif
