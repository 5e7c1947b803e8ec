/* A right answer to starter.c: cc answer.c -o answer && ticklab --mark ./answer */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { HZ = 60, MAX_STEPS = 5, SECOND = 1000000000 };

int main(void) {
    int64_t accumulator = 0; /* In nanoseconds times HZ, so that one step is exactly SECOND. */
    int64_t last = -1;
    for (char line[100]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        char *rest = NULL;
        const int64_t now = (int64_t)(strtold(line, &rest) * SECOND + 0.25L);
        const double scale = strtod(rest, NULL);
        /* The timescale and the pause act here, never on dt. */
        accumulator += last < 0 ? 0 : (int64_t)((double)(now - last) * HZ * scale);
        last = now;
        const double cap = MAX_STEPS * (scale > 1 ? scale : 1); /* Fast-forward is no overload. */
        for (int steps = 0; steps < cap && accumulator >= SECOND; steps++) {
            printf("update %.9f\n", 1.0 / HZ);
            accumulator -= SECOND;
        }
        /* At the cap, whole steps are dropped: catching up would only be slower. */
        accumulator %= SECOND;
        printf("render %.9f\n", (double)accumulator / SECOND);
    }
}
