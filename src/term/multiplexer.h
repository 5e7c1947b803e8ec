/* tmux and screen on this side of the link, which would answer a query themselves. */
#ifndef TERM_MULTIPLEXER_H
#define TERM_MULTIPLEXER_H

#include "pacer.h"

/* What takes a query through. Both are empty if there is no multiplexer. */
typedef struct {
    const char *before, *after;
} Wrapping;

Wrapping multiplexer_wrapping(void);
/* Only tmux itself knows who would answer, so it is asked, if a program `may_start`. */
Route multiplexer_route(bool may_start);

#endif
