/* Turns signals into flags that the main loop reads. After a signal that allows no orderly exit,
 * such as a crash, it calls a "rescue" function that restores the terminal. */
#ifndef TICKLAB_TERM_SIGNALS_H
#define TICKLAB_TERM_SIGNALS_H

#include <stdbool.h>

typedef enum { NOTICE_RESIZED, NOTICE_CONTINUED, NOTICE_STOP_ASKED, NOTICE_COUNT } Notice;

/* Runs in a signal handler after a crash, and at exit() while the signals are caught. */
typedef void Rescue(void *context);

/* For a run without a terminal. Catches only the signals that ask the program to end, unless they
 * are being ignored. Repeats have no effect for a few seconds, because `timeout` sends two and the
 * output files must still be finished. */
void signals_catch_endings(void);
/* Catches all signals that matter on a terminal. Returns false, with errno set, on failure. */
bool signals_catch(Rescue *rescue, void *context);
/* Restores the earlier handlers, except for the signals that ask the program to end. */
void signals_release(void);

/* A descriptor that becomes readable after any signal, until signals_clear_wakeup is called. */
int signals_wakeup_fd(void);
void signals_clear_wakeup(void);

/* The first signal that asked the program to end, or 0. The caller should finish its files and then
 * die by that signal. */
int signals_ending(void);
/* Whether this has happened since the last call that asked about it. */
bool signals_take(Notice notice);

/* Stops this process, or its whole group, with a job-control signal. Returns true once it is
 * continued, or false at once if there is no shell that could continue it. */
bool signals_stop(int number, bool whole_group);

#endif
