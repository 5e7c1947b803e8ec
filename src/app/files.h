/* Files: reading them, noticing that they change, and replacing them safely. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include <stdio.h>
#include <sys/stat.h>

#include "ticklab/base/time.h"
#include "ticklab/scene/scene.h"

/* A path of "-" is standard input or output. Each call that returns bool reports a failure with the
 * path. */

/* False for NULL. */
bool file_is_dash(const char *path);
/* Release the bytes with text_free. `what` is for the message that the file is too large. */
bool file_read(const char *path, size_t limit, const char *what, Text *bytes,
               Diagnostics *diagnostics);
/* Whether it is a regular file of just these bytes. */
bool file_holds(const char *path, const char *bytes, size_t length);
Source file_source(const char *path, const Text *bytes);

/* A file that is read bit by bit, or if it is a pipe, held whole. All zeros is none. */
typedef struct {
    Source source;
    Text bytes;
} InputFile;

/* `limit` and `what` are for a pipe. Close it either way. */
bool input_open(InputFile *input, const char *path, size_t limit, const char *what,
                Diagnostics *diagnostics);
void input_close(InputFile *input);

/* The first of NAME.EXT, NAME-2.EXT and so on, with `suffix` after it, that does not exist yet. */
Text file_free_path(const char *path, const char *suffix);

/* Whether both paths lead to one regular file, or would once it is made. A "-" means standard
 * output for `output`, and the descriptor `other_dash` for `other`. */
bool file_is_same(const char *output, const char *other, int other_dash);

/* Notices that a file has changed, by looking at its path a few times a second. That also sees an
 * editor that saves by renaming, and works on every system and file system. */

typedef struct {
    const char *path;     /* NULL: nothing is watched */
    uint64_t known, seen; /* fingerprints: of the file that is loaded, and at the last look */
    RealTime next_look;
} Watch;

/* It changes whenever the file does. It is 0 if no regular file is there. */
uint64_t file_fingerprint(const char *path);
/* Takes the file as it is now for known. Only a regular file is watched. */
Watch watch_start(const char *path);
/* True when the file differs and has stood still between two looks, so that it is not caught half
 * written. It stays true until watch_start is called again. */
bool watch_has_changed(Watch *watch, RealTime now);

/* Writing a file so that an old one of that name stays whole until the new one is complete. */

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

typedef enum {
    WRITE_WHOLE,
    WRITE_STREAMED, /* a new or empty file is written in place, so that it can be read meanwhile */
} WriteMode;

bool replacement_begin(Replacement *replacement, const char *path, WriteMode mode,
                       Diagnostics *diagnostics);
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
