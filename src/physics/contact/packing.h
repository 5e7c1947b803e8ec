/* Packs contacts into the kernels' batches. The narrow phase does it for each one in each slice, so
 * it is compiled into that. */
#ifndef PHYSICS_CONTACT_PACKING_H
#define PHYSICS_CONTACT_PACKING_H

#include "physics/collision/narrow.h"
#include "physics/simd/colouring.h"

/* The contacts with one point, or those with two. */
typedef struct {
    bool two_points;
    void *block;
    Batch *batches; /* as many as the colouring has opened */
    size_t capacity;
    Colouring colouring;
    IndexList order;
} BatchSet;

typedef struct Packing {
    BatchSet sets[2];
    size_t count;
    bool any_tangled;
} Packing;

Packing *packing_create(void);
void packing_destroy(Packing *packing);
void packing_clear(World *world);
/* Lists the batches in order, and makes unused elements contacts of the ground with itself. */
void packing_close(World *world);
/* The rare part of pack_contact. */
void packing_grow(BatchSet *set);

static inline size_t batch_count(const BatchSet *set) {
    return set->colouring.colour_of.count;
}

HOT void fill_point(BatchPoint *point, int elem, ContactPoint from) {
    point->lever_a[elem] = from.lever_a;
    point->lever_b[elem] = from.lever_b;
    point->gap[elem] = from.gap;
}

HOT void fill_element(Batch *batch, int elem, const World *world, const Pair *pair,
                      const Manifold *manifold, bool two_points) {
    const Slot a = pair->a;
    const Slot b = pair->b;
    batch->friction[elem] = pair_friction(world, pair);
    batch->size[elem] = pair_size(world, pair);
    batch->least_speed[elem] = pair->tangled ? 0 : batch->size[elem];
    batch->normal_x[elem] = manifold->normal.x;
    batch->normal_y[elem] = manifold->normal.y;
    batch->slide_lever_a[elem] = manifold->slide_lever_a;
    batch->slide_lever_b[elem] = manifold->slide_lever_b;
    batch->slide_impulse[elem] = pair->friction;
    batch->points[0].impulse[elem] = pair->force;
    fill_point(&batch->points[0], elem, manifold->points[0]);
    if (two_points) {
        batch->points[1].impulse[elem] = pair->torque;
        fill_point(&batch->points[1], elem, manifold->points[1]);
    }
    batch_set_bodies(&batch->bodies, elem, world, a, b);
}

HOT void pack_into(Packing *packing, const World *world, int32_t pair_index,
                   const Manifold *manifold, bool two_points) {
    const Pair *const pair = &world->pairs.items[pair_index];
    BatchSet *const set = &packing->sets[two_points];
    if (__builtin_expect(batch_count(set) == set->capacity, false)) {
        packing_grow(set);
    }
    const BatchSlot slot = colouring_add(&set->colouring, world, pair->a, pair->b);
    Batch *const batch = batch_at(set->batches, (size_t)slot.batch, two_points);
    fill_element(batch, slot.elem, world, pair, manifold, two_points);
    batch->pair[slot.elem] = pair_index;
    packing->count++;
    if (__builtin_expect(pair->tangled, false)) {
        packing->any_tangled = true;
    }
}

HOT void pack_contact(const World *world, int32_t pair_index, const Manifold *manifold) {
    if (manifold->count == 2) {
        pack_into(world->scratch->packing, world, pair_index, manifold, true);
    } else {
        pack_into(world->scratch->packing, world, pair_index, manifold, false);
    }
}

#endif
