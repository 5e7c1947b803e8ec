/* What is said of a program that breaks the protocol: the frame, the cause, and the likely cure. */
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#include "state.h"

/* A shell reports the signal that ended its command as this much above the signal's number. */
enum { SIGNAL_STATUS = 128, NOT_RUNNABLE_STATUS = 126, NOT_FOUND_STATUS = 127, MOST_SIGNALS = 32 };

void fail(Guest *guest, const char *format, ...) {
    if (guest->phase == PHASE_BROKEN) {
        return;
    }
    guest->phase = PHASE_BROKEN;
    if (guest->frame == 0) {
        text_add(&guest->failure, "failed before frame 1: ");
    } else {
        text_format(&guest->failure, "failed in frame %" PRId64 ": ", guest->frame);
    }
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&guest->failure, format, arguments);
    va_end(arguments);
    child_kill(&guest->child);
}

static void add_last_words(Guest *guest) {
    const Text *const last = RING_ITEM(guest->remarks, guest->remark_count, 0);
    if (last) {
        text_format(&guest->failure, "; its last line was '%s'", text_string(last));
    }
}

void fail_for_ending(Guest *guest) {
    const int status = guest->child.status;
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    if (!guest->child.has_ended) {
        fail(guest, "it closed its output");
    } else if (code > SIGNAL_STATUS && code < SIGNAL_STATUS + MOST_SIGNALS) {
        fail(guest, "it crashed with signal %d (%s)", code - SIGNAL_STATUS,
             strsignal(code - SIGNAL_STATUS));
    } else if (code == NOT_FOUND_STATUS || code == NOT_RUNNABLE_STATUS) {
        fail(guest, "the shell could not %s it", code == NOT_FOUND_STATUS ? "find" : "run");
    } else {
        fail(guest, "it exited with status %d%s", code,
             code == 0 ? ", and must go on until its input ends" : "");
    }
    add_last_words(guest);
}

void fail_for_silence(Guest *guest) {
    if (guest->phase == PHASE_UNREAD) {
        fail(guest, "it hangs: it has not read its first line in %.0f s",
             real_seconds(PATIENCE_TO_READ));
    } else if (guest->output.length > 0) {
        fail(guest, "it did not end its line in %.0f s; each needs a newline",
             real_seconds(PATIENCE_TO_ANSWER));
    } else {
        fail(guest,
             "it hangs, or does not flush: no `render` came in %.0f s, and every line needs one%s",
             real_seconds(PATIENCE_TO_ANSWER), guest->frame == 0 ? ", the first too" : "");
    }
    add_last_words(guest);
}

void fail_for_absurd_step(Guest *guest, double dt) {
    if (dt < 0) {
        fail(guest, "it asked for a step of %g s, which is back in time", dt);
    } else if (dt >= 1) {
        fail(guest, "it asked for a step of %g s, with %.3g s gone by; is DT in seconds?", dt,
             guest->earned);
    } else {
        fail(guest,
             "it floods: %" PRId64
             " steps in one frame, %.3g s in all, with %.3g s gone by; are all "
             "times in seconds, and does each step take dt from the accumulator?",
             guest->updates, guest->stepped, guest->earned);
    }
}
