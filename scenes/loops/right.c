/* The right game loop, whole: cc right.c && ./a.out. Enter kicks the ball, and Ctrl-D ends it. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { HZ = 60, MAX_STEPS = 5, SECOND = 1000000000, FRAME_MS = 7 };

static int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now); /* 1. The clock: one that nobody can set. */
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

int main(void) {
    double curr = 5; /* The world: a ball on a spring. */
    double prev = curr;
    double velocity = 0;
    int64_t accumulator = 0; /* In nanoseconds times HZ, so that one tick is exactly SECOND. */
    int queued = 0;
    setbuf(stdin, NULL);
    for (int64_t last = clock_ns(); !feof(stdin) && !ferror(stdin); fflush(stdout)) {
        /* 2. The input queue: a press waits for the next tick, and acts once. */
        queued += poll(&(struct pollfd){0, POLLIN, 0}, 1, FRAME_MS) > 0 && getchar() == '\n';
        const int64_t now = clock_ns();
        accumulator += (now - last) * HZ; /* 3. The accumulator: time in, whole ticks out. */
        last = now;
        int steps = 0;
        for (; accumulator >= SECOND && steps < MAX_STEPS; accumulator -= SECOND, steps++) {
            prev = curr; /* 4. Before every tick, and not once a frame. */
            velocity += 20 * queued + (9 * (25 - curr) - velocity / 2) / HZ;
            curr += velocity / HZ;
            queued = 0;
        }
        if (accumulator >= SECOND) { /* 5. The cap: slow down, log it, and keep the fraction. */
            fprintf(stderr, "\ndropped %lld ticks\n", (long long)(accumulator / SECOND));
            accumulator %= SECOND;
        }
        const double alpha = (double)accumulator / SECOND;
        const double drawn = prev + (curr - prev) * alpha; /* 6. The blend: draw between ticks. */
        printf("\rsteps %d  alpha %.3f %*s\033[K", steps, alpha, drawn > 1 ? (int)drawn : 1, "O");
    }
}
