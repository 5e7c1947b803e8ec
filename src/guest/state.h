/* A guest's state, shared by the files that talk to it and that say what went wrong. */
#ifndef GUEST_STATE_H
#define GUEST_STATE_H

#include "child.h"
#include "protocol.h"
#include "ticklab/base/memory.h"
#include "ticklab/guest/guest.h"

enum { MOST_ANSWER_BYTES = 16 << 20, REMARKS_KEPT = 16, CHUNK_BYTES = 16 << 10 };

typedef enum {
    PHASE_ABSENT,
    PHASE_IDLE,   /* every line has been answered */
    PHASE_UNREAD, /* it has not read its first line yet */
    PHASE_ASKED,
    PHASE_FLUSHING, /* it was silent, so its input was closed to see what that brings out */
    PHASE_LEAVING,  /* its output has ended */
    PHASE_BROKEN,
} GuestPhase;

typedef struct {
    RealTime now;
    double scale;
} Question;

struct Guest {
    const char *command;
    Child child;
    GuestPhase phase;
    Text failure;

    Question asked, next;
    bool has_next;
    int64_t frame;   /* of `asked`; 0 for the clock at the start */
    double earned;   /* seconds, since the start */
    RealTime waited; /* in this phase */

    /* The answer so far. */
    Listener output, errors;
    size_t bytes;
    double stepped;
    int64_t updates;
    int surplus_renders;

    ARRAY_OF(double) steps;
    size_t steps_taken;
    double alpha;
    Text remarks[REMARKS_KEPT];
    size_t remark_count, remarks_taken;
};

/* Each breaks the guest, unless it is broken already. */
void fail(Guest *guest, const char *format, ...) PRINTF_LIKE(2);

#endif
