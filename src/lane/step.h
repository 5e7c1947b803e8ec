/* One tick of a lane's world: the part that a first run and a replay have in common. */
#ifndef LANE_STEP_H
#define LANE_STEP_H

#include "ticklab/lane/lane.h"

/* Runs the next tick as the journal has it. A new tick is first entered there, with the length `dt`
 * unless a recording gives another. */
void lane_step(Lane *lane, Span dt);
/* Keeps what a rewind and a recording will need of the present tick, unless that is kept already.
 */
void lane_keep_tick(Lane *lane);

#endif
