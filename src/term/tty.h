/* The terminal device: its modes and its size. Reading and writing `fd` never block. */
#ifndef TERM_TTY_H
#define TERM_TTY_H

#include "ticklab/base/diagnostics.h"

#include <signal.h>
#include <termios.h>

typedef struct {
    int fd;
    int flags;            /* the original file status flags */
    struct termios modes; /* the original modes */
    volatile sig_atomic_t taken;
} Tty;

typedef struct {
    int cols, rows;
} TtySize;

/* Opens the controlling terminal, or standard output's if `controlling` is false. If there is none,
 * it reports an error and returns false. To finish, close `fd`. */
bool tty_open(Tty *tty, bool controlling, Diagnostics *diagnostics);

TtySize tty_size(const Tty *tty);
/* Redirects standard output and error to /dev/null if they are terminals, so they cannot block. */
void tty_silence_streams(void);

/* The functions below may be called from a signal handler. */

/* Whether job control has given the terminal to another job. */
bool tty_in_background(const Tty *tty);
/* Switches to raw mode: keys arrive at once, without echo. Ctrl-C and Ctrl-\ still send signals. */
void tty_take(Tty *tty);
/* Restores the modes, and drops unread input. */
void tty_give_back(Tty *tty);
/* Writes the bytes, discarding queued output if there is no room. Returns false on failure. */
bool tty_force_out(const Tty *tty, const char *bytes, size_t length);
/* Reads and drops input until there has been none for `quiet_ms`, or for about a second. */
void tty_swallow_input(const Tty *tty, int quiet_ms);

#endif
