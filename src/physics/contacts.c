#include "contacts.h"

#include <stdlib.h>
#include <string.h>

#include "kernels.h"

/* Contacts that share a body are put this many batches apart, so that a processor can work on the
 * batches between while the first one's results are on their way. */
enum { BATCH_SPACING = 4 };

/* A place in the order of solving. Many stay empty, and get no batch. */
typedef struct {
    int32_t batch;
    int32_t filled;
    int32_t skip_to; /* when it is full: a later turn that may not be */
} Turn;

typedef struct {
    int32_t pair[BATCH_WIDTH]; /* END_OF_LIST in an unused lane */
} BatchOwners;

/* The contacts with one point, or those with two. */
typedef struct {
    void *block;
    Batch *batches;
    size_t capacity;
    ARRAY_OF(BatchOwners) owners;
    ARRAY_OF(Turn) turns;
    IndexList order;
    IndexList free_from; /* by slot: the first turn that a body's next contact may take */
} Schedule;

/* A dynamic body against one that cannot give way. */
typedef struct {
    int32_t batch;
    uint8_t schedule, lane;
    double deepest; /* the gap that it may not go below */
} Backstop;

struct Contacts {
    Schedule schedules[2];
    ARRAY_OF(Backstop) backstops;
    size_t count;
    ContactStep step;
    const Kernels *kernels;
};

Contacts *contacts_create(void) {
    return memory_alloc(1, sizeof(Contacts));
}

void contacts_destroy(Contacts *contacts) {
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        Schedule *const schedule = &contacts->schedules[i];
        free(schedule->block);
        free(schedule->owners.items);
        free(schedule->turns.items);
        free(schedule->order.items);
        free(schedule->free_from.items);
    }
    free(contacts->backstops.items);
    free(contacts);
}

void contacts_clear(World *world) {
    Contacts *const contacts = world->scratch->contacts;
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        Schedule *const schedule = &contacts->schedules[i];
        IndexList *const free_from = &schedule->free_from;
        if (schedule->owners.count > 0 || free_from->count < world->bodies.count) {
            free_from->count = world->bodies.count;
            memset(ARRAY_RESERVE(*free_from, free_from->count), 0,
                   free_from->count * sizeof *free_from->items);
        }
        schedule->owners.count = schedule->turns.count = schedule->order.count = 0;
    }
    contacts->count = contacts->backstops.count = 0;
}

size_t contacts_count(const World *world) {
    return world->scratch->contacts->count;
}

static void grow(Schedule *schedule) {
    schedule->capacity = 2 * schedule->capacity + BATCH_SPACING;
    void *const block = memory_resize(NULL, 1, schedule->capacity * sizeof(Batch) + CACHE_LINE);
    Batch *const batches = cache_aligned(block);
    if (schedule->owners.count > 0) {
        memcpy(batches, schedule->batches, schedule->owners.count * sizeof(Batch));
    }
    free(schedule->block);
    schedule->block = block;
    schedule->batches = batches;
}

static int32_t new_batch(Schedule *schedule) {
    if (schedule->owners.count == schedule->capacity) {
        grow(schedule);
    }
    ARRAY_PUSH(schedule->owners,
               (BatchOwners){{END_OF_LIST, END_OF_LIST, END_OF_LIST, END_OF_LIST}});
    return (int32_t)schedule->owners.count - 1;
}

static int32_t first_turn_with_room(Schedule *schedule, int32_t from) {
    Turn *turns = schedule->turns.items;
    int32_t turn = from;
    while ((size_t)turn < schedule->turns.count && turns[turn].filled == BATCH_WIDTH) {
        turn = turns[turn].skip_to;
    }
    if (turn > from) {
        turns[from].skip_to = turn;
    }
    while (schedule->turns.count <= (size_t)turn) {
        const int32_t next = (int32_t)schedule->turns.count + 1;
        ARRAY_PUSH(schedule->turns, (Turn){END_OF_LIST, 0, next});
    }
    return turn;
}

/* Each body meets its contacts in the order of the pairs, just as it would in a scalar solver. */
static Turn *take_turn(Schedule *schedule, const World *world, const Pair *pair) {
    int32_t *const free_from = schedule->free_from.items;
    const int32_t earliest =
        free_from[pair->a] > free_from[pair->b] ? free_from[pair->a] : free_from[pair->b];
    const int32_t index = first_turn_with_room(schedule, earliest);
    const int32_t spacing =
        world->pairs.count > 8 * BATCH_WIDTH * BATCH_SPACING ? BATCH_SPACING : 1;
    free_from[pair->a] = solid_is_dynamic(&world->solids.items[pair->a]) ? index + spacing : 0;
    free_from[pair->b] = solid_is_dynamic(&world->solids.items[pair->b]) ? index + spacing : 0;
    Turn *const turn = &schedule->turns.items[index];
    if (turn->filled == 0) {
        turn->batch = new_batch(schedule);
    }
    return turn;
}

static void fill_point(BatchPoint *point, int lane, ContactPoint from, double impulse) {
    point->lever_a[lane] = from.lever_a;
    point->lever_b[lane] = from.lever_b;
    point->gap[lane] = from.gap;
    point->impulse[lane] = impulse;
}

/* The remembered force is shared between two points so as to keep its torque, which needs no
 * matching of this slice's points to the last one's. */
static void fill_points(Batch *batch, int lane, const Pair *pair, const Manifold *manifold,
                        double step) {
    double second = 0;
    if (manifold->count == 2) {
        const double lever = manifold->points[0].lever_b;
        second = clamp((pair->torque - pair->force * lever) / (manifold->points[1].lever_b - lever),
                       0, pair->force);
        fill_point(&batch->points[1], lane, manifold->points[1], second * step);
    }
    fill_point(&batch->points[0], lane, manifold->points[0], (pair->force - second) * step);
}

static inline void fill_lane(Batch *batch, int lane, const World *world, const Pair *pair,
                             const Manifold *manifold, double step) {
    const Solid *const a = &world->solids.items[pair->a];
    const Solid *const b = &world->solids.items[pair->b];
    batch->a[lane] = pair->a;
    batch->b[lane] = pair->b;
    batch->normal_x[lane] = manifold->normal.x;
    batch->normal_y[lane] = manifold->normal.y;
    batch->inv_mass_a[lane] = a->inv_mass;
    batch->inv_mass_b[lane] = b->inv_mass;
    batch->inv_inertia_a[lane] = a->inv_inertia;
    batch->inv_inertia_b[lane] = b->inv_inertia;
    batch->friction[lane] = a->grip * b->grip;
    batch->slide_lever_a[lane] = manifold->slide_lever_a;
    batch->slide_lever_b[lane] = manifold->slide_lever_b;
    batch->slide_impulse[lane] = pair->friction * step;
    fill_points(batch, lane, pair, manifold, step);
}

void contacts_add(World *world, int32_t pair_index, const Manifold *manifold, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    const Pair *const pair = &world->pairs.items[pair_index];
    Schedule *const schedule = &contacts->schedules[manifold->count - 1];
    Turn *const turn = take_turn(schedule, world, pair);
    const int lane = turn->filled++;
    schedule->owners.items[turn->batch].pair[lane] = pair_index;
    fill_lane(&schedule->batches[turn->batch], lane, world, pair, manifold, slice->carried_step);
    contacts->count++;
    if (!solid_is_dynamic(&world->solids.items[pair->a]) ||
        !solid_is_dynamic(&world->solids.items[pair->b])) {
        const double deepest = min_of(manifold->distance, -DEEPEST_SINK * pair_size(world, pair));
        ARRAY_PUSH(contacts->backstops,
                   (Backstop){turn->batch, (uint8_t)(manifold->count - 1), (uint8_t)lane, deepest});
    }
}

/* Lists the batches in order, and makes their unused lanes contacts of the ground with itself. */
static void close_schedule(const World *world, Schedule *schedule) {
    static const Pair nothing = {.a = GROUND, .b = GROUND};
    static const Manifold nowhere = {.count = 2};
    ARRAY_RESERVE(schedule->order, schedule->owners.count);
    for (size_t i = 0; i < schedule->turns.count; i++) {
        const Turn turn = schedule->turns.items[i];
        if (turn.filled == 0) {
            continue;
        }
        schedule->order.items[schedule->order.count++] = turn.batch;
        for (int lane = turn.filled; lane < BATCH_WIDTH; lane++) {
            fill_lane(&schedule->batches[turn.batch], lane, world, &nothing, &nowhere, 0);
        }
    }
}

static void run_kernel(const Contacts *contacts, void (*kernel)(BatchRun, const ContactStep *)) {
    for (size_t i = 0; i < COUNT_OF(contacts->schedules); i++) {
        const Schedule *const schedule = &contacts->schedules[i];
        if (schedule->order.count > 0) {
            kernel(
                (BatchRun){schedule->batches, schedule->order.items, schedule->order.count, i == 1},
                &contacts->step);
        }
    }
}

void contacts_start(World *world, const Slice *slice) {
    Contacts *const contacts = world->scratch->contacts;
    contacts->kernels = kernels_in_use();
    contacts->step = (ContactStep){world->scratch->vel, world->scratch->place, 1 / slice->substep,
                                   1 / (1 + LEAK_RATE * slice->substep)};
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

/* Contacts are soft, so a great enough load would press a body through a thin wall. */
static void enforce(World *world, Backstop backstop) {
    const Batch *const batch =
        &world->scratch->contacts->schedules[backstop.schedule].batches[backstop.batch];
    const int lane = backstop.lane;
    const double excess = backstop.deepest - min_of(batch->points[0].gap[lane],
                                                    batch->points[backstop.schedule].gap[lane]);
    if (excess > 0) {
        const bool moves_b = batch->inv_mass_b[lane] > 0;
        const Spatial normal = spatial_of((Vec2){batch->normal_x[lane], batch->normal_y[lane]}, 0);
        Spatial *const place = &world->scratch->place[moves_b ? batch->b[lane] : batch->a[lane]];
        *place = spatial_add_scaled(*place, normal, moves_b ? excess : -excess);
    }
}

/* Returns the lasting force over the mass and the sag that is allowed. */
static double remember(World *world, Pair *pair, const Batch *batch, int lane, bool two_points,
                       const Slice *slice) {
    double impulse = batch->points[0].impulse[lane];
    double moment = impulse * batch->points[0].lever_b[lane];
    double allowed = MOST_STRAIN * pair_size(world, pair);
    if (two_points) {
        impulse += batch->points[1].impulse[lane];
        moment += batch->points[1].impulse[lane] * batch->points[1].lever_b[lane];
        allowed = min_of(allowed, MOST_FACE_SAG);
    }
    const double before = pair->force;
    pair->force = max_of(slice_force(slice, before, impulse), 0);
    pair->torque = slice_force(slice, pair->torque, moment);
    pair->friction = slice_force(slice, pair->friction, batch->slide_impulse[lane]);
    return min_of(before, pair->force) * (batch->inv_mass_a[lane] + batch->inv_mass_b[lane]) /
           allowed;
}

double contacts_finish(World *world, const Slice *slice) {
    const Contacts *const contacts = world->scratch->contacts;
    double worst = 0;
    for (size_t kind = 0; kind < COUNT_OF(contacts->schedules); kind++) {
        const Schedule *const schedule = &contacts->schedules[kind];
        for (size_t i = 0; i < schedule->owners.count; i++) {
            const int32_t *const owners = schedule->owners.items[i].pair;
            for (int lane = 0; lane < BATCH_WIDTH && owners[lane] != END_OF_LIST; lane++) {
                worst = max_of(remember(world, &world->pairs.items[owners[lane]],
                                        &schedule->batches[i], lane, kind == 1, slice),
                               worst);
            }
        }
    }
    for (size_t i = 0; i < contacts->backstops.count; i++) {
        enforce(world, contacts->backstops.items[i]);
    }
    return worst * (LONGEST_SUBSTEP * LONGEST_SUBSTEP * LEAK_RATE / PUSH_RATE);
}
