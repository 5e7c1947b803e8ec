#include "impacts.h"

#include "internal.h"
#include "physics/collision/broad.h"
#include "physics/collision/collision.h"
#include "physics/collision/roles.h"
#include "physics/collision/ties.h"
#include "physics/internal.h"
#include "physics/islands.h"

typedef struct {
    double time; /* before the end of the substep */
    int32_t pair;
    Slot a, b;
    uint32_t impacts; /* the sum of the two bodies' counts when it was predicted */
} ImpactEvent;

/* The impacts that have been predicted, in a binary heap with the earliest first. */
typedef ARRAY_OF(ImpactEvent) ImpactQueue;

/* Events that compare equal are of one pair and one moment, and all but one of them are
 * outdated. */
static bool precedes(ImpactEvent a, ImpactEvent b) {
    return a.time > b.time || (a.time == b.time && a.pair < b.pair);
}

static void queue_push(ImpactQueue *queue, ImpactEvent event) {
    ARRAY_PUSH(*queue, event);
    ImpactEvent *const heap = queue->items;
    size_t hole = queue->count - 1;
    for (; hole > 0 && precedes(event, heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = event;
}

static ImpactEvent queue_pop(ImpactQueue *queue) {
    ImpactEvent *const heap = queue->items;
    const ImpactEvent next = heap[0];
    const size_t count = --queue->count;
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

struct Impacts {
    Cluster cluster;
    ImpactQueue queue;
    double step, inv_step;
};

Impacts *impacts_create(void) {
    return memory_alloc(1, sizeof(Impacts));
}

void impacts_destroy(Impacts *impacts) {
    cluster_free(&impacts->cluster);
    FREE_ALL(impacts->queue.items, impacts);
}

static uint32_t impacts_so_far(const Scratch *scratch, const Pair *pair) {
    return (uint32_t)scratch->body_steps[pair->a].impacts + scratch->body_steps[pair->b].impacts;
}

/* The widest gap at which a point counts as touching. A resting pair that bounces always counts:
 * otherwise the solver would absorb an impact before it had crossed the pair's tiny gap, and
 * Newton's cradle would not pass it on. */
static double touch_distance(const World *world, const Pair *pair, const Moment *moment) {
    const bool resting =
        pair->role == PAIR_CONTACT && pair_bounce(world, pair) > 0 && !in_cooldown(world, pair);
    return SLOP * pair_size(world, pair) + (resting ? max_of(moment->manifold.distance, 0) : 0);
}

/* Returns the time at which a contact needs an impact as well, or NEVER. roles.h says why it
 * would. */
static double impact_on_contact(World *world, const Pair *pair, double now, bool struck) {
    const Scratch *const scratch = world->scratch;
    if (struck && (pair_bounce(world, pair) > 0 || is_pinched(scratch, pair)) &&
        !in_cooldown(world, pair)) {
        Moment moment;
        sweep_moment(&moment, world, pair, now, scratch->impacts->inv_step);
        if (moment_approach(&moment, touch_distance(world, pair, &moment)) >
            bounce_threshold(world, pair, moment.manifold.normal)) {
            return now;
        }
    }
    const Spatial a = scratch->vel[pair->a];
    const Spatial b = scratch->vel[pair->b];
    const double speed = fabs(b.x - a.x) + fabs(b.y - a.y) +
                         fabs(a.angle) * world->colliders.items[pair->a].arm +
                         fabs(b.angle) * world->colliders.items[pair->b].arm;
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
    return moment_approach(&moment, touch_distance(world, pair, &moment)) >
                   REST_SPEED * pair_size(world, pair)
               ? now
               : NEVER;
}

HOT void predict_pair(World *world, int32_t index, double now, bool struck) {
    const Pair *const pair = &world->pairs.items[index];
    if (pair->role != PAIR_CONTACT && world->def.ccd && sweep_clears(world, pair, now)) {
        return;
    }
    const double time = impact_time(world, pair, now, struck);
    if (time >= 0) {
        queue_push(
            &world->scratch->impacts->queue,
            (ImpactEvent){time, index, pair->a, pair->b, impacts_so_far(world->scratch, pair)});
    }
    /* What an impact passes on at once is left to go from body to body, as in Newton's cradle. */
    if (time >= 0 && (!struck || time < now - TIE_TIME)) {
        ties_note(world, index, time);
    }
}

/* A body that is off course may meet new neighbours: has the broad phase look along its path. */
static void follow(World *world, Slot slot, double now) {
    const Scratch *const scratch = world->scratch;
    const Vec2 from = spatial_linear(place_before(scratch, slot, now, scratch->impacts->inv_step));
    const Vec2 to = spatial_linear(scratch->place[slot]);
    if (world->def.ccd && world->status.condition == WORLD_SOUND) {
        broad_follow(world, slot, box_union((Box){from, from}, (Box){to, to}));
    }
}

/* Unless the body has just been struck, a pair of two bodies that are both off course is predicted
 * only once, by its first. */
static void predict_body(World *world, Slot slot, double now, bool struck) {
    const BodyStep *const body_steps = world->scratch->body_steps;
    int64_t *const effort = island_effort(world, slot);
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Slot first = world->pairs.items[i].a;
        --*effort;
        if (struck || first == slot || !body_steps[first].off_course) {
            predict_pair(world, i, now, struck);
        }
    }
}

static bool can_afford(World *world, const Pair *pair, bool vital) {
    const Slot slot = dynamic_end(world, pair->a, pair->b);
    if (*island_effort(world, slot) <= 0) {
        return false;
    }
    const int limit = (vital ? MOST_VITAL_IMPACTS : MOST_LOSSY_IMPACTS) * ONE_IMPACT;
    if (world->colliders.items[pair->a].recent_impacts < limit &&
        world->colliders.items[pair->b].recent_impacts < limit) {
        return true;
    }
    /* Two bodies that do not bounce and keep meeting are rocking on each other. */
    if (!vital && pair_bounce(world, pair) == 0) {
        return false;
    }
    Budget *const budget = island_budget(world, slot);
    return vital ? budget->vital_drawn++ < VITAL_POOL : budget->lossy_drawn++ < LOSSY_POOL;
}

/* Leaves the pair to the solver from the next slice on. Meanwhile a body that would pass through
 * something immovable waits where it is. */
static void start_cooldown(World *world, const Pair *pair, double time, bool must_stop) {
    Scratch *const scratch = world->scratch;
    const Slot ends[2] = {pair->a, pair->b};
    for (int i = 0; i < 2; i++) {
        const Slot slot = ends[i];
        if (!world->colliders.items[slot].awake ||
            !collider_is_dynamic(&world->colliders.items[slot])) {
            continue;
        }
        world->colliders.items[slot].cooldown = COOLDOWN_SLICES;
        if (must_stop) {
            scratch->place[slot] = place_before(scratch, slot, time, scratch->impacts->inv_step);
            scratch->body_steps[slot].stopped = scratch->body_steps[slot].touched = true;
            scratch->body_steps[slot].impacts++;
            set_off_course(scratch, slot);
        }
    }
}

static void apply(World *world, Slot slot, Spatial change, double time) {
    Scratch *const scratch = world->scratch;
    BodyStep *const body_step = &scratch->body_steps[slot];
    if (!world->colliders.items[slot].awake) {
        sleep_interrupt(world, slot);
    }
    scratch->vel[slot] = spatial_add_scaled(scratch->vel[slot], change, 1);
    scratch->place[slot] = spatial_add_scaled(scratch->place[slot], change, time);
    body_step->unpressed = spatial_add_scaled(body_step->unpressed, change, 1);
    body_step->touched = true;
    body_step->impacts++;
}

static void strike(World *world, const Pair *pair, const ImpactResponse *response, double time) {
    for (int i = 0; i < response->count; i++) {
        Collider *const collider = &world->colliders.items[response->slots[i]];
        if (collider_is_dynamic(collider)) {
            const bool counts = (response->slots[i] == pair->a || response->slots[i] == pair->b) &&
                                collider->recent_impacts < UINT16_MAX / 2;
            collider->recent_impacts = (uint16_t)(collider->recent_impacts + counts * ONE_IMPACT);
            apply(world, response->slots[i], response->changes[i], time);
        }
    }
    for (int i = 0; i < response->count; i++) {
        const Collider *const collider = &world->colliders.items[response->slots[i]];
        if (collider_is_dynamic(collider) && collider->collides) {
            set_off_course(world->scratch, response->slots[i]);
            follow(world, response->slots[i], time);
            predict_body(world, response->slots[i], time, true);
        }
    }
}

/* Whether the body meets two others at this time. An outdated event that comes before the body's
 * first meeting leaves the tie in place. */
static bool take_tie(const World *world, Slot slot, double time) {
    return time <= world->scratch->first_meetings.items[slot].time + SEAM_TIE_TIME &&
           ties_take(world, slot);
}

static void resolve_event(World *world, ImpactEvent event) {
    const Scratch *const scratch = world->scratch;
    const Pair pair = world->pairs.items[event.pair];
    const bool tied_a = take_tie(world, pair.a, event.time);
    const bool tied_b = take_tie(world, pair.b, event.time);
    if (event.impacts != impacts_so_far(scratch, &pair) || scratch->body_steps[pair.a].stopped ||
        scratch->body_steps[pair.b].stopped) {
        return;
    }
    Moment moment;
    sweep_moment(&moment, world, &pair, event.time, scratch->impacts->inv_step);
    const double touch = touch_distance(world, &pair, &moment);
    const ImpactRuling ruling =
        rule_on_impact(world, &pair, moment.manifold.normal, moment_approach(&moment, touch));
    if (!ruling.needed) {
        return;
    }
    touch_note_hit(world, &pair);
    world->scratch->cut_short |= drags_a_link(world, &pair);
    if (!can_afford(world, &pair, ruling.vital)) {
        start_cooldown(world, &pair, event.time, ruling.must_block);
        return;
    }
    if (ruling.pinches) {
        scratch->body_steps[pair_lighter(world, &pair)].pinched = true;
    }
    ImpactResponse response;
    response.time = event.time;
    if (!cluster_resolve(&scratch->impacts->cluster, &response, world,
                         &world->pairs.items[event.pair], &moment, touch, ruling.bounce,
                         tied_a || tied_b, scratch->impacts->inv_step)) {
        bounce_resolve(&response, world, &pair, &moment, touch, ruling.bounce);
    }
    strike(world, &pair, &response, event.time);
}

/* The top of the heap is next, and one of the two below it comes after that. */
static void prefetch_events(const World *world) {
    const Impacts *const impacts = world->scratch->impacts;
    for (size_t i = 0; i < 3 && i < impacts->queue.count; i++) {
        const ImpactEvent *const event = &impacts->queue.items[i];
        const Slot ends[2] = {event->a, event->b};
        __builtin_prefetch(&world->pairs.items[event->pair]);
        for (int end = 0; end < 2; end++) {
            if (i > 0) {
                prefetch_body(world, ends[end]);
                __builtin_prefetch(&world->scratch->body_steps[ends[end]].unpressed);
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
        prefetch_pairs(world, &scratch->watched, i);
        const Pair *const pair = &world->pairs.items[scratch->watched.items[i]];
        if (!scratch->body_steps[pair->a].off_course && !scratch->body_steps[pair->b].off_course) {
            predict_pair(world, scratch->watched.items[i], h, false);
        }
    }
    for (size_t i = 0; i < scratch->off_course.count; i++) {
        follow(world, scratch->off_course.items[i], h);
    }
    for (size_t i = 0; i < scratch->off_course.count; i++) {
        prefetch_pair_lists(world, &scratch->off_course, i);
        predict_body(world, scratch->off_course.items[i], h, false);
    }
    while (impacts->queue.count > 0 && world->status.condition == WORLD_SOUND) {
        const ImpactEvent event = queue_pop(&impacts->queue);
        if (world->bodies.count >= LARGE_WORLD) {
            prefetch_events(world);
        }
        resolve_event(world, event);
    }
    impacts->queue.count = 0;
    for (size_t i = 0; i < scratch->off_course.count; i++) {
        scratch->body_steps[scratch->off_course.items[i]].stopped = false;
    }
}

void impacts_finish(World *world) {
    Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < scratch->off_course.count; i++) {
        BodyStep *const body_step = &scratch->body_steps[scratch->off_course.items[i]];
        body_step->off_course = body_step->pinched = false;
        if (scratch->vel[scratch->off_course.items[i]].load > 0) {
            world->colliders.items[scratch->off_course.items[i]].jostled = JOSTLED_SLICES + 1;
        }
    }
    for (size_t i = 0; i < scratch->movers.count; i++) {
        Collider *const collider = &world->colliders.items[scratch->movers.items[i]];
        collider->recent_impacts = (uint16_t)(collider->recent_impacts * 3 / 4);
        collider->cooldown = (uint8_t)(collider->cooldown - (collider->cooldown > 0));
        collider->jostled = (uint8_t)(collider->jostled - (collider->jostled > 0));
    }
    scratch->off_course.count = 0;
}
