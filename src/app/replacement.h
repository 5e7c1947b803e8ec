/* Writing a file so that an old one of that name stays whole until the new one is complete. */
#ifndef APP_REPLACEMENT_H
#define APP_REPLACEMENT_H

#include "files.h"

/* Added to a file's name for unfinished work that must not take its place. */
#define PARTIAL_SUFFIX ".partial"

/* A file being written beside the one that it will replace. Devices, pipes and files that this
 * process was given open, as by `>> log`, are written to directly. All zeros is none.
 *
 * Each call that returns bool reports a failure with the path, unless `diagnostics` is NULL. */
typedef struct {
    FILE *stream; /* NULL once it is closed */
    const char *path;
    Text target, temporary; /* empty for what is written in place */
    bool is_new, was_empty; /* there was no file, or one with nothing to lose */
} Replacement;

bool replacement_begin(Replacement *replacement, const char *path, Diagnostics *diagnostics);
/* The same, but a file with nothing to lose is written in place, so that it can be read meanwhile.
 */
bool replacement_begin_stream(Replacement *replacement, const char *path, Diagnostics *diagnostics);
/* Ends the writing. After a failure, only replacement_discard may follow. */
bool replacement_close(Replacement *replacement, Diagnostics *diagnostics);
/* Whether to commit it would lose what a file holds. */
bool replacement_has_old_file(const Replacement *replacement);

/* Each of these ends it, and leaves all zeros. */
bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics);
void replacement_discard(Replacement *replacement);

/* Begins, writes the bytes and closes. After a failure it is discarded. */
bool replacement_write(Replacement *replacement, const char *path, const Text *bytes,
                       Diagnostics *diagnostics);
/* Tries what replacement_begin would, and leaves nothing behind. */
bool replacement_is_possible(const char *path, Diagnostics *diagnostics);
/* Reports errno, unless that is a closed pipe. Returns false. */
bool file_report_unwritable(const char *path, Diagnostics *diagnostics);

#endif
