/* The signal handler, and the table of what it does for each signal. */
#include "ticklab/term/signals.h"

#include "ticklab/base/memory.h"
#include "ticklab/base/time.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

typedef enum {
    ROLE_NOTICE,
    ROLE_END,
    ROLE_CRASH,
    ROLE_FATAL, /* like a crash, but not caught if it is already ignored or handled */
} SignalRole;

static const struct {
    int number;
    SignalRole role;
    Notice notice;
} CAUGHT[] = {
    {SIGWINCH, ROLE_NOTICE, NOTICE_RESIZED},
    {SIGCONT, ROLE_NOTICE, NOTICE_CONTINUED},
    {SIGTSTP, ROLE_NOTICE, NOTICE_STOP_ASKED},
    {SIGINT, ROLE_END, 0},
    {SIGTERM, ROLE_END, 0},
    {SIGHUP, ROLE_END, 0},
    {SIGQUIT, ROLE_END, 0},
    {SIGXCPU, ROLE_END, 0},
    {SIGSEGV, ROLE_CRASH, 0},
    {SIGBUS, ROLE_CRASH, 0},
    {SIGFPE, ROLE_CRASH, 0},
    {SIGILL, ROLE_CRASH, 0},
    {SIGABRT, ROLE_CRASH, 0},
    {SIGTRAP, ROLE_CRASH, 0},
    {SIGSYS, ROLE_CRASH, 0},
    {SIGPIPE, ROLE_FATAL, 0},
    {SIGXFSZ, ROLE_FATAL, 0},
    {SIGALRM, ROLE_FATAL, 0},
    {SIGUSR1, ROLE_FATAL, 0},
    {SIGUSR2, ROLE_FATAL, 0},
};

/* A second request to end, this long after the first, means that we are stuck. It kills us. */
#define FORCED_EXIT_DELAY (3 * SECOND)

/* These are global because a signal handler can reach nothing else. */
static struct sigaction previous[COUNT_OF(CAUGHT)];
static volatile sig_atomic_t noticed[NOTICE_COUNT];
static volatile sig_atomic_t ending_signal;
static RealTime ending_since; /* used only in the handler, which blocks all other signals */
static int wakeup[2] = {-1, -1};
static Rescue *volatile rescue_function;
static void *volatile rescue_context;
static char crash_stack[1 << 16]; /* in case the crash is a stack overflow */

static void run_rescue(void) {
    Rescue *const rescue = rescue_function;
    rescue_function = NULL;
    if (rescue) {
        rescue(rescue_context);
    }
}

/* The signal is blocked here, and takes effect as the handler returns. */
static void die_by(int number) {
    run_rescue();
    signal(number, SIG_DFL);
    raise(number);
}

static void note_ending(int number) {
    const RealTime now = clock_now();
    if (!ending_signal) {
        ending_signal = number;
        ending_since = now;
    } else if (number != SIGHUP && now - ending_since >= FORCED_EXIT_DELAY) {
        die_by(number);
    }
}

static void on_signal(int number, siginfo_t *info, void *context) {
    const int saved_errno = errno;
    size_t i = 0;
    while (CAUGHT[i].number != number) {
        i++;
    }
    if (CAUGHT[i].role == ROLE_NOTICE) {
        noticed[CAUGHT[i].notice] = true;
    } else if (CAUGHT[i].role == ROLE_END) {
        note_ending(number);
    } else {
        run_rescue();
        if (previous[i].sa_flags & SA_SIGINFO) {
            previous[i].sa_sigaction(number, info, context); /* lets a sanitizer print its report */
        }
        die_by(number);
    }
    /* If the pipe is full, the loop wakes anyway. */
    const ssize_t written = write(wakeup[1], "", 1);
    (void)written;
    errno = saved_errno;
}

static bool prepare_once(void) {
    if (wakeup[0] >= 0) {
        return true;
    }
    if (pipe(wakeup) != 0) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(wakeup); i++) {
        fcntl(wakeup[i], F_SETFL, O_NONBLOCK);
        fcntl(wakeup[i], F_SETFD, FD_CLOEXEC);
    }
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);
    }
    return atexit(run_rescue) == 0;
}

static void catch_signal(int number) {
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    action.sa_sigaction = on_signal;
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void signals_catch_endings(void) {
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        sigaction(CAUGHT[i].number, NULL, &previous[i]);
        if (CAUGHT[i].role == ROLE_END && previous[i].sa_handler == SIG_DFL) {
            catch_signal(CAUGHT[i].number);
        }
    }
}

bool signals_catch(Rescue *rescue, void *context) {
    if (!prepare_once()) {
        return false;
    }
    rescue_context = context;
    rescue_function = rescue;
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        sigaction(CAUGHT[i].number, NULL, &previous[i]);
        if (CAUGHT[i].role != ROLE_FATAL || previous[i].sa_handler == SIG_DFL) {
            catch_signal(CAUGHT[i].number);
        }
    }
    return true;
}

void signals_release(void) {
    rescue_function = NULL;
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        if (CAUGHT[i].role != ROLE_END) {
            sigaction(CAUGHT[i].number, &previous[i], NULL);
        }
    }
}

int signals_wakeup_fd(void) {
    return wakeup[0];
}

void signals_clear_wakeup(void) {
    char bytes[64];
    while (read(wakeup[0], bytes, sizeof bytes) > 0) {
    }
}

int signals_ending(void) {
    return ending_signal;
}

bool signals_take(Notice notice) {
    if (!noticed[notice]) {
        return false;
    }
    noticed[notice] = false;
    return true;
}

bool signals_stop(int number, bool whole_group) {
    struct sigaction stop = {0};
    struct sigaction ours;
    stop.sa_handler = SIG_DFL;
    sigaction(number, &stop, &ours);
    noticed[NOTICE_CONTINUED] = false;
    kill(whole_group ? 0 : getpid(), number);
    sigaction(number, &ours, NULL);
    return signals_take(NOTICE_CONTINUED);
}
