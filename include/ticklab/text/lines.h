/* A file's lines as UTF-8, from UTF-8, UTF-16 or Windows-1252 with any line endings. */
#ifndef TICKLAB_TEXT_LINES_H
#define TICKLAB_TEXT_LINES_H

#include "ticklab/base/text.h"

enum { MAX_LINE_BYTES = 64 << 10 };

/* A file's bytes. They need no terminator. */
typedef struct {
    const char *name; /* for messages */
    const char *bytes;
    size_t length;
} Source;

typedef enum {
    LINE_READ,
    LINE_TOO_LONG, /* past MAX_LINE_BYTES: it is skipped */
    LINE_BINARY,   /* it holds a zero, which no text does */
    LINE_NONE,     /* the file is over */
} LineStatus;

/* A position in a file, which may be copied to come back to it. */
typedef struct {
    Source source;
    size_t offset;
    uint32_t number; /* of the line last read, from 1 */
} Lines;

/* A file in UTF-16 is converted into `storage`, which the caller releases after the last line. */
Lines lines_start(Source source, Text *storage);
/* Replaces `line` with the next one, without its ending. */
LineStatus lines_next(Lines *lines, Text *line);

#endif
