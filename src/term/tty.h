/* The terminal device: its modes and its size. Reading and writing `fd` never block. */
#ifndef TERM_TTY_H
#define TERM_TTY_H

#include "ticklab/base/diagnostics.h"

#include <signal.h>
#include <termios.h>

typedef struct {
    int fd;
    int flags;            /* as found */
    struct termios modes; /* as found */
    volatile sig_atomic_t taken;
} Tty;

typedef struct {
    int cols, rows;
} TtySize;

/* Standard output's terminal, or else the controlling one. Reports and returns false if none. */
bool tty_open(Tty *tty, bool controlling, Diagnostics *diagnostics);

TtySize tty_size(const Tty *tty);
/* Sends standard output and error to nowhere if they are terminals, so that they cannot block. */
void tty_silence_streams(void);

/* The rest may be called from a signal handler. */

/* Whether job control has given the terminal to someone else. */
bool tty_in_background(const Tty *tty);
/* Keys come one by one and unechoed. Ctrl-C and Ctrl-\ still send their signals. */
void tty_take(Tty *tty);
/* Restores the modes, and drops unread input. */
void tty_give_back(Tty *tty);
/* Throws queued output away to make room if need be. Returns false if it could not be written. */
bool tty_force_out(const Tty *tty, const char *bytes, size_t length);
/* Reads and drops input until there has been none for `quiet_ms`, or for about a second. */
void tty_swallow_input(const Tty *tty, int quiet_ms);

#endif
