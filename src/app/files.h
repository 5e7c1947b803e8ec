/* Reading files whole, and replacing them without ever leaving half of one. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include <stdio.h>
#include <sys/stat.h>

#include "ticklab/scene/scene.h"

/* A path of "-" is standard input or output. Each call that returns bool reports a failure with the
 * path. */

/* False for NULL. */
bool file_is_dash(const char *path);
/* Release the bytes with text_free. `what` is for the message that the file is too large. */
bool file_read(const char *path, size_t limit, const char *what, Text *bytes,
               Diagnostics *diagnostics);
Source file_source(const char *path, const Text *bytes);

/* A file that is read bit by bit, or if it is a pipe, held whole. All zeros is none. */
typedef struct {
    Source source;
    Text bytes;
} Input;

/* `limit` and `what` are for a pipe. Close it either way. */
bool input_open(Input *input, const char *path, size_t limit, const char *what,
                Diagnostics *diagnostics);
void input_close(Input *input);

/* Reports errno, unless that is a closed pipe or `diagnostics` is NULL. Returns false. */
bool file_report_unwritable(const char *path, Diagnostics *diagnostics);

/* Whether both paths lead to one regular file, or would once it is made. `a` and `b` stand for the
 * descriptors `a_dash` and `b_dash` when they are "-". */
bool file_is_same(const char *a, int a_dash, const char *b, int b_dash);

/* A file being written beside the one that it will replace. */
typedef struct {
    FILE *stream;
    const char *path;
    Text target, temporary; /* empty for what is written in place */
    bool is_new, was_empty; /* of what is written in place, so that this can be undone */
} Replacement;

bool replacement_begin(Replacement *replacement, const char *path, Diagnostics *diagnostics);
/* The same, but a file with nothing to lose is written in place, so that it can be read meanwhile.
 * So is one whose folder takes no new file. */
bool replacement_begin_stream(Replacement *replacement, const char *path, Diagnostics *diagnostics);
/* Each of these ends it, and leaves all zeros. */
bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics);
void replacement_discard(Replacement *replacement);
/* All of that at once. It releases the bytes. */
bool file_replace(const char *path, Text *bytes, Diagnostics *diagnostics);
/* Tries what replacement_begin would, and leaves nothing behind. */
bool replacement_is_possible(const char *path, Diagnostics *diagnostics);

#endif
