/* A line on standard error that says how far a long run has come, if that is a terminal. */
#ifndef APP_BATCH_PROGRESS_H
#define APP_BATCH_PROGRESS_H

#include "ticklab/base/text.h"
#include "ticklab/base/time.h"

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
