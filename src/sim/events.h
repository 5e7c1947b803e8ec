/* What a lane has to tell: on the screen's event log, and later on standard error. */
#ifndef SIM_EVENTS_H
#define SIM_EVENTS_H

#include "ticklab/sim/sim.h"

/* After a frame that hit the cap or dropped time. Says so once a second at most. */
void events_report_overload(Lane *lane);
void events_report_halt(const Lane *lane);
/* At the end of the run: the overload's total, and the halt. */
void events_report_end(const Lane *lane);

#endif
