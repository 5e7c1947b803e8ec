/* Opens, suspends and restores the terminal. It joins the device (tty.c), the curses output
 * (renderer.c) and the non-blocking I/O (channel.c). */
#include "ticklab/term/terminal.h"

#include "channel.h"
#include "renderer.h"
#include "ticklab/base/vec.h"
#include "ticklab/term/signals.h"
#include "tty.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

/* How long we wait at exit for the terminal's last answers. After a signal, the program must have
 * ended within 2 s. */
#define EXIT_WAIT (3 * SECOND)
#define EXIT_WAIT_AFTER_SIGNAL (1200 * MILLISECOND)
#define EXIT_POLL_INTERVAL (20 * MILLISECOND)

/* The app may ask for events after every tick. We read from the device at most this often. */
#define READ_INTERVAL MILLISECOND

/* The kitty keyboard protocol. Flags 1 and 2 ask for releases. The other three make every key a
 * sequence that has its text, since kitty 0.26 would otherwise type Enter again as it comes up. A
 * key that is down as the focus leaves is never released, so mode 1004 reports that. */
#define RELEASES_ON "\033[>3u\033[=28;2u\033[?1004h"
#define RELEASES_OFF "\033[?1004l\033[<u"
enum { FLAG_RELEASES = 2 };

enum { LARGEST_SIDE = 2000, EXIT_BYTES = 256, CRASH_QUIET_MS = 100 };

struct Terminal {
    TerminalOptions options;
    Tty tty;
    Renderer *renderer;
    Channel channel;
    TtySize size;
    bool resumed, resized, all_released; /* events that have not been delivered yet */
    bool has_releases;                   /* it has said that it can report them */
    volatile sig_atomic_t releases_on;
    Text leave_with_releases; /* RELEASES_OFF, and then the renderer's `leave` */
    bool end_given;
    volatile sig_atomic_t round_trip_ms; /* a copy that `rescue` can read safely */
};

bool terminal_color_is_unwanted(void) {
    const char *const no_color = getenv("NO_COLOR");
    return no_color && *no_color;
}

static bool is_ending(const Terminal *terminal) {
    return signals_ending() != 0 || terminal->channel.hung_up;
}

static int limited_side(int side, int limit) {
    return int_min(side, limit > 0 ? int_min(limit, LARGEST_SIDE) : LARGEST_SIDE);
}

static void reset_screen(Terminal *terminal) {
    const TtySize whole = tty_size(&terminal->tty);
    const TtySize used = {limited_side(whole.cols, terminal->options.max_cols),
                          limited_side(whole.rows, terminal->options.max_rows)};
    renderer_resize(terminal->renderer, used.cols, used.rows, used.cols < whole.cols);
    terminal->size = used;
    terminal->resized = true;
}

/* The terminal answers the query once it has switched. A key that it sent before then may get no
 * release. */
void terminal_want_releases(Terminal *terminal, bool wanted) {
    const bool on = wanted && terminal->has_releases && terminal->tty.taken;
    if (on != (bool)terminal->releases_on) {
        terminal->releases_on = on;
        terminal->all_released |= !on;
        text_add(&terminal->channel.out, on ? RELEASES_ON QUERY_KEYBOARD : RELEASES_OFF);
        channel_flush(&terminal->channel, QUERY_NONE);
    }
}

/* Some terminals have the protocol's first flag alone. */
static void take_keyboard_flags(Terminal *terminal, int flags) {
    terminal->all_released |= terminal->releases_on;
    terminal->has_releases = !terminal->releases_on || flags == 0 || flags & FLAG_RELEASES;
}

/* Waits until we are the foreground job, and then sets the terminal up for drawing. */
static void take_over(Terminal *terminal) {
    while (!is_ending(terminal) && tty_in_background(&terminal->tty)) {
        if (!signals_stop(SIGTTOU, true)) {
            terminal->channel.hung_up = true; /* No shell is left to put us in the foreground. */
        }
    }
    if (!is_ending(terminal)) {
        tty_take(&terminal->tty);
        const RendererTraits *const traits = renderer_traits(terminal->renderer);
        channel_restart(&terminal->channel, &traits->enter,
                        traits->ansi ? multiplexer_route(!terminal->options.kiosk) : ROUTE_NONE);
        /* After a SIGSTOP they are still on. The answer to the greeting brings them back. */
        terminal->has_releases = false;
        terminal_want_releases(terminal, false);
    }
    reset_screen(terminal);
}

/* Answers that are not read here would be typed into the user's shell. */
static void await_last_answers(Terminal *terminal) {
    Channel *const channel = &terminal->channel;
    const RealTime start = clock_now();
    RealTime now = start;
    channel_flush(channel, pacer_finish(&channel->pacer, now));
    while (!channel->hung_up &&
           now < start + (signals_ending() ? EXIT_WAIT_AFTER_SIGNAL : EXIT_WAIT) &&
           (!channel_is_flushed(channel) || pacer_expects_answer(&channel->pacer, now))) {
        Token ignored;
        while (channel_next_token(channel, &ignored)) {
        }
        if (channel_is_flushed(channel) && pacer_gets_answers(&channel->pacer, now)) {
            channel_flush(channel, pacer_poll(&channel->pacer, now));
        }
        channel_exchange(channel, now + EXIT_POLL_INTERVAL, NO_DESCRIPTOR);
        now = clock_now();
    }
}

static const Text *leave_text(const Terminal *terminal) {
    return terminal->releases_on ? &terminal->leave_with_releases
                                 : &renderer_traits(terminal->renderer)->leave;
}

/* Undoes take_over. Returns false if the terminal accepts no output. */
static bool hand_back(Terminal *terminal) {
    if (!terminal->tty.taken) {
        return true;
    }
    const Text *const leave = leave_text(terminal);
    text_add(&terminal->channel.out, text_string(leave));
    if (!tty_in_background(&terminal->tty)) {
        await_last_answers(terminal);
    }
    const bool delivered = channel_is_flushed(&terminal->channel) ||
                           tty_force_out(&terminal->tty, leave->bytes, leave->length);
    terminal->releases_on = false;
    tty_give_back(&terminal->tty);
    return delivered;
}

/* Runs in a signal handler, and trusts as little of the program's state as it can. */
static void rescue(void *context) {
    Terminal *const terminal = context;
    if (terminal->tty.taken) {
        const Text *const leave = leave_text(terminal);
        tty_force_out(&terminal->tty, leave->bytes, leave->length);
        tty_swallow_input(&terminal->tty, terminal->round_trip_ms + CRASH_QUIET_MS);
        tty_give_back(&terminal->tty);
    }
}

static void suspend(Terminal *terminal, bool whole_group) {
    if (terminal->options.kiosk) {
        return;
    }
    hand_back(terminal);
    if (!is_ending(terminal)) {
        signals_stop(SIGTSTP, whole_group);
    }
    take_over(terminal);
    terminal->resumed = terminal->all_released = true;
}

/* Catch signals first, because curses installs its own handlers wherever it finds none. */
static bool open_screen(Terminal *terminal, Diagnostics *diagnostics) {
    if (!signals_catch(rescue, terminal)) {
        return diagnostics_error(diagnostics, NO_PLACE, "cannot catch signals: %s",
                                 strerror(errno));
    }
    if (terminal->tty.fd >= FD_SETSIZE || signals_wakeup_fd() >= FD_SETSIZE) {
        diagnostics_error(diagnostics, NO_PLACE, "too many files are open to use the terminal");
    } else {
        terminal->renderer =
            renderer_open(terminal->options.color && !terminal_color_is_unwanted(), diagnostics);
    }
    if (!terminal->renderer) {
        signals_release();
    }
    return terminal->renderer != NULL;
}

/* Reserves room for the output of terminal_close, which may run because memory has run out. */
static void reserve_exit_output(Terminal *terminal) {
    Text *const out = &terminal->channel.out;
    const size_t needed = out->length + terminal->leave_with_releases.length + EXIT_BYTES;
    out->bytes = memory_reserve(out->bytes, &out->capacity, needed, 1);
}

Terminal *terminal_open(const TerminalOptions *options, Diagnostics *diagnostics) {
    Tty tty;
    if (!tty_open(&tty, options->stdout_taken, diagnostics)) {
        return NULL;
    }
    Terminal *const terminal = memory_alloc(1, sizeof *terminal);
    terminal->options = *options;
    terminal->tty = tty;
    if (!open_screen(terminal, diagnostics)) {
        close(tty.fd);
        free(terminal);
        return NULL;
    }
    terminal->channel.fd = tty.fd;
    text_format(&terminal->leave_with_releases, RELEASES_OFF "%s",
                text_string(&renderer_traits(terminal->renderer)->leave));
    take_over(terminal);
    reserve_exit_output(terminal);
    terminal->resized = false;
    return terminal;
}

void terminal_close(Terminal *terminal) {
    if (!hand_back(terminal)) {
        tty_silence_streams();
    }
    signals_release();
    renderer_close(terminal->renderer);
    text_free(&terminal->channel.out);
    text_free(&terminal->leave_with_releases);
    close(terminal->tty.fd);
    free(terminal);
}

TerminalTraits terminal_traits(const Terminal *terminal) {
    const RendererTraits *const renderer = renderer_traits(terminal->renderer);
    return (TerminalTraits){
        .cols = terminal->size.cols,
        .rows = terminal->size.rows,
        .unicode = renderer->unicode,
        .depth = renderer->depth,
        .notice = renderer->notice.length > 0 ? text_string(&renderer->notice) : NULL,
    };
}

LinkReport terminal_link(const Terminal *terminal) {
    const Pacer *const pacer = &terminal->channel.pacer;
    return (LinkReport){pacer_gets_answers(pacer, clock_now()) ? pacer->round_trip : 0,
                        pacer->bandwidth.low_bandwidth};
}

void terminal_wait(Terminal *terminal, RealTime deadline, int other) {
    Channel *const channel = &terminal->channel;
    while (!is_ending(terminal) && !terminal->resumed && !terminal->resized &&
           !channel_has_token(channel) && clock_now() < deadline &&
           channel_exchange(channel, deadline, other)) {
    }
}

static void handle_signals(Terminal *terminal) {
    if (signals_take(NOTICE_STOP_ASKED)) {
        suspend(terminal, false);
    }
    /* After a SIGSTOP, which cannot be caught, the shell has set its own terminal modes. */
    if (signals_take(NOTICE_CONTINUED)) {
        take_over(terminal);
        terminal->resumed = terminal->all_released = true;
    }
    if (signals_take(NOTICE_RESIZED)) {
        reset_screen(terminal);
    }
}

static bool take_flag(bool *flag, InputKind kind, InputEvent *event) {
    const bool was_set = *flag;
    *flag = false;
    *event = (InputEvent){.kind = kind};
    return was_set;
}

static bool next_own_event(Terminal *terminal, InputEvent *event) {
    handle_signals(terminal);
    if (take_flag(&terminal->resumed, INPUT_RESUME, event) ||
        take_flag(&terminal->all_released, INPUT_ALL_RELEASED, event)) {
        return true;
    }
    if (is_ending(terminal) && !terminal->end_given) {
        terminal->end_given = true;
        *event = (InputEvent){.kind = INPUT_END};
        return true;
    }
    return take_flag(&terminal->resized, INPUT_RESIZE, event);
}

bool terminal_next_event(Terminal *terminal, InputEvent *event) {
    Channel *const channel = &terminal->channel;
    while (!next_own_event(terminal, event)) {
        Token token;
        if (is_ending(terminal)) {
            return false;
        }
        if (!channel_next_token(channel, &token)) {
            if (clock_now() < channel->read_at + READ_INTERVAL) {
                return false;
            }
            channel_exchange(channel, 0, NO_DESCRIPTOR);
        } else if (token.kind == TOKEN_SUSPEND) {
            suspend(terminal, true);
        } else if (token.kind == TOKEN_REDRAW) {
            reset_screen(terminal);
        } else if (token.kind == TOKEN_KEYBOARD) {
            take_keyboard_flags(terminal, token.number);
        } else {
            *event = token.event;
            event->will_release = terminal->releases_on;
            return true;
        }
    }
    return true;
}

bool terminal_ready(Terminal *terminal) {
    Channel *const channel = &terminal->channel;
    if (is_ending(terminal)) {
        return false;
    }
    const RealTime now = clock_now();
    if (channel_is_flushed(channel)) {
        channel_flush(channel, pacer_poll(&channel->pacer, now));
    }
    return pacer_may_send(&channel->pacer, now) && channel_is_flushed(channel);
}

void terminal_present(Terminal *terminal, const Canvas *canvas) {
    Channel *const channel = &terminal->channel;
    if (is_ending(terminal)) {
        return;
    }
    const size_t before = channel->out.length;
    text_add(&channel->out, channel->can_synchronize ? SYNCHRONIZED_BEGIN : "");
    const size_t start = channel->out.length;
    const Background given = terminal->options.background;
    renderer_render(terminal->renderer, canvas,
                    given != BACKGROUND_UNKNOWN ? given : channel->background,
                    channel->pacer.bandwidth.low_bandwidth, &channel->out);
    if (channel->out.length == start) {
        text_cut(&channel->out, before);
        return;
    }
    text_add(&channel->out, channel->can_synchronize ? SYNCHRONIZED_END : "");
    channel_flush(channel, pacer_sent(&channel->pacer, channel->out.length - before, clock_now()));
    reserve_exit_output(terminal);
    terminal->round_trip_ms = (sig_atomic_t)(channel->pacer.round_trip / MILLISECOND);
}
