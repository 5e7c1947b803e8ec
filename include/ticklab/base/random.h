/* Seeded random numbers (SplitMix64): the same sequence on every machine. */
#ifndef TICKLAB_BASE_RANDOM_H
#define TICKLAB_BASE_RANDOM_H

#include <stdint.h>

/* Any state is a valid seed. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Uniform in [low, high). Call it at most once in a statement, because C does not define the order
 * in which arguments are evaluated. */
static inline double random_between(Random *random, double low, double high) {
    const double share = (double)(random_next(random) >> 11) * 0x1p-53;
    return low + (high - low) * share;
}

#endif
