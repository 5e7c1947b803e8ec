/* Reads from and writes to the terminal without blocking, and detects tmux and screen. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#include "channel.h"
#include "ticklab/base/vec.h"
#include "ticklab/term/signals.h"

/* Prints two digits: whether our pane has the keyboard, and whether several clients show it. */
#define TMUX_COMMAND                                  \
    "exec tmux display-message -p -t \"$TMUX_PANE\" " \
    "'#{&&:#{pane_active},#{window_active}}#{e|>:#{window_active_clients},1}' </dev/null 2>&1"

static bool is_set(const char *variable) {
    const char *const value = getenv(variable);
    return value && *value;
}

/* TERM alone is not enough. SSH also passes it on from a multiplexer on the user's own computer,
 * and that multiplexer's answers are the ones we want, since they cross the link. */
static bool is_in_tmux(void) {
    const char *const term = getenv("TERM");
    return is_set("TMUX") && (!is_set("STY") || (term && strncmp(term, "tmux", 4) == 0));
}

Route multiplexer_route(bool may_run_tmux) {
    if (!is_in_tmux()) {
        return is_set("STY") ? ROUTE_RELAYED : ROUTE_DIRECT;
    }
    char answer[4] = "00";
    FILE *const tmux =
        may_run_tmux ? popen(TMUX_COMMAND, "r") : NULL; /* NOLINT(cert-env33-c): fixed */
    if (tmux) {
        answer[fread(answer, 1, 2, tmux)] = '\0';
        pclose(tmux);
    }
    return answer[1] == '1' ? ROUTE_SHARED : answer[0] == '0' ? ROUTE_INACTIVE_PANE : ROUTE_RELAYED;
}

/* A multiplexer would answer a query itself, so it is wrapped in a passthrough sequence. */
static void add_query(Text *out, Query query) {
    const char *const passthrough = is_in_tmux() ? "\033Ptmux;\033" : is_set("STY") ? "\033P" : "";
    text_add(out, passthrough);
    text_add(out, query == QUERY_STATUS ? "\033[5n" : "\033[6n");
    text_add(out, *passthrough ? "\033\\" : "");
}

void channel_restart(Channel *channel, const Text *greeting, Route route) {
    channel->decoder = (Decoder){0};
    channel->token_count = channel->tokens_taken = channel->written = 0;
    text_clear(&channel->out);
    text_add(&channel->out, text_string(greeting));
    channel_flush(channel, pacer_start(&channel->pacer, route, clock_now()));
}

static bool is_transient(int error) {
    return error == EAGAIN || error == EINTR;
}

void channel_flush(Channel *channel, Query query) {
    Text *const out = &channel->out;
    if (query != QUERY_NONE) {
        add_query(out, query);
    }
    if (channel_is_flushed(channel)) {
        return;
    }
    const ssize_t count =
        write(channel->fd, out->bytes + channel->written, out->length - channel->written);
    if (count >= 0) {
        channel->written += (size_t)count;
    } else if (!is_transient(errno)) {
        channel->hung_up = true;
    }
    if (channel->written == out->length || channel->hung_up) {
        text_clear(out);
        channel->written = 0;
    }
}

bool channel_is_flushed(const Channel *channel) {
    return channel->out.length == 0;
}

static void accept_token(Channel *channel, const Token *token, RealTime now) {
    if (token->kind == TOKEN_STATUS || token->kind == TOKEN_POSITION) {
        const Query query = token->kind == TOKEN_STATUS ? QUERY_STATUS : QUERY_POSITION;
        pacer_answered(&channel->pacer, query, now);
    } else if (token->kind == TOKEN_DARK || token->kind == TOKEN_LIGHT) {
        channel->background = token->kind == TOKEN_DARK ? BACKGROUND_DARK : BACKGROUND_LIGHT;
    } else if (token->kind == TOKEN_SYNCHRONIZED) {
        channel->can_synchronize = true;
    } else if (token->kind == TOKEN_SIGNAL) {
        kill(0, token->number); /* to the whole foreground job, as the terminal's driver would */
    } else {
        pacer_note_input(&channel->pacer);
        channel->tokens[channel->token_count++] = *token;
    }
}

/* How many bytes we can read without overflowing the queue. Each byte gives at most one token, and
 * an earlier Escape may give one more. */
static size_t room_for_bytes(const Channel *channel) {
    return channel->token_count < CHANNEL_TOKENS ? CHANNEL_TOKENS - channel->token_count - 1 : 0;
}

static void read_input(Channel *channel) {
    uint8_t bytes[CHANNEL_TOKENS];
    const ssize_t count = read(channel->fd, bytes, room_for_bytes(channel));
    if (count <= 0) {
        channel->hung_up = channel->hung_up || count == 0 || !is_transient(errno);
        return;
    }
    ByteRange range = {bytes, bytes + count};
    Token token;
    while (decoder_next(&channel->decoder, &range, channel->read_at, &token)) {
        accept_token(channel, &token, channel->read_at);
    }
}

static RealTime input_deadline(const Channel *channel, RealTime now) {
    return decoder_deadline(&channel->decoder, pacer_expects_answer(&channel->pacer, now));
}

static void expire_input(Channel *channel, RealTime now) {
    Token token;
    if (now >= input_deadline(channel, now) && decoder_expire(&channel->decoder, &token)) {
        accept_token(channel, &token, now);
    }
}

/* Returns false after a signal. It uses pselect because poll counts in whole milliseconds, and on
 * macOS does not work on terminals. */
static bool wait_for_io(const Channel *channel, RealTime length, int other, fd_set *readable) {
    const int wakeup = signals_wakeup_fd();
    const struct timespec timeout = {(time_t)(length / SECOND), (long)(length % SECOND)};
    fd_set writable;
    FD_ZERO(&writable);
    FD_ZERO(readable);
    FD_SET(wakeup, readable);
    if (other >= 0) {
        FD_SET(other, readable);
    }
    if (room_for_bytes(channel) > 0) {
        FD_SET(channel->fd, readable);
    }
    if (!channel_is_flushed(channel)) {
        FD_SET(channel->fd, &writable);
    }
    const int last = int_max(other, int_max(wakeup, channel->fd));
    return pselect(last + 1, readable, &writable, NULL, &timeout, NULL) >= 0 &&
           !FD_ISSET(wakeup, readable);
}

bool channel_exchange(Channel *channel, RealTime deadline, int other) {
    const RealTime now = clock_now();
    const RealTime until = int64_min(input_deadline(channel, now), deadline);
    fd_set readable;
    /* Handle a signal before any I/O, because after a stop another job may own the terminal. */
    if (!wait_for_io(channel, int64_max(0, until - now), other, &readable)) {
        signals_clear_wakeup();
        return false;
    }
    channel->read_at = clock_now();
    if (FD_ISSET(channel->fd, &readable)) {
        read_input(channel);
    } else if (room_for_bytes(channel) > 0) {
        expire_input(channel, channel->read_at);
    }
    channel_flush(channel, QUERY_NONE);
    return other < 0 || !FD_ISSET(other, &readable);
}

bool channel_has_token(const Channel *channel) {
    return channel->token_count > 0;
}

bool channel_next_token(Channel *channel, Token *token) {
    if (!channel_has_token(channel)) {
        return false;
    }
    *token = channel->tokens[channel->tokens_taken++];
    if (channel->tokens_taken == channel->token_count) {
        channel->tokens_taken = channel->token_count = 0;
    }
    return true;
}
