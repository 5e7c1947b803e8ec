/* The file of --votes. A run can be repeated, but lost votes cannot be recovered. So the file is
 * written after each verdict, and an older file of that name is kept. */
#ifndef APP_CLASS_VOTES_FILE_H
#define APP_CLASS_VOTES_FILE_H

#include "app/report.h"
#include "ticklab/ui/poll.h"

/* To start, set `path`, which may be NULL, and leave the rest zero. */
typedef struct {
    const char *path;
    size_t closings; /* the poll's count of closed questions, at the last write */
    bool is_ours;    /* the file has been written in this run */
} VotesFile;

/* Writes the file if a verdict has been shown since the last call. Returns false if that failed. */
bool votes_file_update(VotesFile *file, const Poll *poll, Report *report);
/* Writes it for the last time. A pipe is written only now. */
void votes_file_finish(VotesFile *file, const Poll *poll, Report *report);

#endif
