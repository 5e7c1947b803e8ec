/* Lists of indices: of slots, pairs, linkages and the like. */
#ifndef PHYSICS_INDICES_H
#define PHYSICS_INDICES_H

#include <stdbool.h>
#include <stdint.h>

#include "ticklab/base/memory.h"
#include "tuning.h"

typedef ARRAY_OF(int32_t) IndexList;

static inline bool indices_equal(const IndexList *a, const IndexList *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static inline int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static inline void sort_indices(int32_t *indices, size_t count) {
    if (count > SHORT_LIST) {
        qsort(indices, count, sizeof *indices, compare_indices);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const int32_t index = indices[i];
        size_t hole = i;
        for (; hole > 0 && indices[hole - 1] > index; hole--) {
            indices[hole] = indices[hole - 1];
        }
        indices[hole] = index;
    }
}

#endif
