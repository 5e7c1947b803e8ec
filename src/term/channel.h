/* The conversation with the terminal: frames and queries out, events and answers in. Nothing here
 * blocks for longer than it is told to. */
#ifndef TERM_CHANNEL_H
#define TERM_CHANNEL_H

#include "decoder.h"
#include "pacer.h"
#include "ticklab/base/palette.h"

enum { CHANNEL_TOKENS = 1024 };

/* To start, set `fd` and leave the rest zero. To finish, free `out`. */
typedef struct {
    int fd;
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

/* Finds out whether we run inside tmux or screen. Only tmux knows which terminals would answer a
 * query, so this runs `tmux` to ask, if `may_run_tmux` allows it. */
Route multiplexer_route(bool may_run_tmux);

/* Discards all unsent output and unread input, and then sends `greeting` and the first query. */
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
