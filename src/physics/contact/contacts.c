#include "contacts.h"

#include "packing.h"
#include "physics/islands.h"

/* A contact whose bodies are moved apart as the slice ends, if they overlap too much. */
typedef struct {
    int32_t batch;
    uint32_t quad; /* the Batch.serial of the first contact in its half of the batch */
    uint8_t batch_set, elem;
    double deepest; /* the gap that it may not go below */
    double size;
} Overlap;

struct Contacts {
    /* Tangled pairs, and pairs that have sunk deep into a body that cannot give way. */
    ARRAY_OF(Overlap) tangles, backstops;
    KernelStep step;
    const SolverKernels *kernels;
};

Contacts *contacts_create(void) {
    return memory_alloc(1, sizeof(Contacts));
}

void contacts_destroy(Contacts *contacts) {
    FREE_ALL(contacts->tangles.items, contacts->backstops.items, contacts);
}

size_t contacts_count(const World *world) {
    return world->scratch->packing->count;
}

void contacts_limit_overlap(World *world) {
    Region *const region = &world->regions.items[world->scratch->region];
    const int64_t fair = FAIR_CONTACTS + FAIR_CONTACTS_PER_BODY * (int64_t)world_body_count(world);
    const int64_t debt = region->overlap_debt + (int64_t)contacts_count(world) - fair;
    region->overlap_debt = debt > 0 ? debt : 0;
    if (debt > MOST_OVERLAP_DEBT) {
        world->status.condition = WORLD_ENTANGLED;
    }
}

HOT void run_kernel(const World *world, void (*kernel)(BatchRun, const KernelStep *)) {
    const BatchSet *const sets = world->scratch->packing->sets;
    for (const BatchSet *set = sets; set < sets + 2; set++) {
        if (set->order.count > 0) {
            kernel((BatchRun){set->batches, set->order.items, set->order.count, set->two_points},
                   &world->scratch->contacts->step);
        }
    }
}

void contacts_start(World *world, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    contacts->kernels = kernels_in_use()->solver;
    contacts->step = kernel_step(world, slice);
    packing_close(world);
    run_kernel(world, contacts->kernels->start);
}

void contacts_push(World *world) {
    run_kernel(world, world->scratch->contacts->kernels->push);
}

void contacts_relax(World *world) {
    run_kernel(world, world->scratch->contacts->kernels->relax);
}

static const Batch *batch_of(const World *world, Overlap overlap) {
    return batch_at(world->scratch->packing->sets[overlap.batch_set].batches, (size_t)overlap.batch,
                    overlap.batch_set);
}

/* How much deeper than allowed the bodies now lie. */
static double excess_of(const World *world, Overlap overlap) {
    const Batch *const batch = batch_of(world, overlap);
    const int elem = overlap.elem;
    const Spatial a = world->scratch->place[slot_at(batch->bodies.a[elem])];
    const Spatial b = world->scratch->place[slot_at(batch->bodies.b[elem])];
    const double apart = (b.x - a.x) * batch->normal_x[elem] + (b.y - a.y) * batch->normal_y[elem];
    double gap = HUGE_VAL;
    for (const BatchPoint *point = batch->points; point <= &batch->points[overlap.batch_set];
         point++) {
        gap = min_of(point->gap_base[elem] + apart +
                         (b.angle * point->lever_b[elem] - a.angle * point->lever_a[elem]),
                     gap);
    }
    return overlap.deepest - gap;
}

/* Keeps the centre of mass where it is, and moves no body that is `farthest` off its course. */
static void slide_apart(World *world, Overlap overlap, double distance, double farthest,
                        const Slice *slice) {
    const Batch *const batch = batch_of(world, overlap);
    const int elem = overlap.elem;
    const Slot slots[2] = {slot_at(batch->bodies.a[elem]), slot_at(batch->bodies.b[elem])};
    const double shares[2] = {-batch->bodies.inv_mass_a[elem], batch->bodies.inv_mass_b[elem]};
    const Spatial normal = spatial_of((Vec2){batch->normal_x[elem], batch->normal_y[elem]}, 0);
    Spatial places[2];
    for (int end = 0; end < 2; end++) {
        const BodyStep *const body_step = &world->scratch->body_steps[slots[end]];
        places[end] = spatial_add_scaled(world->scratch->place[slots[end]], normal,
                                         distance * shares[end] / (shares[1] - shares[0]));
        const Spatial foreseen =
            spatial_add_scaled(body_step->origin, body_step->course, slice->duration);
        if (shares[end] != 0 &&
            vec_distance(spatial_linear(places[end]), spatial_linear(foreseen)) > farthest) {
            return;
        }
    }
    for (int end = 0; end < 2; end++) {
        if (shares[end] != 0) {
            world->scratch->place[slots[end]] = places[end];
            world->scratch->body_steps[slots[end]].touched = true;
        }
    }
}

/* Each move changes the next, so their order is part of the results. They go by quads (half
 * batches), in the order in which those were opened. */
static int compare_overlaps(const void *first, const void *second) {
    const Overlap *const a = first;
    const Overlap *const b = second;
    return a->batch_set != b->batch_set ? ORDER_OF(a->batch_set, b->batch_set)
           : a->quad != b->quad         ? ORDER_OF(a->quad, b->quad)
                                        : ORDER_OF(a->elem, b->elem);
}

/* Position correction, for two cases that impulses handle badly: bodies that were placed
 * overlapping would fly apart, and a great load would press a body through a thin wall. */
static void undo_overlaps(World *world, const Slice *slice) {
    const Contacts *const contacts = world->scratch->contacts;
    ARRAY_SORT(contacts->tangles, compare_overlaps);
    ARRAY_SORT(contacts->backstops, compare_overlaps);
    for (size_t i = 0; i < contacts->tangles.count; i++) {
        const Overlap overlap = contacts->tangles.items[i];
        const double speed =
            min_of(PUSH_RATE * excess_of(world, overlap), UNTANGLING * overlap.size);
        if (speed > 0) {
            slide_apart(world, overlap, speed * slice->duration, overlap.size * FARTHEST_UNTANGLING,
                        slice);
        }
    }
    for (size_t i = 0; i < contacts->backstops.count; i++) {
        const double excess = excess_of(world, contacts->backstops.items[i]);
        if (excess > 0) {
            slide_apart(world, contacts->backstops.items[i], excess, HUGE_VAL, slice);
        }
    }
}

/* Lists the contact for undo_overlaps, if it is tangled or has a side that cannot give way. */
static void note_overlap(World *world, const Pair *pair, Overlap overlap) {
    Contacts *const contacts = world->scratch->contacts;
    if (slides_apart(world, pair)) {
        ARRAY_PUSH(contacts->tangles, overlap);
    }
    if (pair_has_fixed_side(world, pair)) {
        overlap.deepest = min_of((double)pair->clearance, -DEEPEST_SINK * overlap.size);
        ARRAY_PUSH(contacts->backstops, overlap);
    }
}

/* Prefetches the columns that finish_set reads from a later batch, and the pairs of a nearer
 * one. */
HOT void prefetch_ahead(const World *world, const BatchSet *set, size_t now, bool two_points) {
    if (now + 2 * BATCHES_AHEAD >= batch_count(set)) {
        return;
    }
    const Batch *const later = batch_at(set->batches, now + 2 * BATCHES_AHEAD, two_points);
    const void *const columns[] = {later->pair,
                                   later->size,
                                   later->bodies.inv_mass_a,
                                   later->bodies.inv_mass_b,
                                   later->strain,
                                   later->slide_impulse,
                                   later->points[0].lever_b,
                                   later->points[0].gap,
                                   later->points[0].impulse};
#pragma GCC unroll 9
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        __builtin_prefetch(columns[i]);
    }
    const int32_t *const pairs = batch_at(set->batches, now + BATCHES_AHEAD, two_points)->pair;
    for (int elem = 0; elem < BATCH_WIDTH && pairs[elem] != END_OF_LIST; elem++) {
        __builtin_prefetch(&world->pairs.items[pairs[elem]].force);
    }
}

/* Returns the strain from the force that has lasted since the slice before. */
HOT double finish_element(Pair *pair, const Batch *batch, int elem, bool two_points,
                          const Slice *slice) {
    double impulse = batch->points[0].impulse[elem];
    double moment = impulse * batch->points[0].lever_b[elem];
    if (two_points) {
        impulse += batch->points[1].impulse[elem];
        moment += batch->points[1].impulse[elem] * batch->points[1].lever_b[elem];
    }
    const double inv_mass = batch->bodies.inv_mass_a[elem] + batch->bodies.inv_mass_b[elem];
    const double before = pair->force;
    pair->force = slice_force(slice, pair->force, impulse);
    pair->torque = slice_force(slice, pair->torque, moment);
    pair->friction = slice_force(slice, pair->friction, batch->slide_impulse[elem]);
    return strain_of(min_of(before, pair->force) * inv_mass, batch->size[elem], two_points);
}

/* Returns the worst strain, and leaves each contact's in its batch. */
HOT double finish_set(World *world, const Slice slice, bool two_points) {
    const BatchSet *const set = &world->scratch->packing->sets[two_points];
    const bool prefetches = world->scratch->packing->prefetches;
    const bool any_tangled = world->scratch->packing->any_tangled;
    Pair *const pairs = world->pairs.items;
    double worst = 0;
    for (size_t i = 0; i < batch_count(set); i++) {
        Batch *const batch = batch_at(set->batches, i, two_points);
        if (prefetches) {
            prefetch_ahead(world, set, i, two_points);
        }
        for (int elem = 0; elem < BATCH_WIDTH; elem++) {
            if (batch->pair[elem] == END_OF_LIST) {
                break;
            }
            Pair *const pair = &pairs[batch->pair[elem]];
            const double strain = finish_element(pair, batch, elem, two_points, &slice);
            const double size = batch->size[elem];
            batch->strain[elem] = strain;
            worst = max_of(strain, worst);
            const double gap =
                min_of(batch->points[0].gap[elem], batch->points[two_points].gap[elem]);
            if (__builtin_expect(any_tangled | (gap < -DEEPEST_SINK * size), false)) {
                note_overlap(world, pair,
                             (Overlap){(int32_t)i, batch->serial[elem - elem % QUAD], two_points,
                                       (uint8_t)elem, 0, size});
            }
        }
    }
    return worst;
}

Demand contacts_finish(World *world, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    contacts->tangles.count = contacts->backstops.count = 0;
    const double of_points = finish_set(world, *slice, false);
    const double of_faces = finish_set(world, *slice, true);
    undo_overlaps(world, slice);
    return (Demand){max_of(of_points, of_faces), contacts_count(world), of_faces > 1};
}

void contacts_tally(World *world, Demand *demands) {
    const BatchSet *const sets = world->scratch->packing->sets;
    for (const BatchSet *set = sets; set < sets + 2; set++) {
        for (size_t i = 0; i < batch_count(set); i++) {
            const Batch *const batch = batch_at(set->batches, i, set->two_points);
            for (int elem = 0; elem < BATCH_WIDTH && batch->pair[elem] != END_OF_LIST; elem++) {
                const Slot slot = dynamic_end(world, slot_at(batch->bodies.a[elem]),
                                              slot_at(batch->bodies.b[elem]));
                demand_add(&demands[island_of(world, slot)],
                           (Demand){batch->strain[elem], 1, false});
            }
        }
    }
}
