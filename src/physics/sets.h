/* Disjoint sets of slots. Each set is known by its lowest member. */
#ifndef PHYSICS_SETS_H
#define PHYSICS_SETS_H

#include "state.h"

/* Every slot in a set of its own. Release with free(). */
static inline Slot *sets_create(Slot count) {
    Slot *const parents = memory_resize(NULL, (size_t)count, sizeof *parents);
    for (Slot slot = 0; slot < count; slot++) {
        parents[slot] = slot;
    }
    return parents;
}

static inline Slot sets_find(Slot *parents, Slot slot) {
    while (parents[slot] != slot) {
        slot = parents[slot] = parents[parents[slot]];
    }
    return slot;
}

static inline void sets_join(Slot *parents, Slot a, Slot b) {
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a < b ? a : b;
}

#endif
