/* Starts a shell command on pipes, and makes sure that it and all its children end with us. */
#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ticklab/base/memory.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

enum { STREAM_COUNT = 3 };

/* This shell leads the child's process group. It waits until our end of its pipe closes, and then
 * kills the group. That works even if we get SIGKILL, which no handler of ours would see. */
static const char WATCHDOG[] = "read -r _; kill -s KILL 0";

/* A `group` of 0 is a new one. Returns 0 or an errno. */
static int spawn_shell(const char *command, const int streams[STREAM_COUNT], pid_t group,
                       pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    sigset_t every_signal;
    sigfillset(&every_signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    char *const text = memory_duplicate(command, strlen(command) + 1, 1);
    char *const arguments[] = {(char[]){"sh"}, (char[]){"-c"}, text, NULL};
    const int error = posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments, environ);
    free(text);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Our end never blocks, and neither end is inherited by accident. */
static bool open_pipe(int *ours, int *theirs, bool we_write) {
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    *ours = ends[we_write];
    *theirs = ends[!we_write];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0 && fcntl(*ours, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(*theirs, F_SETFD, FD_CLOEXEC) == 0;
}

int child_start(Child *child, const char *command) {
    *child = (Child){.ends = {-1, -1, -1, -1, -1}};
    int *const ends = child->ends;
    int lifeline = -1;
    int out = -1;
    int err = -1;
    const bool has_pipes = open_pipe(&ends[END_LIFELINE], &lifeline, true) &&
                           open_pipe(&ends[END_TO_STDIN], &ends[END_OF_STDIN], true) &&
                           open_pipe(&ends[END_FROM_STDOUT], &out, false) &&
                           open_pipe(&ends[END_FROM_STDERR], &err, false);
    int error = has_pipes ? spawn_shell(WATCHDOG, (const int[]){lifeline, lifeline, lifeline}, 0,
                                        &child->watchdog)
                          : errno;
    if (error == 0) {
        error = spawn_shell(command, (const int[]){ends[END_OF_STDIN], out, err}, child->watchdog,
                            &child->shell);
    }
    close(lifeline);
    close(out);
    close(err);
    return error;
}

void child_close(Child *child, PipeEnd end) {
    if (child->ends[end] >= 0) {
        close(child->ends[end]);
        child->ends[end] = -1;
    }
}

bool child_has_unread_input(const Child *child) {
    struct pollfd input = {child->ends[END_OF_STDIN], POLLIN, 0};
    return poll(&input, 1, 0) > 0 && (input.revents & POLLIN);
}

bool child_has_ended(Child *child) {
    child->has_ended = child->has_ended || child->shell == 0 ||
                       waitpid(child->shell, &child->status, WNOHANG) != 0;
    return child->has_ended;
}

void child_kill(Child *child) {
    if (child->watchdog > 0) {
        kill(-child->watchdog, SIGKILL);
        waitpid(child->watchdog, NULL, 0);
    }
    if (!child_has_ended(child)) {
        kill(child->shell, SIGKILL); /* It may have left the group. */
        waitpid(child->shell, NULL, 0);
    }
    for (PipeEnd end = 0; end < END_COUNT; end++) {
        child_close(child, end);
    }
    child->shell = child->watchdog = 0;
}
