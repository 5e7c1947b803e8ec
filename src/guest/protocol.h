/* What a program that is someone's loop writes: `update DT` and `render ALPHA`, among any other
 * lines. ticklab-yours(7) has the protocol. */
#ifndef GUEST_PROTOCOL_H
#define GUEST_PROTOCOL_H

#include "ticklab/base/text.h"

/* The rest of a longer line is skipped. */
enum { GUEST_LINE_BYTES = 400 };

typedef enum {
    SAID_NOTHING, /* no whole line yet, or an empty one */
    SAID_REMARK,
    SAID_UPDATE,
    SAID_RENDER,
    SAID_NONSENSE, /* one of those two words, without one finite number after it */
} SayingKind;

typedef struct {
    SayingKind kind;
    double value;
    const char *text; /* the line, made printable. It lasts until the listener is next used */
} Saying;

/* All zeros is at the start of a line. */
typedef struct {
    char line[GUEST_LINE_BYTES + 1];
    size_t length;
    bool was_cut;
    Text plain, printable;
} Listener;

/* Moves `*bytes` on to `end`, or past the first line end before that. */
Saying listener_take(Listener *listener, const char **bytes, const char *end);
void listener_free(Listener *listener);

#endif
