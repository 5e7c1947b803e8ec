/* The trace, the frame log and the draw log, streamed as CSV or held against a saved one. */
#ifndef TICKLAB_MEASURE_LOGS_H
#define TICKLAB_MEASURE_LOGS_H

#include <stdio.h>

#include "ticklab/lane/lane.h"
#include "ticklab/measure/compare.h"

/* The caller fills in the first three members and zeroes the rest. It owns the streams and the
 * comparison, releases `line`, and checks the streams for errors. */
typedef struct {
    FILE *streams[LOG_KIND_COUNT]; /* each may be NULL */
    int64_t every;                 /* the trace has every such tick */
    Comparison *comparison;        /* may be NULL */

    /* A frame's row waits until it is known whether the frame was presented, and when it is shown.
     */
    LogRow waiting[MAX_LANES];
    bool is_waiting[MAX_LANES];
    bool tick_written[MAX_LANES];
    Text line; /* the row being written */
} Logs;

void logs_write_headers(const Logs *logs, const Scene *scene);
void logs_after_tick(Logs *logs, const Lane *lane);
void logs_after_frame(Logs *logs, const Lane *lane);
void logs_finish(Logs *logs, const Lane *lane);
/* Each lane's latest frame has gone to a terminal. */
void logs_mark_presented(Logs *logs);

#endif
