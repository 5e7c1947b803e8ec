/* A file's lines as UTF-8, whatever its encoding and line endings. */
#ifndef TICKLAB_TEXT_LINES_H
#define TICKLAB_TEXT_LINES_H

#include "ticklab/scene/scene.h"

typedef enum {
    LINE_READ,
    LINE_TOO_LONG, /* past SCENE_MAX_LINE_BYTES: it is skipped */
    LINE_BINARY,   /* it holds a zero, which no text does */
    LINE_NONE,     /* the file is over */
} LineStatus;

/* A position in a file, which may be copied to come back to it. */
typedef struct {
    const Source *source;
    size_t offset;
    size_t unit; /* bytes: 1, or 2 for UTF-16 and 4 for UTF-32 */
    bool big_endian;
    uint32_t number; /* of the line last read, from 1 */
} Lines;

Lines lines_start(const Source *source);
/* Replaces `line` with the next one, without its ending. Where a line of bytes is not UTF-8, it is
 * read as Windows-1252. */
LineStatus lines_next(Lines *lines, Text *line);

#endif
