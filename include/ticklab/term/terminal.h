/* The terminal: it displays cells and delivers events, no faster than the link to it allows.
 * However the process ends, the terminal's state is restored. Only one may be open at a time. */
#ifndef TICKLAB_TERM_TERMINAL_H
#define TICKLAB_TERM_TERMINAL_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"
#include "ticklab/base/input.h"
#include "ticklab/base/time.h"

typedef struct Terminal Terminal;

typedef struct {
    bool color;             /* false: use no colour. The variable NO_COLOR has the same effect */
    Background background;  /* if it is unknown, the terminal is asked */
    bool stdout_taken;      /* standard output carries data, so draw on /dev/tty instead */
    bool kiosk;             /* never suspend, and never start another program */
    int max_cols, max_rows; /* use at most this much of a larger terminal */
} TerminalOptions;

typedef struct {
    int cols, rows;
    bool unicode; /* false: characters beyond ASCII are shown as '?' */
    Depth depth;
    const char *notice; /* NULL, or a line for the user, such as that TERM was replaced */
} TerminalTraits;

typedef struct {
    RealTime round_trip; /* 0 while unknown */
    bool low_bandwidth;  /* frames are being skipped for lack of bandwidth: draw smaller ones */
} LinkReport;

/* Keys are read from the terminal itself, even if standard input is redirected. If there is no
 * usable terminal, it reports an error and returns NULL. */
Terminal *terminal_open(const TerminalOptions *options, Diagnostics *diagnostics);
/* Allocates no memory. If the terminal has stalled, this redirects standard output and standard
 * error away from it, so that later writes cannot block. */
void terminal_close(Terminal *terminal);
/* Whether the environment variable NO_COLOR is set and not empty. */
bool terminal_color_is_unwanted(void);

TerminalTraits terminal_traits(const Terminal *terminal);
LinkReport terminal_link(const Terminal *terminal);

/* Asks for the releases of keys, if the terminal can report them, or stops that. */
void terminal_want_releases(Terminal *terminal, bool wanted);

enum { NO_DESCRIPTOR = -1 };

/* Sleeps until the clock reads `deadline`, there may be an event, or `other` can be read. */
void terminal_wait(Terminal *terminal, RealTime deadline, int other);
/* Returns false when there are no more events, and always after INPUT_END. It never blocks, but
 * Ctrl-Z suspends the process inside this call. */
bool terminal_next_event(Terminal *terminal, InputEvent *event);

/* Whether a frame presented now would be shown without queueing. If not, skip it. Ask only when you
 * have a frame to show, because refusals are how a slow link is detected. */
bool terminal_ready(Terminal *terminal);
/* A canvas of another size than the terminal is cut or padded. Never blocks. */
void terminal_present(Terminal *terminal, const Canvas *canvas);

#endif
