/* The terminal: cells out, events in, at the pace that the link really takes. However the process
 * ends, the terminal is left as it was found. One may be open at a time. */
#ifndef TICKLAB_TERM_TERMINAL_H
#define TICKLAB_TERM_TERMINAL_H

#include "ticklab/base/cell.h"
#include "ticklab/base/diagnostics.h"
#include "ticklab/base/input.h"
#include "ticklab/base/time.h"

typedef struct Terminal Terminal;

typedef struct {
    bool color;            /* false: none, whatever the terminal has. NO_COLOR is read here too */
    Background background; /* if it is unknown, the terminal is asked */
    bool stdout_taken; /* standard output carries data, so the screen is the controlling terminal */
    bool kiosk;        /* no suspending, and no program is started */
    int max_cols, max_rows; /* a larger terminal is used only this far */
} TerminalOptions;

typedef struct {
    int cols, rows;
    bool unicode; /* false: characters beyond ASCII are shown as '?' */
    Depth depth;
    const char *notice; /* NULL, or a line for the user, such as that TERM was replaced */
} TerminalTraits;

typedef struct {
    RealTime round_trip; /* 0 while unknown */
    bool low_bandwidth;  /* frames are being skipped for lack of bandwidth: draw cheaper ones */
} LinkReport;

/* Keys come from the controlling terminal when standard input is not one. Reports and returns NULL
 * if there is no usable terminal. */
Terminal *terminal_open(const TerminalOptions *options, Diagnostics *diagnostics);
/* Allocates nothing. If the terminal has stalled, standard output and error no longer lead to it.
 */
void terminal_close(Terminal *terminal);
/* Whether NO_COLOR asks for none. */
bool terminal_color_is_unwanted(void);

TerminalTraits terminal_traits(const Terminal *terminal);
LinkReport terminal_link(const Terminal *terminal);

/* Sleeps until the clock reads `deadline`, or until there may be an event. */
void terminal_wait(Terminal *terminal, RealTime deadline);
/* Never blocks, except that the process is suspended in here. Returns false when there are no more,
 * and always after INPUT_END. */
bool terminal_next_event(Terminal *terminal, InputEvent *event);

/* Whether a frame presented now would be shown without queueing. If not, skip it. Ask only when a
 * frame is wanted: refusals are how a thin link is noticed. */
bool terminal_ready(Terminal *terminal);
/* A canvas of another size than the terminal is cut or padded. Never blocks. */
void terminal_present(Terminal *terminal, const Canvas *canvas);

#endif
