/* Signals, turned into flags for the loop. Those that allow no orderly end call a rescue first. */
#ifndef TICKLAB_TERM_SIGNALS_H
#define TICKLAB_TERM_SIGNALS_H

#include <stdbool.h>

typedef enum { NOTICE_RESIZED, NOTICE_CONTINUED, NOTICE_STOP_ASKED, NOTICE_COUNT } Notice;

/* Runs in a signal handler after a crash, and at exit() while the signals are caught. */
typedef void Rescue(void *context);

/* For a run without a terminal: only the requests to end, unless they are being ignored. Further
 * ones have no effect for a while, since `timeout` sends two, and the files must be finished. */
void signals_catch_endings(void);
/* Returns false, with errno set, on failure. */
bool signals_catch(Rescue *rescue, void *context);
/* The requests to end stay caught. */
void signals_release(void);

/* Readable after any signal, until signals_clear_wakeup. */
int signals_wakeup_fd(void);
void signals_clear_wakeup(void);

/* The first signal that asked the program to end, or 0. End by it, once the files are whole. */
int signals_ending(void);
/* Whether this has happened since it was last taken. */
bool signals_take(Notice notice);

/* Stops this process or its whole group by a job-control signal. Returns true on being continued,
 * and false at once if there is no shell that could do that. */
bool signals_stop(int number, bool whole_group);

#endif
