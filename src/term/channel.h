/* The conversation with the terminal: frames and queries out, events and answers in. Nothing here
 * blocks for longer than it is told to. */
#ifndef TERM_CHANNEL_H
#define TERM_CHANNEL_H

#include "decoder.h"
#include "pacer.h"
#include "ticklab/base/palette.h"

/* tmux and screen on this side of the link, which would answer a query themselves. */

/* What takes a query through. Both are empty if there is no multiplexer. */
typedef struct {
    const char *before, *after;
} Wrapping;

/* Only tmux itself knows who would answer, so it is asked, if a program `may_start`. */
Route multiplexer_route(bool may_start);

enum { CHANNEL_TOKENS = 1024 };

typedef struct {
    int fd;
    RealTime (*clock)(void);
    Wrapping wrapping;
    bool hung_up;
    Background background; /* as the terminal has answered */

    Pacer pacer;
    Text out; /* add to it, then call channel_flush */
    size_t written;

    Decoder decoder;
    Token tokens[CHANNEL_TOKENS]; /* all but answers */
    size_t token_count, tokens_taken;
    RealTime read_at;
} Channel;

/* Release with channel_free. */
void channel_init(Channel *channel, int fd, RealTime (*clock)(void));
void channel_free(Channel *channel);
/* Forgets all that is under way, in both directions. */
void channel_restart(Channel *channel, const Text *greeting, Route route);

/* Adds the query, if it is one, and writes what the device will take. */
void channel_flush(Channel *channel, Query query);
bool channel_is_flushed(const Channel *channel);

/* Waits once for the device, a signal or the deadline, then reads and writes what can be. Returns
 * false if it was a signal. */
bool channel_exchange(Channel *channel, RealTime deadline);
bool channel_has_token(const Channel *channel);
bool channel_next_token(Channel *channel, Token *token);

#endif
