/* Disjoint sets of indices (union-find). The lowest member of a set represents it. */
#ifndef TICKLAB_BASE_SETS_H
#define TICKLAB_BASE_SETS_H

#include <stdint.h>

#include "ticklab/base/memory.h"

/* Puts every index in a set of its own. Release the result with free(). */
static inline int32_t *sets_create(int32_t count) {
    int32_t *const parents = memory_resize(NULL, (size_t)count, sizeof *parents);
    for (int32_t index = 0; index < count; index++) {
        parents[index] = index;
    }
    return parents;
}

static inline int32_t sets_find(int32_t *parents, int32_t index) {
    while (parents[index] != index) {
        index = parents[index] = parents[parents[index]];
    }
    return index;
}

static inline void sets_join(int32_t *parents, int32_t a, int32_t b) {
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a < b ? a : b;
}

#endif
