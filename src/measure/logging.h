/* Feeds a sim's logs. Each call does nothing for a sim that has none. */
#ifndef MEASURE_LOGGING_H
#define MEASURE_LOGGING_H

#include "ticklab/measure/logs.h"

void logs_write_headers(const Sim *sim);
void logs_after_tick(const Lane *lane);
void logs_after_frame(const Lane *lane);
void logs_finish(const Lane *lane);

#endif
