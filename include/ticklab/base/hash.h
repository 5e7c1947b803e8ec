/* The 64-bit FNV-1a hash, and a faster one for numbers. */
#ifndef TICKLAB_BASE_HASH_H
#define TICKLAB_BASE_HASH_H

#include <stdint.h>
#include <string.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_byte(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * UINT64_C(0x100000001b3);
}

/* Adds the eight bytes, lowest first. */
static inline uint64_t hash_uint64(uint64_t hash, uint64_t bits) {
    for (int shift = 0; shift < 64; shift += 8) {
        hash = hash_byte(hash, (uint8_t)(bits >> shift));
    }
    return hash;
}

/* Adds the bits of an IEEE double, with -0 as 0. */
static inline uint64_t hash_double(uint64_t hash, double value) {
    uint64_t bits = 0;
    if (value != 0) {
        memcpy(&bits, &value, sizeof bits);
    }
    return hash_uint64(hash, bits);
}

/* Adds a double in one step, with -0 as 0. This is not FNV-1a. */
static inline uint64_t hash_double_fast(uint64_t hash, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits);
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
