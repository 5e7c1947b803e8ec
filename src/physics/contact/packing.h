/* Packs contacts into the kernels' batches. The narrow phase does that for every contact in every
 * slice, so most of it is inline. */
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
    bool prefetches; /* the batches of the last slice outgrew the cache */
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

HOT void fill_point(BatchPoint *point, size_t elem, ContactPoint from) {
    point->lever_a[elem] = from.lever_a;
    point->lever_b[elem] = from.lever_b;
    point->gap[elem] = from.gap;
}

HOT void fill_element(Batch *batch, size_t elem, const PairView *view, const Manifold *manifold,
                      bool tangled, bool two_points) {
    batch->pair[elem] = view->index;
    batch_set_bodies(&batch->bodies, elem, view->a, view->b);
    batch->least_speed[elem] = !tangled;
    batch->normal_x[elem] = manifold->normal.x;
    batch->normal_y[elem] = manifold->normal.y;
    batch->slide_lever_a[elem] = manifold->slide_lever_a;
    batch->slide_lever_b[elem] = manifold->slide_lever_b;
    batch->slide_impulse[elem] = view->pair->friction;
    batch->points[0].impulse[elem] = view->pair->force;
    fill_point(&batch->points[0], elem, manifold->points[0]);
    if (two_points) {
        batch->points[1].impulse[elem] = view->pair->torque;
        fill_point(&batch->points[1], elem, manifold->points[1]);
    }
}

HOT void pack_into(Packing *packing, const PairView *view, const Manifold *manifold, bool tangled,
                   bool two_points) {
    BatchSet *const set = &packing->sets[two_points];
    if (__builtin_expect(batch_count(set) == set->capacity, false)) {
        packing_grow(set);
    }
    const BatchPosition position =
        colouring_add(&set->colouring, view->a, view->b, collider_is_dynamic(view->of_a),
                      collider_is_dynamic(view->of_b));
    Batch *const batch = batch_at(set->batches, position / BATCH_WIDTH, two_points);
    fill_element(batch, position % BATCH_WIDTH, view, manifold, tangled, two_points);
    if (packing->prefetches) {
        batch_prefetch_part(batch_at(set->batches, batch_count(set) + BATCHES_AHEAD, two_points),
                            position % BATCH_WIDTH, two_points);
    }
    batch->serial[position % BATCH_WIDTH] = (uint32_t)packing->count++;
    if (tangled) {
        packing->any_tangled = true;
    }
}

/* `tangled` is the pair's. Where the caller knows it, only one case is compiled. */
HOT void pack_contact(Packing *packing, const PairView *view, const Manifold *manifold,
                      bool tangled) {
    if (manifold->count == 2) {
        pack_into(packing, view, manifold, tangled, true);
    } else {
        pack_into(packing, view, manifold, tangled, false);
    }
}

#endif
