/* Files: reading them, noticing that they change, and replacing them safely. A path of "-" is
 * standard input or output. A function that takes `diagnostics` reports a failure there, with the
 * path, and returns false. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include <stdio.h>
#include <sys/stat.h>

#include "ticklab/base/time.h"
#include "ticklab/scene/scene.h"

/* Whether the path is "-". NULL is allowed. */
bool file_is_dash(const char *path);
/* `suffix` is such as ".csv". Letter case does not count. */
bool file_has_suffix(const char *path, const char *suffix);
/* For qsort and bsearch, on an array of paths. */
int file_compare_paths(const void *left, const void *right);
/* Release the bytes with text_free. `what` is for the message that the file is too large. */
bool file_read(const char *path, size_t limit, const char *what, Text *bytes,
               Diagnostics *diagnostics);
/* Whether the path is a regular file that holds exactly these bytes. */
bool file_holds(const char *path, const char *bytes, size_t length);
Source file_source(const char *path, const Text *bytes);

/* A file that may be too large for memory, so it is read in pieces. A pipe cannot be read twice, so
 * it is held in `bytes`. All zeros is no file. */
typedef struct {
    Source source;
    Text bytes;
} InputFile;

/* `limit` and `what` apply only to a pipe. Call input_close even after a failure. */
bool input_open(InputFile *input, const char *path, size_t limit, const char *what,
                Diagnostics *diagnostics);
void input_close(InputFile *input);

/* The first of NAME.EXT, NAME-2.EXT and so on, with `suffix` after it, that does not exist yet. */
Text file_unused_path(const char *path, const char *suffix);

/* Whether both paths lead to one regular file, or would once it is made. A "-" means standard
 * output for `output`, and the descriptor `other_dash` for `other`. */
bool file_is_same(const char *output, const char *other, int other_dash);

/* Notices that a file has changed, by polling its path a few times a second. Polling also sees an
 * editor that saves by renaming, and works on every system and file system. */
typedef struct {
    const char *path;     /* NULL: nothing is watched */
    uint64_t known, seen; /* fingerprints of the loaded version, and from the last poll */
    RealTime next_poll;
} Watch;

/* A hash of the file's inode, size and times, or 0 if no regular file is there. */
uint64_t file_fingerprint(const char *path);
/* Watches for changes from the file's present state. Only a regular file is watched. */
Watch watch_start(const char *path);
/* True when the file has changed and then stayed the same for two polls, so that it is not read
 * half written. It stays true until watch_start is called again. */
bool watch_has_changed(Watch *watch, RealTime now);

/* Added to a file's name for unfinished work that must not take its place. */
#define PARTIAL_SUFFIX ".partial"

/* A new version of a file. It is written to a temporary file and then renamed, so that the old
 * version stays intact until the new one is complete. Devices, pipes and files that the shell has
 * opened for us, as with `>> log`, are written directly. All zeros is no file.
 *
 * `diagnostics` may be NULL in the functions below. */
typedef struct {
    FILE *stream; /* NULL once it is closed */
    const char *path;
    Text target, temporary; /* `path` with links followed; the temporary file, if there is one */
    bool is_new, was_empty; /* there was no old file, or an empty one */
} Replacement;

typedef enum {
    WRITE_WHOLE,
    WRITE_STREAMED, /* a new or empty file is written in place, so that it can be read meanwhile */
} WriteMode;

bool replacement_begin(Replacement *replacement, const char *path, WriteMode mode,
                       Diagnostics *diagnostics);
/* Ends the writing. After a failure, only replacement_discard may follow. */
bool replacement_close(Replacement *replacement, Diagnostics *diagnostics);
/* Whether committing it would overwrite an old file's contents. */
bool replacement_has_old_file(const Replacement *replacement);

/* Commit gives the new file its name, and discard deletes it. Both leave all zeros. */
bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics);
void replacement_discard(Replacement *replacement);

/* These two hand a closed replacement to another process. Packing leaves all zeros, and `arena`
 * keeps the path. */
void replacement_pack(Replacement *replacement, Text *out);
Replacement replacement_unpack(const char **packed, Arena *arena);

/* Begins, writes the bytes and closes. After a failure it is discarded. */
bool replacement_write(Replacement *replacement, const char *path, const Text *bytes,
                       Diagnostics *diagnostics);
/* Whether writing the file again would replace it, and not add to it as with a pipe. */
bool replacement_can_repeat(const char *path);
/* Tests whether the file can be written, and leaves nothing behind. */
bool replacement_is_possible(const char *path, Diagnostics *diagnostics);
/* Reports errno, unless that is a closed pipe. Returns false. */
bool file_report_unwritable(const char *path, Diagnostics *diagnostics);

#endif
