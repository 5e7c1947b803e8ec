/* Stands in for the machine under scenes/loops/right.c, whose calls of clock_gettime and nanosleep
 * are renamed to these. Standard input has a line for each frame: its time in nanoseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int scripted_clock(clockid_t clock, struct timespec *now);
int scripted_sleep(const struct timespec *length, struct timespec *left);

static long long frame_time;

static void read_frame_time(void) {
    char line[64];
    if (!fgets(line, sizeof line, stdin)) {
        exit(0);
    }
    frame_time = strtoll(line, NULL, 10);
}

/* A machine that has been up for a year. Any other clock than the monotonic one stands still. The
 * first reading is the start, and the first frame follows it without a sleep. */
int scripted_clock(clockid_t clock, struct timespec *now) {
    static int readings;
    const long long reading = clock == CLOCK_MONOTONIC ? frame_time : 0;
    *now = (struct timespec){365L * 86400 + reading / 1000000000, reading % 1000000000};
    if (readings++ == 0) {
        read_frame_time();
    }
    return 0;
}

int scripted_sleep(const struct timespec *length, struct timespec *left) {
    (void)length, (void)left;
    read_frame_time();
    return 0;
}
