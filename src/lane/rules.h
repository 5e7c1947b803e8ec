/* When a lane's rules run. One that blows up halts the lane. */
#ifndef LANE_RULES_H
#define LANE_RULES_H

#include "ticklab/lane/lane.h"

/* After the tick's commands, and before or after its step. */
void rules_run_tick(Lane *lane, double dt, ButtonSet buttons);
/* One of these two runs a frame's rules: before its ticks, or after them. A replay has its frames
 * from the tape, and takes the next. */
void rules_begin_frame(Lane *lane);
void rules_end_frame(Lane *lane);
/* Runs the frames that are left on the tape before the next tick. */
void rules_catch_up(Lane *lane);

#endif
