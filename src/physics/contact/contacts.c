#include "contacts.h"

#include <stdlib.h>
#include <string.h>

#include "physics/islands.h"
#include "physics/revision.h"
#include "physics/simd/colouring.h"

typedef struct {
    int32_t pair[BATCH_WIDTH]; /* END_OF_LIST in an unused element */
    BatchColumn strain;        /* as a Load has it, once the slice is over */
} BatchOwners;

/* The contacts with one point, or those with two. */
typedef struct {
    bool two_points;
    void *block;
    Batch *batches;
    size_t capacity;
    ARRAY_OF(BatchOwners) owners;
    Colouring colouring;
    IndexList order;
} BatchSet;

/* A contact whose bodies are moved apart as the slice ends, if they overlap too much. */
typedef struct {
    int32_t batch;
    uint8_t batch_set, elem;
    double deepest; /* the gap that it may not go below */
    double size;
} Overlap;

struct Contacts {
    BatchSet batch_sets[2];
    ARRAY_OF(Overlap) tangles, backstops; /* the latter against bodies that cannot give way */
    size_t count;
    bool any_tangled;
    KernelStep step;
    const Kernels *kernels;
};

Contacts *contacts_create(void) {
    Contacts *const contacts = memory_alloc(1, sizeof *contacts);
    contacts->batch_sets[1].two_points = true;
    return contacts;
}

void contacts_destroy(Contacts *contacts) {
    for (size_t i = 0; i < COUNT_OF(contacts->batch_sets); i++) {
        BatchSet *const batch_set = &contacts->batch_sets[i];
        FREE_ALL(batch_set->block, batch_set->owners.items);
        colouring_free(&batch_set->colouring);
        free(batch_set->order.items);
    }
    FREE_ALL(contacts->tangles.items, contacts->backstops.items, contacts);
}

void contacts_clear(World *world) {
    Contacts *const contacts = world->scratch->contacts;
    for (size_t i = 0; i < COUNT_OF(contacts->batch_sets); i++) {
        BatchSet *const batch_set = &contacts->batch_sets[i];
        colouring_clear(&batch_set->colouring, world, world->scratch->movers);
        batch_set->owners.count = batch_set->order.count = 0;
    }
    contacts->any_tangled = false;
    contacts->count = contacts->tangles.count = contacts->backstops.count = 0;
}

size_t contacts_count(const World *world) {
    return world->scratch->contacts->count;
}

void contacts_limit_overlap(World *world) {
    Region *const region = &world->regions.items[world->scratch->region];
    const int64_t fair = FAIR_CONTACTS + FAIR_CONTACTS_PER_BODY * (int64_t)world_body_count(world);
    const int64_t debt = region->overlap_debt + (int64_t)contacts_count(world) - fair;
    region->overlap_debt = debt > 0 ? debt : 0;
    if (debt > MOST_OVERLAP_DEBT && revision_limits_overlap(world)) {
        world->status.condition = WORLD_ENTANGLED;
    }
}

/* Resizing may change how far into its block the first cache line lies. */
static void grow(BatchSet *batch_set) {
    const size_t bytes = batch_bytes(batch_set->two_points);
    const ptrdiff_t old_offset =
        batch_set->block ? (char *)batch_set->batches - (char *)batch_set->block : 0;
    batch_set->capacity = 2 * batch_set->capacity + 1;
    batch_set->block = memory_resize(batch_set->block, 1,
                                     batch_set->capacity * bytes + sizeof(Batch) + CACHE_LINE);
    batch_set->batches = cache_aligned(batch_set->block);
    memmove(batch_set->batches, (char *)batch_set->block + old_offset,
            batch_set->owners.count * bytes);
}

HOT BatchSlot take_batch_slot(BatchSet *batch_set, const World *world, const Pair *pair) {
    const BatchSlot batch_slot = colouring_add(&batch_set->colouring, world, pair->a, pair->b);
    if (batch_slot.elem == 0) {
        if (batch_set->owners.count == batch_set->capacity) {
            grow(batch_set);
        }
        ARRAY_PUSH(batch_set->owners,
                   (BatchOwners){.pair = {END_OF_LIST, END_OF_LIST, END_OF_LIST, END_OF_LIST}});
    }
    return batch_slot;
}

HOT void fill_point(BatchPoint *point, int elem, ContactPoint from) {
    point->lever_a[elem] = from.lever_a;
    point->lever_b[elem] = from.lever_b;
    point->gap[elem] = from.gap;
}

HOT void fill_element(Batch *batch, int elem, const World *world, const Pair *pair,
                      const Manifold *manifold) {
    batch_set_bodies(&batch->bodies, elem, world, pair->a, pair->b);
    batch->normal_x[elem] = manifold->normal.x;
    batch->normal_y[elem] = manifold->normal.y;
    batch->friction[elem] = pair_friction(world, pair);
    batch->size[elem] = pair_size(world, pair);
    batch->least_speed[elem] = pair->tangled ? 0 : batch->size[elem];
    batch->slide_lever_a[elem] = manifold->slide_lever_a;
    batch->slide_lever_b[elem] = manifold->slide_lever_b;
    batch->slide_impulse[elem] = pair->friction;
    batch->points[0].impulse[elem] = pair->force;
    fill_point(&batch->points[0], elem, manifold->points[0]);
    if (manifold->count == 2) {
        batch->points[1].impulse[elem] = pair->torque;
        fill_point(&batch->points[1], elem, manifold->points[1]);
    }
}

void contacts_add(World *world, int32_t pair_index, const Manifold *manifold) {
    Contacts *const contacts = world->scratch->contacts;
    const Pair *const pair = &world->pairs.items[pair_index];
    BatchSet *const batch_set = &contacts->batch_sets[manifold->count - 1];
    const BatchSlot batch_slot = take_batch_slot(batch_set, world, pair);
    const int elem = batch_slot.elem;
    batch_set->owners.items[batch_slot.batch].pair[elem] = pair_index;
    fill_element(batch_at(batch_set->batches, (size_t)batch_slot.batch, batch_set->two_points),
                 elem, world, pair, manifold);
    contacts->count++;
    contacts->any_tangled |= pair->tangled;
}

/* Lists the batches in order, and makes unused elements contacts of the ground with itself. */
HOT void close_batch_set(const World *world, BatchSet *batch_set) {
    static const Pair nothing = {.a = GROUND, .b = GROUND};
    const Manifold nowhere = {.count = batch_set->two_points ? 2 : 1};
    colouring_order(&batch_set->colouring, true, &batch_set->order);
    for (size_t i = 0; i < batch_set->colouring.colours.count; i++) {
        const Colour colour = batch_set->colouring.colours.items[i];
        for (int elem = colour.filled; elem < BATCH_WIDTH; elem++) {
            fill_element(batch_at(batch_set->batches, (size_t)colour.batch, batch_set->two_points),
                         elem, world, &nothing, &nowhere);
        }
    }
}

HOT void run_kernel(const Contacts *contacts, void (*kernel)(BatchRun, const KernelStep *)) {
    for (size_t i = 0; i < COUNT_OF(contacts->batch_sets); i++) {
        const BatchSet *const batch_set = &contacts->batch_sets[i];
        if (batch_set->order.count > 0) {
            kernel((BatchRun){batch_set->batches, batch_set->order.items, batch_set->order.count,
                              batch_set->two_points},
                   &contacts->step);
        }
    }
}

void contacts_start(World *world, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    contacts->kernels = kernels_in_use();
    contacts->step = kernel_step(world, slice);
    close_batch_set(world, &contacts->batch_sets[0]);
    close_batch_set(world, &contacts->batch_sets[1]);
    run_kernel(contacts, contacts->kernels->start_contacts);
}

void contacts_push(World *world) {
    run_kernel(world->scratch->contacts, world->scratch->contacts->kernels->push_contacts);
}

void contacts_relax(World *world) {
    run_kernel(world->scratch->contacts, world->scratch->contacts->kernels->relax_contacts);
}

static const Batch *batch_of(const World *world, Overlap overlap) {
    return batch_at(world->scratch->contacts->batch_sets[overlap.batch_set].batches,
                    (size_t)overlap.batch, overlap.batch_set);
}

/* How much deeper than allowed the bodies now lie. */
static double excess_of(const World *world, Overlap overlap) {
    const Batch *const batch = batch_of(world, overlap);
    const int elem = overlap.elem;
    const Spatial a = world->scratch->place[batch->bodies.a[elem]];
    const Spatial b = world->scratch->place[batch->bodies.b[elem]];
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
    const Slot slots[2] = {batch->bodies.a[elem], batch->bodies.b[elem]};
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

/* Position correction, for two cases that impulses handle badly: bodies that were placed
 * overlapping would fly apart, and a great load would press a body through a thin wall. */
static void undo_overlaps(World *world, const Slice *slice) {
    const Contacts *const contacts = world->scratch->contacts;
    for (size_t i = 0; i < contacts->tangles.count; i++) {
        const Overlap overlap = contacts->tangles.items[i];
        const double speed =
            min_of(PUSH_RATE * excess_of(world, overlap), UNTANGLING * overlap.size);
        if (speed > 0) {
            slide_apart(world, overlap, speed * slice->duration, overlap.size / 2, slice);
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
    if (pair->tangled) {
        ARRAY_PUSH(contacts->tangles, overlap);
    }
    if (!collider_is_dynamic(&world->colliders.items[pair->a]) ||
        !collider_is_dynamic(&world->colliders.items[pair->b])) {
        overlap.deepest = min_of((double)pair->clearance, -DEEPEST_SINK * overlap.size);
        ARRAY_PUSH(contacts->backstops, overlap);
    }
}

HOT void remember(Pair *pair, const Batch *batch, int elem, bool two_points, const Slice *slice) {
    double impulse = batch->points[0].impulse[elem];
    double moment = impulse * batch->points[0].lever_b[elem];
    if (two_points) {
        impulse += batch->points[1].impulse[elem];
        moment += batch->points[1].impulse[elem] * batch->points[1].lever_b[elem];
    }
    pair_remember(pair, slice, impulse, moment, batch->slide_impulse[elem]);
}

HOT void fetch_owners_ahead(const World *world, const BatchSet *batch_set, size_t index) {
    if (index >= batch_set->owners.count ||
        !batches_outgrow_cache(batch_set->owners.count, batch_set->two_points)) {
        return;
    }
    const int32_t *const owners = batch_set->owners.items[index].pair;
    batch_fetch(batch_at(batch_set->batches, index, batch_set->two_points), batch_set->two_points);
    for (int elem = 0; elem < BATCH_WIDTH && owners[elem] != END_OF_LIST; elem++) {
        __builtin_prefetch(&world->pairs.items[owners[elem]].force);
    }
}

/* Returns the worst strain from a lasting force. */
HOT double finish_batch_set(World *world, const Slice *slice, bool two_points) {
    const Contacts *const contacts = world->scratch->contacts;
    const BatchSet *const batch_set = &contacts->batch_sets[two_points];
    double worst = 0;
    for (size_t i = 0; i < batch_set->owners.count; i++) {
        const Batch *const batch = batch_at(batch_set->batches, i, two_points);
        const int32_t *const owners = batch_set->owners.items[i].pair;
        fetch_owners_ahead(world, batch_set, i + BATCHES_AHEAD);
        for (int elem = 0; elem < BATCH_WIDTH && owners[elem] != END_OF_LIST; elem++) {
            Pair *const pair = &world->pairs.items[owners[elem]];
            const double size = batch->size[elem];
            const double before = pair->force;
            remember(pair, batch, elem, two_points, slice);
            const double allowed =
                two_points ? min_of(MOST_STRAIN * size, MOST_FACE_SAG) : MOST_STRAIN * size;
            const double inv_mass = batch->bodies.inv_mass_a[elem] + batch->bodies.inv_mass_b[elem];
            const double strain = min_of(before, pair->force) * inv_mass / allowed *
                                  (LONGEST_SUBSTEP * LEAK / PUSH_RATE);
            batch_set->owners.items[i].strain[elem] = strain;
            worst = max_of(strain, worst);
            if (contacts->any_tangled ||
                min_of(batch->points[0].gap[elem], batch->points[two_points].gap[elem]) <
                    -DEEPEST_SINK * size) {
                note_overlap(world, pair,
                             (Overlap){(int32_t)i, two_points, (uint8_t)elem, 0, size});
            }
        }
    }
    return worst;
}

double contacts_finish(World *world, const Slice *slice) {
    const double of_points = finish_batch_set(world, slice, false);
    const double of_faces = finish_batch_set(world, slice, true);
    undo_overlaps(world, slice);
    return max_of(of_points, of_faces);
}

void contacts_tally(World *world, Load *loads) {
    const BatchSet *const batch_sets = world->scratch->contacts->batch_sets;
    for (const BatchSet *batch_set = batch_sets; batch_set < batch_sets + 2; batch_set++) {
        for (size_t i = 0; i < batch_set->owners.count; i++) {
            const BatchOwners *const owners = &batch_set->owners.items[i];
            for (int elem = 0; elem < BATCH_WIDTH && owners->pair[elem] != END_OF_LIST; elem++) {
                const Pair *const pair = &world->pairs.items[owners->pair[elem]];
                load_add(&loads[island_of(world, dynamic_end(world, pair->a, pair->b))],
                         (Load){owners->strain[elem], 1});
            }
        }
    }
}
