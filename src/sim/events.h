/* What a lane has to tell: on the screen's event log, and later on standard error. */
#ifndef SIM_EVENTS_H
#define SIM_EVENTS_H

#include "ticklab/sim/sim.h"

/* The scene's `at` lines that could not act. It empties the lane's list of them. */
void events_note_missed(Sim *sim, Lane *lane);
/* A guest that steps at another rate. */
void events_after_tick(Sim *sim, const Lane *lane);
/* A frame that hit the cap or dropped time, once a second at most; a guest's lines; a halt. */
void events_after_frame(Sim *sim, const Lane *lane);
void events_tell_failures(Sim *sim, const Lane *lane);
/* The overload's total, and the halt. */
void events_finish(Sim *sim, const Lane *lane);

#endif
