/* Runs jobs in parallel, and reports them in order. Each job has its own worker process, so one
 * that crashes or runs out of memory does not end the others. A single job runs in this process. */
#ifndef APP_BATCH_JOBS_H
#define APP_BATCH_JOBS_H

#include "app/report.h"

typedef struct {
    size_t count;
    const char *kind; /* such as "scenes" */
    void *context;
    /* Runs in the worker. It adds to the report, and puts what `take` needs in `result`. */
    void (*work)(void *context, size_t index, Text *result);
    /* Runs in this process, in the order of the jobs, before each job's report is printed. If the
     * worker died, `result` is NULL and `cause` says why. */
    void (*take)(void *context, size_t index, const Text *result, const char *cause);
} Jobs;

/* No more jobs are started after a signal to end, or once standard output has failed. */
void jobs_run(const Jobs *jobs, Report *report);

/* A line on standard error that says how far a long run has come, if that is a terminal. */
typedef struct {
    RealTime started, next; /* `next` is END_OF_TIME if the line is never shown */
    int width;
} Progress;

Progress progress_start(bool is_wanted);
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, const char *format, ...) PRINTF_LIKE(2);
/* Call this before printing anything else. */
void progress_erase(Progress *progress);

#endif
