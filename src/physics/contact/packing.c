#include "packing.h"

#include <string.h>

Packing *packing_create(void) {
    Packing *const packing = memory_alloc(1, sizeof *packing);
    packing->sets[1].two_points = true;
    return packing;
}

void packing_destroy(Packing *packing) {
    for (size_t i = 0; i < COUNT_OF(packing->sets); i++) {
        colouring_free(&packing->sets[i].colouring);
        FREE_ALL(packing->sets[i].block, packing->sets[i].order.items);
    }
    free(packing);
}

void packing_clear(World *world) {
    Packing *const packing = world->scratch->packing;
    for (size_t i = 0; i < COUNT_OF(packing->sets); i++) {
        colouring_clear(&packing->sets[i].colouring, world, world->scratch->movers);
    }
    packing->count = 0;
    packing->any_tangled = false;
}

/* Resizing may change how far into its block the first cache line lies. */
void packing_grow(BatchSet *set) {
    const size_t bytes = batch_bytes(set->two_points);
    const ptrdiff_t old_offset = set->block ? (char *)set->batches - (char *)set->block : 0;
    set->capacity = 2 * set->capacity + 1;
    set->block = memory_resize(set->block, 1, set->capacity * bytes + sizeof(Batch) + CACHE_LINE);
    set->batches = cache_aligned(set->block);
    memmove(set->batches, (char *)set->block + old_offset, batch_count(set) * bytes);
    colouring_reserve(&set->colouring, set->capacity);
}

HOT void close_set(const World *world, BatchSet *set, bool two_points) {
    static const Pair nothing = {.a = GROUND, .b = GROUND};
    static const Manifold nowhere;
    colouring_order(&set->colouring, true, &set->order);
    for (size_t i = 0; i < set->colouring.colours.count; i++) {
        const Colour colour = set->colouring.colours.items[i];
        for (int elem = colour.filled; elem < BATCH_WIDTH; elem++) {
            Batch *const batch = batch_at(set->batches, (size_t)colour.batch, two_points);
            fill_element(batch, elem, world, &nothing, &nowhere, two_points);
            batch->pair[elem] = END_OF_LIST;
        }
    }
}

void packing_close(World *world) {
    close_set(world, &world->scratch->packing->sets[0], false);
    close_set(world, &world->scratch->packing->sets[1], true);
}
