/* Work side by side, reported as if it had been done in turn. Each job has a process of its own, so
 * one that crashes or runs out of memory takes no other with it. A lone job runs in this one. */
#ifndef APP_BATCH_JOBS_H
#define APP_BATCH_JOBS_H

#include "app/report.h"

typedef struct {
    size_t count;
    const char *kind; /* such as "scenes" */
    void *context;
    /* Adds to the report, and to `result` the bytes that `take` needs. */
    void (*work)(void *context, size_t index, Text *result);
    /* In this process and in order, before the job's report is printed. For a job that died there
     * is no `result`, and `cause` says why. */
    void (*take)(void *context, size_t index, const Text *result, const char *cause);
} Jobs;

/* After a signal to end, or once nobody reads the report, it starts no more. */
void jobs_run(const Jobs *jobs, Report *report);

/* A line on standard error that says how far a long run has come, if that is a terminal. */
typedef struct {
    RealTime started, next; /* `next` is END_OF_TIME where nobody would see it */
    int width;
} Progress;

Progress progress_start(bool is_wanted);
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, const char *format, ...) PRINTF_LIKE(2);
/* Before anything else is printed. */
void progress_erase(Progress *progress);

#endif
