/* Reading files, and telling which file a path leads to. */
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

/* Sets `out` to the first of NAME.EXT, NAME-2.EXT and so on, with `suffix` after it, that is no
 * file yet. */
void file_find_free_path(Text *out, const char *path, const char *suffix);
/* Follows the symbolic links at the path's end, even to a file that is not there. */
void file_add_link_target(Text *out, const char *path);

/* Whether both paths lead to one regular file, or would once it is made. `a` and `b` stand for the
 * descriptors `a_dash` and `b_dash` when they are "-". */
bool file_is_same(const char *a, int a_dash, const char *b, int b_dash);

#endif
