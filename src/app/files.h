/* Reading files whole, and replacing them without ever leaving half of one. */
#ifndef APP_FILES_H
#define APP_FILES_H

#include <stdio.h>
#include <sys/stat.h>

#include "ticklab/scene/scene.h"

/* A path of "-" is standard input or output. Each call that returns bool reports a failure with the
 * path. */

enum { NEW_FILE_MODE = 0666 }; /* less the umask */

/* False for NULL. */
bool file_is_dash(const char *path);
/* Release the bytes with text_free. `what` is for the message that the file is too large. */
bool file_read(const char *path, size_t limit, const char *what, Text *bytes,
               Diagnostics *diagnostics);
Source file_source(const char *path, const Text *bytes);
/* Reports errno. Returns false. */
bool file_report_unwritable(const char *path, Diagnostics *diagnostics);

/* Whether both paths lead to one regular file, or would once it is made. `a` and `b` stand for the
 * descriptors `a_dash` and `b_dash` when they are "-". */
bool file_is_same(const char *a, int a_dash, const char *b, int b_dash);

/* A file being written beside the one that it will replace. */
typedef struct {
    FILE *stream;
    const char *path;
    Text target, temporary; /* empty for what is not a regular file, which is written in place */
} Replacement;

bool replacement_begin(Replacement *replacement, const char *path, Diagnostics *diagnostics);
bool replacement_commit(Replacement *replacement, Diagnostics *diagnostics);
/* Tries what replacement_begin would, and leaves nothing behind. */
bool replacement_is_possible(const char *path, Diagnostics *diagnostics);

#endif
