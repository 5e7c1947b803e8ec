/* Feeds a lane's logs, checks, readouts and events. */
#ifndef SIM_MEASURING_H
#define SIM_MEASURING_H

#include "ticklab/sim/sim.h"

/* At tick 0. */
void measure_start(Sim *sim, const Lane *lane);
/* Advances the lane, and measures the tick or the frame that comes of it. */
SimNews measure_advance(Sim *sim, Lane *lane);
/* Brings a frame that is running to its picture at once. */
void measure_end_frame(Sim *sim, Lane *lane);
/* After a rewind or an undo. */
void measure_move(Sim *sim, const Lane *lane);
void measure_finish(Sim *sim, Lane *lane);

#endif
