/* A lane's life, as the sim drives it. */
#ifndef SIM_RUNNING_H
#define SIM_RUNNING_H

#include "ticklab/sim/sim.h"

/* lane.c */
void lane_init(Lane *lane, Sim *sim, int index);
void lane_free(Lane *lane);
/* Builds the world and makes it tick 0, also for a restart. */
void lane_start(Lane *lane);
void lane_finish(Lane *lane);

/* lane_frame.c */
/* At a tick that is not being replayed: keeps what history needs, then takes the scene's cues. */
void lane_reach_new_tick(Lane *lane);
/* One pass of the lane's loop, for the frame that ends at `end`. */
void lane_run_frame(Lane *lane, RealTime end);
/* Whether it has run as many ticks, or made as many checks, as the run asks for. */
bool lane_has_done_enough(const Lane *lane);

/* sim.c: whether it is a lesson that someone is watching. */
bool sim_holds_on_pause(const Sim *sim);
/* advance.c: asks the caller whether to go on. */
bool sim_keep_going(Sim *sim);

#endif
