/* Non-blocking I/O with the terminal. Frames and the pacer's queries go out, and events and the
 * answers to those queries come in. No call waits beyond the deadline that it is given. */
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
    bool can_synchronize;  /* it has answered that it has synchronized output */

    Pacer pacer;
    Text out; /* add to it, then call channel_flush */
    size_t written;

    Decoder decoder;
    Token tokens[CHANNEL_TOKENS]; /* the queue of decoded input, without answers to queries */
    size_t token_count, tokens_taken;
    RealTime read_at;
} Channel;

/* Finds out whether we run inside tmux or screen. Only tmux knows which terminals would answer a
 * query, so this runs `tmux` to ask, if `may_run_tmux` allows it. */
Route multiplexer_route(bool may_run_tmux);

/* Discards all unsent output and unread input, and then sends `greeting` and the first query. */
void channel_restart(Channel *channel, const Text *greeting, Route route);

/* Appends the query, unless it is QUERY_NONE, and writes as much as the device accepts. */
void channel_flush(Channel *channel, Query query);
bool channel_is_flushed(const Channel *channel);

/* Waits until the device is ready, a signal arrives or the deadline passes, and then reads and
 * writes what it can. The descriptor `other`, unless it is negative, also ends the wait once it can
 * be read. Returns false after that, or a signal. */
bool channel_exchange(Channel *channel, RealTime deadline, int other);
bool channel_has_token(const Channel *channel);
bool channel_next_token(Channel *channel, Token *token);

#endif
