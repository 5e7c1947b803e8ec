#include <stdio.h>
#include <time.h>

static long long clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now); /* Never set back. */
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void) { /* A right game loop: cc right.c && ./a.out */
    enum { HZ = 60, CAP = 5, DT = 1000000000 };
    long long accumulator = 0; /* In ns * HZ, so DT is exact. */
    long long last = clock_ns();
    for (double prev = 0, curr = 0; curr < 60;) { /* Frames. */
        const long long now = clock_ns();
        accumulator += (now - last) * HZ;
        last = now;
        for (int i = 0; i < accumulator / DT && i < CAP; i++) {
            prev = curr;       /* Saved before each tick. */
            curr += 15.0 / HZ; /* A tick: a ball at 15 m/s. */
        }
        accumulator %= DT; /* Ticks over the cap are dropped. */
        const double alpha = (double)accumulator / DT;
        const double x = prev + (curr - prev) * alpha;
        printf("x %7.4f %*sO\n", x, (int)x, ""); /* Draw. */
        nanosleep(&(struct timespec){.tv_nsec = 7000000}, NULL);
    }
}
