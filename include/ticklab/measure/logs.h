/* The trace, the frame log and the draw log, streamed as CSV or held against a saved one. */
#ifndef TICKLAB_MEASURE_LOGS_H
#define TICKLAB_MEASURE_LOGS_H

#include <stdio.h>

#include "ticklab/lane/lane.h"
#include "ticklab/measure/compare.h"

typedef struct {
    FILE *stream; /* NULL if the rows go to the comparison instead */
    LogLayout layout;
} LogFile;

/* A copy of what a trace shows of a world. */
typedef struct {
    int64_t tick;
    double time;
    ARRAY_OF(Body) bodies;
    ARRAY_OF(double) variables;
} TickState;

/* All zeros has no log. The caller adds the files and the comparison, and owns their streams and
 * that. It checks the streams for errors. */
typedef struct {
    ARRAY_OF(LogFile) files;
    Comparison *comparison; /* may be NULL */

    /* A frame's row waits until it is known whether the frame was presented, and when it is shown.
     */
    LogRow waiting[MAX_LANES];
    bool is_waiting[MAX_LANES];
    /* A trace ends with the last tick as it was before the frame rules that follow it. */
    TickState last_ticks[MAX_LANES];
    Text line; /* the row being written */
    ARRAY_OF(NumberText) variable_texts;
} Logs;

/* Sends the rows of its kind of log to the comparison. Does nothing for NULL. */
void logs_add_comparison(Logs *logs, Comparison *comparison);
void logs_free(Logs *logs);
void logs_write_headers(const Logs *logs);
void logs_after_tick(Logs *logs, const Lane *lane);
void logs_after_frame(Logs *logs, const Lane *lane);
void logs_finish(Logs *logs, const Lane *lane);
/* Each lane's latest frame has gone to a terminal. */
void logs_mark_presented(Logs *logs);

#endif
