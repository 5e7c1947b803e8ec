#include "ticklab/base/random.h"

uint64_t random_next(Random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

double random_between(Random *random, double low, double high) {
    const double share = (double)(random_next(random) >> 11) * 0x1p-53;
    return low + (high - low) * share;
}
