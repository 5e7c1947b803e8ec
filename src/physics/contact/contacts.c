#include "contacts.h"

#include <stdlib.h>
#include <string.h>

#include "physics/simd/colouring.h"

typedef struct {
    int32_t pair[BATCH_WIDTH]; /* END_OF_LIST in an unused lane */
} BatchOwners;

/* The contacts with one point, or those with two. */
typedef struct {
    bool two_points;
    void *block;
    Batch *batches;
    size_t capacity;
    ARRAY_OF(BatchOwners) owners;
    Timetable table;
    IndexList order;
} Schedule;

/* A contact whose bodies are moved apart as the slice ends, if they overlap too much. */
typedef struct {
    int32_t batch;
    uint8_t schedule, lane;
    double deepest; /* the gap that it may not go below */
    double size;
} Overlap;

struct Contacts {
    Schedule schedules[2];
    ARRAY_OF(Overlap) tangles, backstops; /* the latter against bodies that cannot give way */
    size_t count;
    bool any_tangled;
    KernelStep step;
    const Kernels *kernels;
};

Contacts *contacts_create(void) {
    Contacts *const contacts = memory_alloc(1, sizeof *contacts);
    contacts->schedules[1].two_points = true;
    return contacts;
}

void contacts_destroy(Contacts *contacts) {
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        Schedule *const schedule = &contacts->schedules[i];
        free(schedule->block);
        free(schedule->owners.items);
        timetable_free(&schedule->table);
        free(schedule->order.items);
    }
    free(contacts->tangles.items);
    free(contacts->backstops.items);
    free(contacts);
}

void contacts_clear(World *world) {
    Contacts *const contacts = world->scratch->contacts;
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        Schedule *const schedule = &contacts->schedules[i];
        timetable_clear(&schedule->table, world);
        schedule->owners.count = schedule->order.count = 0;
    }
    contacts->any_tangled = false;
    contacts->count = contacts->tangles.count = contacts->backstops.count = 0;
}

size_t contacts_count(const World *world) {
    return world->scratch->contacts->count;
}

/* Resizing may change how far into its block the first cache line lies. */
static void grow(Schedule *schedule) {
    const size_t bytes = batch_bytes(schedule->two_points);
    const ptrdiff_t old_offset =
        schedule->block ? (char *)schedule->batches - (char *)schedule->block : 0;
    schedule->capacity = 2 * schedule->capacity + 1;
    schedule->block =
        memory_resize(schedule->block, 1, schedule->capacity * bytes + sizeof(Batch) + CACHE_LINE);
    schedule->batches = cache_aligned(schedule->block);
    memmove(schedule->batches, (char *)schedule->block + old_offset,
            schedule->owners.count * bytes);
}

HOT Seat take_seat(Schedule *schedule, const World *world, const Pair *pair) {
    const Seat seat = timetable_book(&schedule->table, world, pair->a, pair->b);
    if (seat.lane == 0) {
        if (schedule->owners.count == schedule->capacity) {
            grow(schedule);
        }
        ARRAY_PUSH(schedule->owners,
                   (BatchOwners){{END_OF_LIST, END_OF_LIST, END_OF_LIST, END_OF_LIST}});
    }
    return seat;
}

HOT void fill_point(BatchPoint *point, int lane, ContactPoint from) {
    point->lever_a[lane] = from.lever_a;
    point->lever_b[lane] = from.lever_b;
    point->gap[lane] = from.gap;
}

HOT void fill_lane(Batch *batch, int lane, const World *world, const Pair *pair,
                   const Manifold *manifold) {
    seat_bodies(&batch->bodies, lane, world, pair->a, pair->b);
    batch->normal_x[lane] = manifold->normal.x;
    batch->normal_y[lane] = manifold->normal.y;
    batch->friction[lane] = world->solids.items[pair->a].grip * world->solids.items[pair->b].grip;
    batch->size[lane] = pair_size(world, pair);
    batch->least_speed[lane] = pair->tangled ? 0 : batch->size[lane];
    batch->slide_lever_a[lane] = manifold->slide_lever_a;
    batch->slide_lever_b[lane] = manifold->slide_lever_b;
    batch->slide_impulse[lane] = pair->friction;
    batch->points[0].impulse[lane] = pair->force;
    fill_point(&batch->points[0], lane, manifold->points[0]);
    if (manifold->count == 2) {
        batch->points[1].impulse[lane] = pair->torque;
        fill_point(&batch->points[1], lane, manifold->points[1]);
    }
}

void contacts_add(World *world, int32_t pair_index, const Manifold *manifold) {
    Contacts *const contacts = world->scratch->contacts;
    const Pair *const pair = &world->pairs.items[pair_index];
    Schedule *const schedule = &contacts->schedules[manifold->count - 1];
    const Seat seat = take_seat(schedule, world, pair);
    const int lane = seat.lane;
    schedule->owners.items[seat.batch].pair[lane] = pair_index;
    fill_lane(batch_at(schedule->batches, (size_t)seat.batch, schedule->two_points), lane, world,
              pair, manifold);
    contacts->count++;
    contacts->any_tangled |= pair->tangled;
}

/* Lists the batches in order, and makes their unused lanes contacts of the ground with itself. */
HOT void close_schedule(const World *world, Schedule *schedule) {
    static const Pair nothing = {.a = GROUND, .b = GROUND};
    const Manifold nowhere = {.count = schedule->two_points ? 2 : 1};
    timetable_order(&schedule->table, true, &schedule->order);
    for (size_t i = 0; i < schedule->table.colours.count; i++) {
        const Colour colour = schedule->table.colours.items[i];
        for (int lane = colour.filled; lane < BATCH_WIDTH; lane++) {
            fill_lane(batch_at(schedule->batches, (size_t)colour.batch, schedule->two_points), lane,
                      world, &nothing, &nowhere);
        }
    }
}

HOT void run_kernel(const Contacts *contacts, void (*kernel)(BatchRun, const KernelStep *)) {
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        const Schedule *const schedule = &contacts->schedules[i];
        if (schedule->order.count > 0) {
            kernel((BatchRun){schedule->batches, schedule->order.items, schedule->order.count,
                              schedule->two_points},
                   &contacts->step);
        }
    }
}

void contacts_start(World *world, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    contacts->kernels = kernels_in_use();
    contacts->step = kernel_step(world, slice);
    close_schedule(world, &contacts->schedules[0]);
    close_schedule(world, &contacts->schedules[1]);
    run_kernel(contacts, contacts->kernels->start_contacts);
}

void contacts_push(World *world) {
    run_kernel(world->scratch->contacts, world->scratch->contacts->kernels->push_contacts);
}

void contacts_relax(World *world) {
    run_kernel(world->scratch->contacts, world->scratch->contacts->kernels->relax_contacts);
}

static const Batch *batch_of(const World *world, Overlap overlap) {
    return batch_at(world->scratch->contacts->schedules[overlap.schedule].batches,
                    (size_t)overlap.batch, overlap.schedule);
}

/* How much deeper than allowed the bodies now lie. */
static double excess_of(const World *world, Overlap overlap) {
    const Batch *const batch = batch_of(world, overlap);
    const int lane = overlap.lane;
    const Spatial a = world->scratch->place[batch->bodies.a[lane]];
    const Spatial b = world->scratch->place[batch->bodies.b[lane]];
    const double apart = (b.x - a.x) * batch->normal_x[lane] + (b.y - a.y) * batch->normal_y[lane];
    double gap = HUGE_VAL;
    for (const BatchPoint *point = batch->points; point <= &batch->points[overlap.schedule];
         point++) {
        gap = min_of(point->gap_base[lane] + apart +
                         (b.angle * point->lever_b[lane] - a.angle * point->lever_a[lane]),
                     gap);
    }
    return overlap.deepest - gap;
}

/* Keeps the centre of mass where it is, and moves no body that is `farthest` off its course. */
static void slide_apart(World *world, Overlap overlap, double distance, double farthest,
                        const Slice *slice) {
    const Batch *const batch = batch_of(world, overlap);
    const int lane = overlap.lane;
    const Slot slots[2] = {batch->bodies.a[lane], batch->bodies.b[lane]};
    const double shares[2] = {-batch->bodies.inv_mass_a[lane], batch->bodies.inv_mass_b[lane]};
    const Spatial normal = spatial_of((Vec2){batch->normal_x[lane], batch->normal_y[lane]}, 0);
    Spatial places[2];
    for (int end = 0; end < 2; end++) {
        const Flight *const flight = &world->scratch->flights[slots[end]];
        places[end] = spatial_add_scaled(world->scratch->place[slots[end]], normal,
                                         distance * shares[end] / (shares[1] - shares[0]));
        const Spatial foreseen =
            spatial_add_scaled(flight->origin, flight->course, slice->duration);
        if (shares[end] != 0 &&
            vec_distance(spatial_linear(places[end]), spatial_linear(foreseen)) > farthest) {
            return;
        }
    }
    for (int end = 0; end < 2; end++) {
        if (shares[end] != 0) {
            world->scratch->place[slots[end]] = places[end];
            world->scratch->flights[slots[end]].touched = true;
        }
    }
}

/* Pushing a heap of overlapping bodies apart would leave them flying, so they are slid apart. And
 * contacts are soft, so a great enough load would press a body through a thin wall. */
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
    if (!solid_is_dynamic(&world->solids.items[pair->a]) ||
        !solid_is_dynamic(&world->solids.items[pair->b])) {
        overlap.deepest = min_of((double)pair->clearance, -DEEPEST_SINK * overlap.size);
        ARRAY_PUSH(contacts->backstops, overlap);
    }
}

HOT void remember(Pair *pair, const Batch *batch, int lane, bool two_points, const Slice *slice) {
    double impulse = batch->points[0].impulse[lane];
    double moment = impulse * batch->points[0].lever_b[lane];
    if (two_points) {
        impulse += batch->points[1].impulse[lane];
        moment += batch->points[1].impulse[lane] * batch->points[1].lever_b[lane];
    }
    pair->force = slice_force(slice, pair->force, impulse);
    pair->torque = slice_force(slice, pair->torque, moment);
    pair->friction = slice_force(slice, pair->friction, batch->slide_impulse[lane]);
}

HOT void fetch_owners_ahead(const World *world, const Schedule *schedule, size_t index) {
    if (index >= schedule->owners.count ||
        !batches_outgrow_cache(schedule->owners.count, schedule->two_points)) {
        return;
    }
    const int32_t *const owners = schedule->owners.items[index].pair;
    batch_fetch(batch_at(schedule->batches, index, schedule->two_points), schedule->two_points);
    for (int lane = 0; lane < BATCH_WIDTH && owners[lane] != END_OF_LIST; lane++) {
        __builtin_prefetch(&world->pairs.items[owners[lane]].force);
    }
}

/* Returns the worst lasting force, over the mass and the sag that is allowed. */
HOT double finish_schedule(World *world, const Slice *slice, bool two_points) {
    const Contacts *const contacts = world->scratch->contacts;
    const Schedule *const schedule = &contacts->schedules[two_points];
    double worst = 0;
    for (size_t i = 0; i < schedule->owners.count; i++) {
        const Batch *const batch = batch_at(schedule->batches, i, two_points);
        const int32_t *const owners = schedule->owners.items[i].pair;
        fetch_owners_ahead(world, schedule, i + BATCHES_AHEAD);
        for (int lane = 0; lane < BATCH_WIDTH && owners[lane] != END_OF_LIST; lane++) {
            Pair *const pair = &world->pairs.items[owners[lane]];
            const double size = batch->size[lane];
            const double before = pair->force;
            remember(pair, batch, lane, two_points, slice);
            const double allowed =
                two_points ? min_of(MOST_STRAIN * size, MOST_FACE_SAG) : MOST_STRAIN * size;
            const double inv_mass = batch->bodies.inv_mass_a[lane] + batch->bodies.inv_mass_b[lane];
            worst = max_of(min_of(before, pair->force) * inv_mass / allowed, worst);
            if (contacts->any_tangled ||
                min_of(batch->points[0].gap[lane], batch->points[two_points].gap[lane]) <
                    -DEEPEST_SINK * size) {
                note_overlap(world, pair,
                             (Overlap){(int32_t)i, two_points, (uint8_t)lane, 0, size});
            }
        }
    }
    return worst;
}

double contacts_finish(World *world, const Slice *slice) {
    const double of_points = finish_schedule(world, slice, false);
    const double of_faces = finish_schedule(world, slice, true);
    undo_overlaps(world, slice);
    return max_of(of_points, of_faces) * (LONGEST_SUBSTEP * LEAK / PUSH_RATE);
}
