/* A running sim as a scene file. The caller checks the stream for errors. */
#ifndef TICKLAB_SIM_SAVE_H
#define TICKLAB_SIM_SAVE_H

#include <stdio.h>

#include "ticklab/sim/sim.h"

/* A lane's world as it is now, with what is pending. */
void sim_write_world(FILE *out, const Lane *lane, double zoom);
/* The scene as it starts, with the settings that a restart would keep. */
void sim_write_start(FILE *out, const Sim *sim);
/* The run since the last restart, up to each lane's present tick. Returns false if it was too long
 * for one scene file, so that only its beginning was written. */
bool sim_write_recording(FILE *out, const Sim *sim);

#endif
