#include "ticklab/base/hash.h"

#include <string.h>

uint64_t hash_double(uint64_t hash, double value) {
    uint64_t bits = 0;
    if (value != 0) {
        memcpy(&bits, &value, sizeof bits);
    }
    for (int shift = 0; shift < 64; shift += 8) {
        hash = hash_byte(hash, (uint8_t)(bits >> shift));
    }
    return hash;
}
