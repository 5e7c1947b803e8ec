/* A running sim as a scene file. The caller checks the stream for errors. Each call returns false
 * if the run was too long for one scene file, so that only its beginning was written. The sim
 * changes only if it has a match, whose packets are delivered first. */
#ifndef TICKLAB_SIM_SAVE_H
#define TICKLAB_SIM_SAVE_H

#include <stdio.h>

#include "ticklab/sim/sim.h"

/* The run since the last restart, up to each lane's present tick. */
bool sim_write_recording(FILE *out, Sim *sim);
/* A recording that opens paused at the present tick, and goes on from there as this run would. */
bool sim_write_moment(FILE *out, Sim *sim, double zoom);

#endif
