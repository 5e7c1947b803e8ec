/* Islands of bodies that have come to rest are left out of the step until something stirs them. */
#include "internal.h"

#include <stdlib.h>

#include "physics/force/forces.h"
#include "regions.h"
#include "ticklab/base/sets.h"

void sleep_wake(World *world, Slot slot) {
    world->cold_data.items[slot].still_checks = world->cold_data.items[slot].quiet_checks = 0;
    while (world->bodies.items[slot].asleep) {
        ColdData *const cold = &world->cold_data.items[slot];
        world->bodies.items[slot].asleep = false;
        world->colliders.items[slot].awake = true;
        body_note_change(world, slot);
        slot = cold->next_sleeper;
        cold->next_sleeper = GROUND;
        cold->still_checks = cold->quiet_checks = 0;
    }
}

void sleep_wake_around(World *world, Slot slot) {
    const Proxy *const proxy = &world->proxies.items[slot];
    sleep_wake(world, slot);
    for (int32_t i = proxy->first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Pair *const pair = &world->pairs.items[i];
        if (pair->role != PAIR_IDLE) {
            sleep_wake(world, pair_other(pair, slot));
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
        scratch->body_steps[member].accel = forces_on(world, member, (Spatial){0});
        scratch->body_steps[member].touched = true;
        scratch->woke_elsewhere |= region_of(world, member) != scratch->region;
        member = world->cold_data.items[member].next_sleeper;
    } while (member != slot);
    sleep_wake(world, slot);
    scratch->woke = scratch->cut_short = true;
}

/* How far the body has moved since the last check, over what counts as still. A body that drifts
 * freely is never still, however slow, because it must get the integrator's exact result. */
static double restlessness(const World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    const Collider *const collider = &world->colliders.items[slot];
    const BodyStep *const body_step = &world->scratch->body_steps[slot];
    if (body->type != BODY_DYNAMIC || slot == world->grab.body + 1) {
        return HUGE_VAL;
    }
    const double limit = min_of(collider->collides ? STILL_DISTANCE * collider->size : HUGE_VAL,
                                MOST_STILL_DISTANCE);
    const double fall =
        vec_length(spatial_linear(body_step->accel)) * SLEEP_INTERVAL * SLEEP_INTERVAL;
    /* If nothing touched it but its forces would have moved it far since the last check, it is only
     * between two small bounces, and is judged by its distance below. */
    if (!body_step->touched && fall < 8 * PILE_LENIENCY * limit) {
        const bool inert =
            vec_is_zero(body->vel) && body->spin == 0 && fall == 0 && body_step->accel.angle == 0;
        return inert ? 0 : HUGE_VAL;
    }
    const Pose rest = world->cold_data.items[slot].rest;
    const double turn = fabs(body->pose.angle - rest.angle) * RADIANS_PER_DEGREE;
    const double moved = vec_distance(body->pose.pos, rest.pos) + turn * body->reach;
    /* Without any force, bodies that only touch each other would drift on for ever. */
    return max_of(moved, vec_length(body->vel) * SLEEP_INTERVAL / 2) /
           (fall == 0 ? WEIGHTLESS_STILL * limit : limit);
}

static uint8_t counted(uint8_t checks, bool passed) {
    return (uint8_t)(passed ? checks + (checks < STILL_CHECKS) : 0);
}

static bool is_due(const World *world, Slot slot) {
    return world->scratch->region_steps.items[region_of(world, slot)].due;
}

/* Marks the regions whose time for a check has come, and returns whether there are any. */
static bool advance_clocks(World *world, double dt) {
    bool any = false;
    for (size_t i = 0; i < world->regions.count; i++) {
        RegionStep *const step = &world->scratch->region_steps.items[i];
        double *const clock = &world->regions.items[i].sleep_clock;
        *clock += step->first_awake != GROUND ? dt : 0;
        step->due = *clock >= SLEEP_INTERVAL - TIME_ROUNDING;
        *clock = step->due ? 0 : *clock;
        any = any || step->due;
    }
    return any;
}

/* Returns whether any body may be ready to sleep. */
static bool count_still_checks(World *world) {
    bool any = false;
    for (size_t i = 0; i < world->scratch->awake.count; i++) {
        const Slot slot = world->scratch->awake.items[i];
        if (!is_due(world, slot)) {
            continue;
        }
        ColdData *const cold = &world->cold_data.items[slot];
        const double moved = restlessness(world, slot);
        const bool linked = world->proxies.items[slot].first_link != END_OF_LIST;
        cold->still_checks = counted(cold->still_checks, moved <= 1);
        cold->quiet_checks = counted(cold->quiet_checks, moved <= (linked ? 1 : PILE_LENIENCY));
        cold->rest = world->bodies.items[slot].pose;
        any = any || cold->quiet_checks == STILL_CHECKS;
    }
    return any;
}

static void join_if_awake(const World *world, Slot *islands, Slot a, Slot b) {
    if (world->colliders.items[a].awake && world->colliders.items[b].awake) {
        sets_join(islands, a, b);
    }
}

/* Unlike those of islands.h, these are not connected by idle pairs. Whatever must stay awake is
 * joined to the ground. */
static Slot *find_islands(const World *world) {
    Slot *const islands = sets_create(slot_count(world));
    for (size_t i = 0; i < world->pairs.count; i++) {
        const Pair *const pair = &world->pairs.items[i];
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

static void join_restless_to_ground(const World *world, Slot *islands) {
    const IndexList awake = world->scratch->awake;
    int32_t *const sizes = memory_alloc(world->bodies.count, sizeof *sizes);
    for (size_t i = 0; i < awake.count; i++) {
        sizes[sets_find(islands, awake.items[i])]++;
    }
    for (size_t i = 0; i < awake.count; i++) {
        const ColdData *const cold = &world->cold_data.items[awake.items[i]];
        const bool in_pile = sizes[sets_find(islands, awake.items[i])] >= LEAST_PILE;
        if ((in_pile ? cold->quiet_checks : cold->still_checks) < STILL_CHECKS ||
            !is_due(world, awake.items[i])) {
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
    world->colliders.items[slot].awake = false;
    world->cold_data.items[slot].next_sleeper = world->cold_data.items[first].next_sleeper;
    world->cold_data.items[first].next_sleeper = slot;
    body_note_change(world, slot);
}

void sleep_update(World *world, double dt) {
    /* Under attraction, any body that moves changes the force on all the others. */
    if (!world->def.sleep || world->def.attraction != 0) {
        return;
    }
    if (!advance_clocks(world, dt) || !count_still_checks(world)) {
        return;
    }
    Slot *const islands = find_islands(world);
    join_restless_to_ground(world, islands);
    for (size_t i = 0; i < world->scratch->awake.count; i++) {
        const Slot slot = world->scratch->awake.items[i];
        const Slot first = sets_find(islands, slot);
        if (first != GROUND) {
            fall_asleep(world, slot, first);
        }
    }
    free(islands);
}
