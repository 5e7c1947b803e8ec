#include "impacts.h"

#include <stdlib.h>

#include "bounce.h"
#include "physics/collision/broad.h"
#include "physics/collision/tree.h"
#include "physics/sleep.h"

/* An approach that would go this deep in one substep cannot be left to the contact solver. */
#define DEEP 0.25 /* of size */

typedef struct {
    double time; /* before the end of the substep */
    int32_t pair;
    Slot a, b;
    uint32_t impacts; /* the sum of the two bodies' counts when it was foreseen */
} Event;

struct Impacts {
    ARRAY_OF(Event) heap; /* the earliest first */
    int32_t lossy_drawn, vital_drawn;
    double step, inv_step;
};

Impacts *impacts_create(void) {
    return memory_alloc(1, sizeof(Impacts));
}

void impacts_destroy(Impacts *impacts) {
    free(impacts->heap.items);
    free(impacts);
}

/* Events that tie are of one pair and one moment, and all but one of them are outdated. */
static bool precedes(Event a, Event b) {
    return a.time > b.time || (a.time == b.time && a.pair < b.pair);
}

static void schedule(Impacts *impacts, Event event) {
    ARRAY_PUSH(impacts->heap, event);
    Event *const heap = impacts->heap.items;
    size_t hole = impacts->heap.count - 1;
    for (; hole > 0 && precedes(event, heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = event;
}

static Event take_next(Impacts *impacts) {
    Event *const heap = impacts->heap.items;
    const Event next = heap[0];
    const size_t count = --impacts->heap.count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], heap[count])) {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = heap[count];
    return next;
}

static uint32_t impacts_so_far(const Scratch *scratch, const Pair *pair) {
    return (uint32_t)scratch->flights[pair->a].impacts + scratch->flights[pair->b].impacts;
}

static bool is_spent(const World *world, const Pair *pair) {
    return world->solids.items[pair->a].spent > 0 || world->solids.items[pair->b].spent > 0;
}

/* The gap up to which a point takes part. The solver would soak up a blow before it had crossed
 * what little gap a resting pair has, so such a pair counts as touching. */
static double touch_of(const World *world, const Pair *pair, const Moment *moment) {
    const bool resting =
        pair->role == PAIR_CONTACT && pair_bounce(world, pair) > 0 && !is_spent(world, pair);
    return SLOP * pair_size(world, pair) + (resting ? max_of(moment->manifold.distance, 0) : 0);
}

static bool is_pinched(const Scratch *scratch, const Pair *pair) {
    return scratch->flights[pair->a].pinched || scratch->flights[pair->b].pinched;
}

/* A pair in the solver has an impact only to pass on a bounce or a pinch, or to stop a violent
 * blow. */
static double impact_on_contact(World *world, const Pair *pair, double now, bool struck) {
    const Scratch *const scratch = world->scratch;
    if (struck && (pair_bounce(world, pair) > 0 || is_pinched(scratch, pair)) &&
        !is_spent(world, pair)) {
        Moment moment;
        sweep_moment(&moment, world, pair, now, scratch->impacts->inv_step);
        if (moment_approach(&moment, touch_of(world, pair, &moment)) >
            bounce_threshold(world, pair, moment.manifold.normal)) {
            return now;
        }
    }
    const Spatial a = scratch->vel[pair->a];
    const Spatial b = scratch->vel[pair->b];
    const double speed = fabs(b.x - a.x) + fabs(b.y - a.y) +
                         fabs(a.angle) * world->solids.items[pair->a].arm +
                         fabs(b.angle) * world->solids.items[pair->b].arm;
    const bool violent = speed * scratch->impacts->step > DEEP * pair_size(world, pair);
    return violent && world->def.ccd ? sweep_pair(world, pair, now, scratch->impacts->inv_step)
                                     : NEVER;
}

static double impact_time(World *world, const Pair *pair, double now, bool struck) {
    const double inv_step = world->scratch->impacts->inv_step;
    if (pair->role == PAIR_CONTACT) {
        return impact_on_contact(world, pair, now, struck);
    }
    if (world->def.ccd) {
        return sweep_pair(world, pair, now, inv_step);
    }
    if (pair->role == PAIR_IDLE) {
        return NEVER;
    }
    Moment moment;
    sweep_moment(&moment, world, pair, now, inv_step);
    return moment_approach(&moment, touch_of(world, pair, &moment)) >
                   REST_SPEED * pair_size(world, pair)
               ? now
               : NEVER;
}

HOT void foresee_pair(World *world, int32_t index, double now, bool struck) {
    const Pair *const pair = &world->pairs.items[index];
    if (pair->role != PAIR_CONTACT && world->def.ccd && sweep_clears(world, pair, now)) {
        return;
    }
    const double time = impact_time(world, pair, now, struck);
    if (time >= 0) {
        schedule(world->scratch->impacts,
                 (Event){time, index, pair->a, pair->b, impacts_so_far(world->scratch, pair)});
    }
}

/* Makes sure of the pairs along the rest of a loose body's path. */
static void follow(World *world, Slot slot, double now) {
    const Scratch *const scratch = world->scratch;
    const Vec2 from = spatial_linear(place_before(scratch, slot, now, scratch->impacts->inv_step));
    const Vec2 to = spatial_linear(scratch->place[slot]);
    if (world->def.ccd && world->status.condition == WORLD_SOUND) {
        broad_follow(world, slot, box_union((Box){from, from}, (Box){to, to}));
    }
}

/* Unless the body has just been struck, a pair of two loose bodies is left to its first. */
static void foresee_body(World *world, Slot slot, double now, bool struck) {
    const Flight *const flights = world->scratch->flights;
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Slot first = world->pairs.items[i].a;
        world->scratch->effort_left--;
        if (struck || first == slot || !flights[first].loose) {
            foresee_pair(world, i, now, struck);
        }
    }
}

static bool can_afford(World *world, const Pair *pair, bool vital) {
    Impacts *const impacts = world->scratch->impacts;
    if (world->scratch->effort_left <= 0) {
        return false;
    }
    const int limit = (vital ? VITAL_FATIGUE : LOSSY_FATIGUE) * IMPACT_FATIGUE;
    if (world->solids.items[pair->a].fatigue < limit &&
        world->solids.items[pair->b].fatigue < limit) {
        return true;
    }
    return vital ? impacts->vital_drawn++ < VITAL_POOL : impacts->lossy_drawn++ < LOSSY_POOL;
}

/* Leaves the pair to the solver from the next slice on. Meanwhile a body that would pass through
 * something immovable waits where it is. */
static void give_up(World *world, const Pair *pair, double time, bool must_stop) {
    Scratch *const scratch = world->scratch;
    const Slot ends[2] = {pair->a, pair->b};
    for (int i = 0; i < 2; i++) {
        const Slot slot = ends[i];
        if (!world->solids.items[slot].awake || !solid_is_dynamic(&world->solids.items[slot])) {
            continue;
        }
        world->solids.items[slot].spent = SPENT_SLICES;
        if (must_stop) {
            scratch->place[slot] = place_before(scratch, slot, time, scratch->impacts->inv_step);
            scratch->flights[slot].stopped = scratch->flights[slot].touched = true;
            impacts_set_loose(scratch, slot);
        }
    }
}

static void apply(World *world, Slot slot, Spatial change, double time) {
    Scratch *const scratch = world->scratch;
    Flight *const flight = &scratch->flights[slot];
    if (!world->solids.items[slot].awake) {
        sleep_interrupt(world, slot);
    }
    scratch->vel[slot] = spatial_add_scaled(scratch->vel[slot], change, 1);
    scratch->place[slot] = spatial_add_scaled(scratch->place[slot], change, time);
    flight->unpressed = spatial_add_scaled(flight->unpressed, change, 1);
    flight->touched = true;
    flight->impacts++;
}

static void strike(World *world, const Jolt *jolt, double time) {
    for (int i = 0; i < jolt->count; i++) {
        Solid *const solid = &world->solids.items[jolt->slots[i]];
        if (solid_is_dynamic(solid)) {
            const bool tires = i < 2 && solid->fatigue < UINT16_MAX / 2;
            solid->fatigue = (uint16_t)(solid->fatigue + tires * IMPACT_FATIGUE);
            apply(world, jolt->slots[i], jolt->changes[i], time);
        }
    }
    for (int i = 0; i < jolt->count; i++) {
        const Solid *const solid = &world->solids.items[jolt->slots[i]];
        if (solid_is_dynamic(solid) && solid->collides) {
            impacts_set_loose(world->scratch, jolt->slots[i]);
            follow(world, jolt->slots[i], time);
            foresee_body(world, jolt->slots[i], time, true);
        }
    }
}

static void handle(World *world, Event event) {
    const Scratch *const scratch = world->scratch;
    const Pair pair = world->pairs.items[event.pair];
    if (event.impacts != impacts_so_far(scratch, &pair) || scratch->flights[pair.a].stopped ||
        scratch->flights[pair.b].stopped) {
        return;
    }
    Moment moment;
    sweep_moment(&moment, world, &pair, event.time, scratch->impacts->inv_step);
    const double touch = touch_of(world, &pair, &moment);
    const double approach = moment_approach(&moment, touch);
    const bool brisk = approach > bounce_threshold(world, &pair, moment.manifold.normal);
    const double bounce = brisk ? pair_bounce(world, &pair) : 0;
    const bool deep = approach * LONGEST_SUBSTEP > DEEP * pair_size(world, &pair);
    const bool pinching = brisk && is_pinched(scratch, &pair);
    if (pair.role == PAIR_CONTACT && bounce == 0 && !deep && !pinching) {
        return;
    }
    const bool immovable = !solid_is_dynamic(&world->solids.items[pair.a]) ||
                           !solid_is_dynamic(&world->solids.items[pair.b]);
    if (!can_afford(world, &pair,
                    deep || pinching || bounce >= 1 || (immovable && pair.role != PAIR_CONTACT))) {
        give_up(world, &pair, event.time, immovable && (deep || pair.role != PAIR_CONTACT));
        return;
    }
    if (brisk && pair_is_lopsided(world, &pair)) {
        const bool a_is_lighter =
            world->solids.items[pair.a].inv_mass > world->solids.items[pair.b].inv_mass;
        scratch->flights[a_is_lighter ? pair.a : pair.b].pinched = true;
    }
    Jolt jolt;
    jolt.time = event.time;
    bounce_resolve(&jolt, world, &pair, &moment, touch, bounce);
    strike(world, &jolt, event.time);
}

/* The top of the heap is next, and one of the two below it comes after that. */
static void fetch_events_ahead(const World *world) {
    const Impacts *const impacts = world->scratch->impacts;
    for (size_t i = 0; i < 3 && i < impacts->heap.count; i++) {
        const Event *const event = &impacts->heap.items[i];
        const Slot ends[2] = {event->a, event->b};
        __builtin_prefetch(&world->pairs.items[event->pair]);
        for (int end = 0; end < 2; end++) {
            if (i > 0) {
                fetch_body(world, ends[end]);
                __builtin_prefetch(&world->scratch->flights[ends[end]].unpressed);
                __builtin_prefetch(&world->proxies.items[ends[end]]);
            } else if (world->proxies.items[ends[end]].first_pair != END_OF_LIST) {
                __builtin_prefetch(&world->pairs.items[world->proxies.items[ends[end]].first_pair]);
            }
        }
    }
}

void impacts_resolve(World *world, double h) {
    Scratch *const scratch = world->scratch;
    Impacts *const impacts = scratch->impacts;
    impacts->step = h;
    impacts->inv_step = 1 / h;
    for (size_t i = 0; i < scratch->watched.count; i++) {
        fetch_pairs_ahead(world, &scratch->watched, i);
        const Pair *const pair = &world->pairs.items[scratch->watched.items[i]];
        if (!scratch->flights[pair->a].loose && !scratch->flights[pair->b].loose) {
            foresee_pair(world, scratch->watched.items[i], h, false);
        }
    }
    for (size_t i = 0; i < scratch->loose.count; i++) {
        follow(world, scratch->loose.items[i], h);
    }
    for (size_t i = 0; i < scratch->loose.count; i++) {
        foresee_body(world, scratch->loose.items[i], h, false);
    }
    while (impacts->heap.count > 0 && world->status.condition == WORLD_SOUND) {
        const Event event = take_next(impacts);
        if (world->bodies.count >= LARGE_WORLD) {
            fetch_events_ahead(world);
        }
        handle(world, event);
    }
    impacts->heap.count = 0;
    for (size_t i = 0; i < scratch->loose.count; i++) {
        scratch->flights[scratch->loose.items[i]].stopped = false;
    }
}

void impacts_finish(World *world) {
    Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < scratch->loose.count; i++) {
        Flight *const flight = &scratch->flights[scratch->loose.items[i]];
        flight->loose = flight->pinched = false;
        if (scratch->vel[scratch->loose.items[i]].load > 0) {
            world->solids.items[scratch->loose.items[i]].jostled = JOSTLED_SLICES + 1;
        }
    }
    for (size_t i = 0; i < scratch->movers.count; i++) {
        Solid *const solid = &world->solids.items[scratch->movers.items[i]];
        solid->fatigue = (uint16_t)(solid->fatigue * 3 / 4);
        solid->spent = (uint8_t)(solid->spent - (solid->spent > 0));
        solid->jostled = (uint8_t)(solid->jostled - (solid->jostled > 0));
    }
    scratch->loose.count = 0;
    scratch->impacts->lossy_drawn = scratch->impacts->vital_drawn = 0;
}
