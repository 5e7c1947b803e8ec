/* Stands in for the machine under scenes/loops/right.c, whose calls of clock_gettime and poll are
 * renamed to these. The frames come from standard input, a line each: the time in nanoseconds at
 * which it ends, and then 1 if Enter is pressed during it, or else 0. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int scripted_clock(clockid_t clock, struct timespec *now);
int scripted_poll(struct pollfd *watched, nfds_t count, int timeout);

static long long frame_end;

/* A machine that has been up for a year. Any other clock than the monotonic one stands still. */
int scripted_clock(clockid_t clock, struct timespec *now) {
    const long long reading = clock == CLOCK_MONOTONIC ? frame_end : 0;
    *now = (struct timespec){365 * 86400 + reading / 1000000000, reading % 1000000000};
    return 0;
}

int scripted_poll(struct pollfd *watched, nfds_t count, int timeout) {
    (void)watched, (void)count, (void)timeout;
    char line[64];
    char *rest = NULL;
    if (!fgets(line, sizeof line, stdin)) {
        exit(0);
    }
    frame_end = strtoll(line, &rest, 10);
    return strtol(rest, NULL, 10) == 1 && ungetc('\n', stdin) == '\n';
}
