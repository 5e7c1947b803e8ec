/* Seeded random numbers (SplitMix64): the same sequence on every machine. */
#ifndef TICKLAB_BASE_RANDOM_H
#define TICKLAB_BASE_RANDOM_H

#include <stdint.h>

/* Any state is a valid seed. */
typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
/* Uniform in [low, high). Call it once a statement: C leaves the order of arguments open. */
double random_between(Random *random, double low, double high);

#endif
