/* The trace, the frame log and the draw log, streamed as CSV or held against a saved one. */
#ifndef TICKLAB_MEASURE_LOGS_H
#define TICKLAB_MEASURE_LOGS_H

#include <stdio.h>

#include "ticklab/lane/lane.h"
#include "ticklab/measure/compare.h"

/* The caller fills in the first three members and zeroes the rest. It owns the streams and the
 * comparison, and checks the streams for errors. */
typedef struct Logs {
    FILE *streams[LOG_KIND_COUNT]; /* each may be NULL */
    int64_t every;                 /* the trace has every such tick */
    Comparison *comparison;        /* may be NULL */

    /* A frame's row waits until it is known whether the frame was presented. */
    LogRow waiting[MAX_LANES];
    bool is_waiting[MAX_LANES];
    bool tick_written[MAX_LANES];
    Text line; /* the row being written */
} Logs;

/* Each lane's latest frame has gone to a terminal. */
void logs_mark_presented(Logs *logs);

#endif
