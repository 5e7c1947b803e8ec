/* Opens the terminal device, and sets and restores its modes. */
#include "tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "ticklab/base/cell.h"

enum { POLL_MS = 10, FORCE_TRIES = 10, SWALLOW_TRIES = 100 };

/* We open the device again so that making it non-blocking does not affect the shell. After su that
 * may be refused, and then we have to duplicate standard output instead. */
static int open_device(bool controlling) {
    const char *const path = controlling ? "/dev/tty" : ttyname(STDOUT_FILENO);
    const int fd = path ? open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1;
    return fd >= 0 || controlling ? fd : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

bool tty_open(Tty *tty, bool controlling, Diagnostics *diagnostics) {
    if (!controlling && !isatty(STDOUT_FILENO)) {
        return diagnostics_error(diagnostics, NO_PLACE,
                                 "standard output is not a terminal; use --headless to run without "
                                 "one, or ssh -t to get one");
    }
    *tty = (Tty){.fd = open_device(controlling)};
    if (tty->fd < 0) {
        return diagnostics_error(diagnostics, NO_PLACE,
                                 "there is no terminal (%s); use --headless to run without one",
                                 strerror(errno));
    }
    tty->flags = fcntl(tty->fd, F_GETFL);
    return true;
}

TtySize tty_size(const Tty *tty) {
    struct winsize size = {0};
    ioctl(tty->fd, TIOCGWINSZ, &size);
    /* A serial line does not know its size. */
    return (TtySize){size.ws_col ? size.ws_col : USUAL_COLS,
                     size.ws_row ? size.ws_row : USUAL_ROWS};
}

void tty_silence_streams(void) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && nowhere >= 0; fd++) {
        if (isatty(fd)) {
            dup2(nowhere, fd);
        }
    }
    close(nowhere);
}

bool tty_in_background(const Tty *tty) {
    const pid_t foreground = tcgetpgrp(tty->fd);
    return foreground > 0 && foreground != getpgrp();
}

void tty_take(Tty *tty) {
    if (!tty->taken) {
        tcgetattr(tty->fd, &tty->modes);
        tty->taken = true;
    }
    struct termios modes = tty->modes;
    /* Without IXON, a stray Ctrl-S cannot freeze the picture. */
    modes.c_iflag &= ~(tcflag_t)(IXON | ICRNL | INLCR | IGNCR | ISTRIP);
    modes.c_oflag &= ~(tcflag_t)OPOST;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ECHONL | IEXTEN);
    /* Without NOFLSH, Ctrl-C would cut a frame short and drop answers that we are counting. */
    modes.c_lflag |= ISIG | NOFLSH;
    /* Read Ctrl-Z as a byte. As a signal it would stop a parent such as make at once, and the shell
     * would get the terminal back before we had restored it. */
    modes.c_cc[VSUSP] = _POSIX_VDISABLE;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(tty->fd, TCSANOW, &modes);
    fcntl(tty->fd, F_SETFL, tty->flags | O_NONBLOCK);
}

void tty_give_back(Tty *tty) {
    if (!tty_in_background(tty)) {
        tcflush(tty->fd, TCIFLUSH);
        tcsetattr(tty->fd, TCSANOW, &tty->modes);
    }
    fcntl(tty->fd, F_SETFL, tty->flags);
    tty->taken = false;
}

bool tty_force_out(const Tty *tty, const char *bytes, size_t length) {
    for (int tries = 0; tries < FORCE_TRIES; tries++) {
        const ssize_t written = write(tty->fd, bytes, length);
        if (written == (ssize_t)length) {
            return true;
        }
        if ((written < 0 && errno != EAGAIN) || tty_in_background(tty)) {
            return false;
        }
        tcflush(tty->fd, TCOFLUSH);
        poll(NULL, 0, POLL_MS);
    }
    return false;
}

void tty_swallow_input(const Tty *tty, int quiet_ms) {
    int quiet = 0;
    for (int tries = 0; tries < SWALLOW_TRIES && quiet < quiet_ms && !tty_in_background(tty);
         tries++) {
        char bytes[4096];
        poll(NULL, 0, POLL_MS);
        quiet = read(tty->fd, bytes, sizeof bytes) > 0 ? 0 : quiet + POLL_MS;
    }
}
