/* The trace, the frame log and the draw log. Their rows are written as CSV, or compared with a
 * saved log, as the run goes on. */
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

/* All zeros has no logs. The caller adds the files and the comparison, checks the streams for
 * errors, and closes both. */
typedef struct {
    ARRAY_OF(LogFile) files;
    Comparison *comparison; /* may be NULL */

    /* A frame's row is written one frame late, when it is known whether the frame reached the
     * terminal and when the display showed it. */
    LogRow waiting[MAX_LANES];
    bool is_waiting[MAX_LANES];
    /* A trace ends with the last tick, as it was before any frame rules ran after it. */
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
/* Notes that each lane's latest frame has been sent to a terminal. */
void logs_mark_presented(Logs *logs);

#endif
