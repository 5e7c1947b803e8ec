/* A shell command on three pipes, in a process group that cannot outlive this process. */
#ifndef GUEST_CHILD_H
#define GUEST_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

typedef enum {
    END_TO_STDIN,
    END_OF_STDIN, /* our copy of the child's end, to see what is unread and to avoid SIGPIPE */
    END_FROM_STDOUT,
    END_FROM_STDERR,
    END_LIFELINE, /* when it closes, for whatever reason, a watchdog ends the whole group */
    END_COUNT
} PipeEnd;

typedef struct {
    pid_t shell, watchdog; /* 0 if there is none */
    int ends[END_COUNT];   /* -1 once closed */
    bool has_ended;
    int status; /* as waitpid gives it */
} Child;

/* Returns 0 or an errno. Call child_kill either way. */
int child_start(Child *child, const char *command);
void child_close(Child *child, PipeEnd end);
bool child_has_unread_input(const Child *child);
bool child_has_ended(Child *child);
/* Kills the child and every process that it has started. */
void child_kill(Child *child);

#endif
