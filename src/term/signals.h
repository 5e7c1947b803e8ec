/* Signals, turned into flags for the loop. Those that allow no orderly end call a rescue first. */
#ifndef TERM_SIGNALS_H
#define TERM_SIGNALS_H

#include <stdbool.h>

typedef enum { NOTICE_RESIZED, NOTICE_CONTINUED, NOTICE_STOP_ASKED, NOTICE_COUNT } Notice;

/* Runs in a signal handler after a crash, and at exit() while the signals are caught. */
typedef void Rescue(void *context);

/* Returns false, with errno set, on failure. */
bool signals_catch(Rescue *rescue, void *context);
/* With `ending`, further requests to end stay without effect, so that files can be finished. */
void signals_release(bool ending);

/* Readable after any signal, until signals_clear_wakeup. */
int signals_wakeup_fd(void);
void signals_clear_wakeup(void);

/* The first signal that asked the program to end, or 0. */
int signals_ending(void);
/* Whether this has happened since it was last taken. */
bool signals_take(Notice notice);

/* Stops this process or its whole group by a job-control signal. Returns true on being continued,
 * and false at once if there is no shell that could do that. */
bool signals_stop(int number, bool whole_group);

#endif
