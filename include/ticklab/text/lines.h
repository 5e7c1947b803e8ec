/* A file's lines as UTF-8, from UTF-8, UTF-16 or Windows-1252 with any line endings. */
#ifndef TICKLAB_TEXT_LINES_H
#define TICKLAB_TEXT_LINES_H

#include <stdio.h>

#include "ticklab/base/text.h"

enum { MAX_LINE_BYTES = 64 << 10 };

/* A file to read: either its bytes, which need no terminator, or a stream that can seek. */
typedef struct {
    const char *name; /* for messages */
    const char *bytes;
    size_t length;
    FILE *stream;
} Source;

typedef enum {
    LINE_READ,
    LINE_TOO_LONG, /* longer than `longest`. It is skipped, but in a stream perhaps only in part */
    LINE_BINARY,   /* it contains a NUL byte, so the file is not text */
    LINE_LOST,     /* the stream cannot be read any further */
    LINE_NONE,     /* the end of the file */
} LineStatus;

typedef struct {
    size_t offset;
    uint32_t number; /* of the line that ends there, from 1 */
} LinePosition;

typedef struct {
    Source source;
    LinePosition next; /* the caller may restore an earlier value, to read from there again */
    Text window;       /* a part of the stream, or all of a file that was in UTF-16 */
    size_t window_offset;
    const char *ending;        /* of the last line that was read: "\r\n", or else "\n" */
    size_t longest;            /* in bytes: MAX_LINE_BYTES, unless the caller changes it */
    const char *wide_encoding; /* iconv's name for the encoding if it is UTF-16, or NULL */
} Lines;

Lines lines_open(Source source);
void lines_close(Lines *lines);
/* Replaces `line` with the next one, without its ending. */
LineStatus lines_next(Lines *lines, Text *line);

/* The encoding that is assumed for a line that is not valid UTF-8. */
#define NARROW_ENCODING "WINDOWS-1252"

/* Converts UTF-8 to `encoding` and adds it. If the encoding lacks a character, this stops there
 * and returns false. */
bool lines_encode(Text *out, const char *encoding, const Text *utf8);

#endif
