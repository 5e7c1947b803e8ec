/* One tick of a lane's world: the part that a first run and a replay have in common. */
#ifndef LANE_STEP_H
#define LANE_STEP_H

#include "ticklab/lane/lane.h"

/* Takes the commands queued for this tick and steps, by `dt` unless the journal or the scene
 * prescribes another length. */
void lane_step(Lane *lane, Span dt);
/* At a tick that is not being replayed: keeps what a rewind and a recording will need. */
void lane_keep_tick(Lane *lane);
/* Puts the controls that the journal has for this tick into force. */
void lane_restore_controls(Lane *lane);

#endif
