#include "sleep.h"

#include <stdlib.h>

#include "physics/force/forces.h"
#include "sets.h"
#include "tuning.h"

void sleep_wake(World *world, Slot slot) {
    world->details.items[slot].still_checks = world->details.items[slot].quiet_checks = 0;
    while (world->bodies.items[slot].asleep) {
        Detail *const detail = &world->details.items[slot];
        world->bodies.items[slot].asleep = false;
        world->solids.items[slot].awake = true;
        world->stale |= STALE_BODIES;
        slot = detail->next_sleeper;
        detail->next_sleeper = GROUND;
        detail->still_checks = detail->quiet_checks = 0;
    }
}

void sleep_wake_around(World *world, Slot slot) {
    const Proxy *const proxy = &world->proxies.items[slot];
    sleep_wake(world, slot);
    for (int32_t i = proxy->first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Pair *const pair = &world->pairs.items[i];
        if (pair->role != PAIR_IDLE) {
            sleep_wake(world, pair->a == slot ? pair->b : pair->a);
        }
    }
    for (int32_t i = proxy->first_link; i != END_OF_LIST;
         i = link_next(&world->links.items[i], slot)) {
        sleep_wake(world, world->links.items[i].a);
        sleep_wake(world, world->links.items[i].b);
    }
}

void sleep_interrupt(World *world, Slot slot) {
    Scratch *const scratch = world->scratch;
    Slot member = slot;
    do {
        scratch->flights[member].accel = forces_on(world, member, (Spatial){0});
        scratch->flights[member].touched = true;
        member = world->details.items[member].next_sleeper;
    } while (member != slot);
    sleep_wake(world, slot);
    scratch->woke = true;
}

/* How far the body has moved since the last check, over what counts as still. One that drifts
 * freely is never still, however slow: it is owed the textbook's result. */
static double restlessness(const World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    const Solid *const solid = &world->solids.items[slot];
    const Flight *const flight = &world->scratch->flights[slot];
    if (body->type != BODY_DYNAMIC || slot == world->grab.body + 1) {
        return HUGE_VAL;
    }
    const double limit =
        min_of(solid->collides ? STILL_DISTANCE * solid->size : HUGE_VAL, MOST_STILL_DISTANCE);
    const double fall = vec_length(spatial_linear(flight->accel)) * SLEEP_INTERVAL * SLEEP_INTERVAL;
    /* One that would have fallen far is only between two small bounces. */
    if (!flight->touched && fall < 8 * PILE_LENIENCY * limit) {
        const bool inert = body->vel.x == 0 && body->vel.y == 0 && body->spin == 0 && fall == 0 &&
                           flight->accel.angle == 0;
        return inert ? 0 : HUGE_VAL;
    }
    const Pose rest = world->details.items[slot].rest;
    const double turn = fabs(body->pose.angle - rest.angle) * RADIANS_PER_DEGREE;
    const double moved = vec_distance(body->pose.pos, rest.pos) + turn * body->reach;
    return max_of(moved, vec_length(body->vel) * SLEEP_INTERVAL / 2) / limit;
}

static uint8_t counted(uint8_t checks, bool passed) {
    return (uint8_t)(passed ? checks + (checks < STILL_CHECKS) : 0);
}

/* Returns whether any body may be ready to sleep. */
static bool count_still_checks(World *world) {
    bool any = false;
    for (size_t i = 0; i < world->scratch->awake.count; i++) {
        const Slot slot = world->scratch->awake.items[i];
        Detail *const detail = &world->details.items[slot];
        const double moved = restlessness(world, slot);
        const bool linked = world->proxies.items[slot].first_link != END_OF_LIST;
        detail->still_checks = counted(detail->still_checks, moved <= 1);
        detail->quiet_checks = counted(detail->quiet_checks, moved <= (linked ? 1 : PILE_LENIENCY));
        detail->rest = world->bodies.items[slot].pose;
        any = any || detail->quiet_checks == STILL_CHECKS;
    }
    return any;
}

static void join_if_awake(const World *world, Slot *islands, Slot a, Slot b) {
    if (world->solids.items[a].awake && world->solids.items[b].awake) {
        sets_join(islands, a, b);
    }
}

/* Whatever must stay awake is joined to the ground. */
static Slot *find_islands(const World *world) {
    const Scratch *const scratch = world->scratch;
    Slot *const islands = sets_create(slot_count(world));
    for (size_t i = 0; i < scratch->live.count; i++) {
        const Pair *const pair = &world->pairs.items[scratch->live.items[i]];
        if (pair->role != PAIR_IDLE) {
            join_if_awake(world, islands, pair->a, pair->b);
        }
    }
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        join_if_awake(world, islands, link->a, link->b);
        if (link->has_motor && link->motor_speed != 0) {
            sets_join(islands, link->a, GROUND);
            sets_join(islands, link->b, GROUND);
        }
    }
    return islands;
}

static void keep_the_restless_awake(const World *world, Slot *islands) {
    const IndexList awake = world->scratch->awake;
    int32_t *const sizes = memory_alloc(world->bodies.count, sizeof *sizes);
    for (size_t i = 0; i < awake.count; i++) {
        sizes[sets_find(islands, awake.items[i])]++;
    }
    for (size_t i = 0; i < awake.count; i++) {
        const Detail *const detail = &world->details.items[awake.items[i]];
        const bool in_pile = sizes[sets_find(islands, awake.items[i])] >= LEAST_PILE;
        if ((in_pile ? detail->quiet_checks : detail->still_checks) < STILL_CHECKS) {
            sets_join(islands, awake.items[i], GROUND);
        }
    }
    free(sizes);
}

static void fall_asleep(World *world, Slot slot, Slot first) {
    Body *const body = &world->bodies.items[slot];
    body->asleep = true;
    body->vel = (Vec2){0, 0};
    body->spin = 0;
    world->solids.items[slot].awake = false;
    world->details.items[slot].next_sleeper = world->details.items[first].next_sleeper;
    world->details.items[first].next_sleeper = slot;
    world->stale |= STALE_BODIES;
    world->prev_settled = false;
}

void sleep_update(World *world, double dt) {
    /* Under attraction, any body that moves changes the force on all the others. */
    if (!world->def.sleep || world->def.attraction != 0) {
        return;
    }
    world->sleep_clock += dt;
    if (world->sleep_clock < SLEEP_INTERVAL - TIME_ROUNDING) {
        return;
    }
    world->sleep_clock = 0;
    if (!count_still_checks(world)) {
        return;
    }
    Slot *const islands = find_islands(world);
    keep_the_restless_awake(world, islands);
    for (size_t i = 0; i < world->scratch->awake.count; i++) {
        const Slot slot = world->scratch->awake.items[i];
        const Slot first = sets_find(islands, slot);
        if (first != GROUND) {
            fall_asleep(world, slot, first);
        }
    }
    free(islands);
}
