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
    packing->prefetches = batches_outgrow_cache(packing->count / BATCH_WIDTH, false);
    packing->count = 0;
    packing->any_tangled = false;
}

/* Resizing may change how far into its block the first cache line lies. */
void packing_grow(BatchSet *set) {
    const size_t bytes = batch_bytes(set->two_points);
    const ptrdiff_t old_offset = set->block ? (char *)set->batches - (char *)set->block : 0;
    set->capacity = 2 * set->capacity + 1;
    set->block = memory_resize(
        set->block, 1, (set->capacity + BATCHES_AHEAD) * bytes + sizeof(Batch) + CACHE_LINE);
    set->batches = cache_aligned(set->block);
    memmove(set->batches, (char *)set->block + old_offset, batch_count(set) * bytes);
    colouring_reserve(&set->colouring, set->capacity);
}

HOT void close_set(const World *world, BatchSet *set, bool two_points) {
    static const Manifold nowhere;
    const Collider *const ground = &world->colliders.items[GROUND];
    Pair nothing = {0};
    const PairView view = {&nothing, END_OF_LIST, GROUND, GROUND, ground, ground, ground->size};
    colouring_order(&set->colouring, true, &set->order);
    for (size_t colour = colouring_colour_count(&set->colouring); colour-- > 0;) {
        for (BatchPosition position = set->colouring.cursors.items[colour];
             position % BATCH_WIDTH != 0; position++) {
            fill_element(batch_at(set->batches, position / BATCH_WIDTH, two_points),
                         position % BATCH_WIDTH, &view, &nowhere, false, two_points);
        }
    }
}

void packing_close(World *world) {
    close_set(world, &world->scratch->packing->sets[0], false);
    close_set(world, &world->scratch->packing->sets[1], true);
}
