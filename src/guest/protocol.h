/* Splits a guest's output into lines, and parses them. ticklab-yours(7) describes the protocol. */
#ifndef GUEST_PROTOCOL_H
#define GUEST_PROTOCOL_H

#include "ticklab/base/text.h"

/* The rest of a longer line is skipped. */
enum { GUEST_LINE_BYTES = 400 };

typedef enum {
    REPLY_NONE,   /* no whole line yet, or an empty one */
    REPLY_REMARK, /* any other line */
    REPLY_UPDATE,
    REPLY_RENDER,
    REPLY_MALFORMED, /* one of those two words, without one finite number after it */
    REPLY_KEYS,
    REPLY_VALUE,
    REPLY_MALFORMED_VALUE,  /* `value`, without a name and a number after it */
    REPLY_VALUE_NOT_FINITE, /* its number is such as nan or inf */
} ReplyKind;

typedef struct {
    ReplyKind kind;
    double value; /* NaN for `value NAME none` */
    /* These are printable, and last until the reader is next used. */
    const char *text; /* the line; empty for a good `update`, `render` or `value` */
    const char *name; /* of a value */
} Reply;

/* All zeros is at the start of a line. */
typedef struct {
    bool has_only_remarks; /* as on standard error, where no word has a meaning */
    char line[GUEST_LINE_BYTES + 1];
    size_t length;
    bool was_cut;
    Text plain, printable, name;
} ReplyReader;

/* Reads up to the first line ending, or to `end` if there is none, and moves `*bytes` past what it
 * read. */
Reply reply_read(ReplyReader *reader, const char **bytes, const char *end);
void reply_reader_free(ReplyReader *reader);

#endif
