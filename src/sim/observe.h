/* Fills a lane's telemetry. Each call does nothing for a lane that has none. */
#ifndef SIM_OBSERVE_H
#define SIM_OBSERVE_H

#include "ticklab/view/telemetry.h"

typedef struct Telemetry Telemetry;

/* Release it with free(). */
Telemetry *telemetry_create(void);
/* At tick 0. */
void telemetry_start(Lane *lane);
void telemetry_after_tick(Lane *lane);
void telemetry_after_frame(Lane *lane);
void telemetry_after_rewind(Lane *lane);
/* The plot has a new quantity. */
void telemetry_replot(Lane *lane);

#endif
