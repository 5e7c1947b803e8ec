/* Restarts, rewinds and undo. They concern all lanes, so they wait until no frame is running. */
#ifndef SIM_MOVES_H
#define SIM_MOVES_H

#include "ticklab/sim/sim.h"

/* Returns false if the action is none of these. */
bool requests_take(Sim *sim, Action action);
/* From an `at` line: an action that is not the sim's goes on to the interface. */
void requests_take_scripted(Sim *sim, Action action);
void requests_serve(Sim *sim);

#endif
