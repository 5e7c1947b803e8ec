/* Work side by side, reported as if it had been done in turn. Each job has a process of its own, so
 * one that crashes or runs out of memory takes no other with it. A lone job runs in this one. */
#ifndef APP_BATCH_JOBS_H
#define APP_BATCH_JOBS_H

#include "app/report.h"
#include "ticklab/grade/grade.h"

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

#endif
