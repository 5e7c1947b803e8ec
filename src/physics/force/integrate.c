/* The four textbook integrators, at the two ends of a tick.
 *
 * In between, bodies fly at the acceleration that they began with, and contacts and joints act on
 * them. One that gets no impulse ends with the textbook result, worked out afresh. One that does
 * keeps what the solver gave it, and has its velocity corrected for the change in its acceleration
 * as in velocity Verlet; under Euler's method it goes without, and gains energy as it should. */

#include <string.h>

#include "forces.h"
#include "physics/direct/projection.h"
#include "physics/walls.h"

static Spatial start_place(const Body *body) {
    return spatial_of(body->pose.pos, 0);
}

static Spatial start_vel(const Body *body) {
    return spatial_of(body->vel, body->spin * RADIANS_PER_DEGREE);
}

static void copy_by_slot(SpatialList *list, const Spatial *from, size_t count) {
    memcpy(ARRAY_RESERVE(*list, count), from, count * sizeof *from);
}

/* Leaves the mean slopes over the tick in `mean_vel` and `mean_accel`. They are
 * summed as differences from the first stage, so that a slope that is constant comes out exact. */
static void run_rk4(World *world, double dt) {
    static const double weights[] = {0, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    static const double advances[] = {0.5, 0.5, 1, 0};
    Scratch *const scratch = world->scratch;
    Forces *const forces = scratch->forces;
    copy_by_slot(&forces->stage_place, scratch->place, world->bodies.count);
    copy_by_slot(&forces->stage_vel, scratch->vel, world->bodies.count);
    copy_by_slot(&forces->mean_vel, scratch->vel, world->bodies.count);
    ARRAY_RESERVE(forces->mean_accel, world->bodies.count);
    for (size_t stage = 0; stage < COUNT_OF(weights); stage++) {
        if (stage > 0) {
            forces_evaluate(world, forces->stage_place.items, forces->stage_vel.items);
        }
        for (size_t i = 0; i < scratch->awake.count; i++) {
            const Slot slot = scratch->awake.items[i];
            const Spatial first = scratch->body_steps[slot].accel;
            const Spatial vel = forces->stage_vel.items[slot];
            const Spatial accel = forces_on(world, slot, vel);
            Spatial *const mean_vel = &forces->mean_vel.items[slot];
            Spatial *const mean_accel = &forces->mean_accel.items[slot];
            *mean_vel =
                spatial_add_scaled(*mean_vel, spatial_sub(vel, scratch->vel[slot]), weights[stage]);
            *mean_accel = stage == 0 ? first
                                     : spatial_add_scaled(*mean_accel, spatial_sub(accel, first),
                                                          weights[stage]);
            forces->stage_place.items[slot] =
                spatial_add_scaled(scratch->place[slot], vel, advances[stage] * dt);
            forces->stage_vel.items[slot] =
                spatial_add_scaled(scratch->vel[slot], accel, advances[stage] * dt);
        }
    }
}

/* The first-order methods end a tick beyond the parabola or short of it, by half a tick's change in
 * velocity times the tick. So a body in free flight gets its acceleration times this time as extra
 * velocity during the tick. The path that is searched for impacts then ends where the method puts
 * the body. */
static double extra_kick_time(const World *world, Slot slot, double dt) {
    if (world->colliders.items[slot].was_pressed || dt > LONGEST_SPAN) {
        return 0;
    }
    return world->def.integrator == INTEGRATOR_EULER ? -dt / 2 : dt / 2;
}

static bool is_first_order(const World *world) {
    return world->def.integrator == INTEGRATOR_EULER ||
           world->def.integrator == INTEGRATOR_SEMI_IMPLICIT;
}

void integrate_begin(World *world, double dt) {
    Scratch *const scratch = world->scratch;
    const IndexList awake = scratch->awake;
    for (size_t i = 0; i < awake.count && forces_have_field(world); i++) {
        const Body *const body = &world->bodies.items[awake.items[i]];
        scratch->place[awake.items[i]] = start_place(body);
        scratch->vel[awake.items[i]] = start_vel(body);
    }
    forces_evaluate(world, scratch->place, scratch->vel);
    const bool first_order = is_first_order(world);
    for (size_t i = 0; i < awake.count; i++) {
        const Slot slot = awake.items[i];
        const Spatial vel = start_vel(&world->bodies.items[slot]);
        const Spatial accel = forces_on(world, slot, vel);
        scratch->place[slot] = start_place(&world->bodies.items[slot]);
        scratch->vel[slot] =
            first_order ? spatial_add_scaled(vel, accel, extra_kick_time(world, slot, dt)) : vel;
        scratch->body_steps[slot].accel = accel;
        scratch->body_steps[slot].touched = scratch->body_steps[slot].pressed = false;
    }
    if (world->def.integrator == INTEGRATOR_RK4) {
        run_rk4(world, dt);
    }
}

/* Under Verlet, this leaves the velocity at the half step. */
HOT void follow_textbook(World *world, Slot slot, double dt) {
    Scratch *const scratch = world->scratch;
    const Spatial vel = start_vel(&world->bodies.items[slot]);
    const Spatial accel = scratch->body_steps[slot].accel;
    Spatial mean_vel = vel;
    Spatial end_vel = spatial_add_scaled(vel, accel, dt);
    switch (world->def.integrator) {
    case INTEGRATOR_EULER:
        break;
    case INTEGRATOR_SEMI_IMPLICIT:
        mean_vel = end_vel;
        break;
    case INTEGRATOR_VERLET:
        mean_vel = end_vel = spatial_add_scaled(vel, accel, dt / 2);
        break;
    case INTEGRATOR_RK4:
        mean_vel = scratch->forces->mean_vel.items[slot];
        end_vel = spatial_add_scaled(vel, scratch->forces->mean_accel.items[slot], dt);
        break;
    }
    scratch->place[slot] =
        spatial_add_scaled(start_place(&world->bodies.items[slot]), mean_vel, dt);
    scratch->vel[slot] = end_vel;
}

/* Whether a touched body's velocity needs nothing more, as in most worlds. */
static bool velocities_are_final(const World *world) {
    return !is_first_order(world) && !forces_have_field(world) && world->def.drag == 0;
}

HOT Spatial final_velocity(const World *world, Slot slot, double dt) {
    const BodyStep *const body_step = &world->scratch->body_steps[slot];
    const Integrator method = world->def.integrator;
    Spatial vel = world->scratch->vel[slot];
    if (!body_step->touched) {
        return method == INTEGRATOR_VERLET
                   ? spatial_add_scaled(vel, forces_on(world, slot, vel), dt / 2)
                   : vel;
    }
    if (is_first_order(world) && !body_step->pressed) {
        vel = spatial_add_scaled(vel, body_step->accel, -extra_kick_time(world, slot, dt));
    }
    if (method == INTEGRATOR_EULER || (!forces_have_field(world) && world->def.drag == 0)) {
        return vel;
    }
    const Spatial change = spatial_sub(forces_on(world, slot, vel), body_step->accel);
    return spatial_add_scaled(vel, change, min_of(dt, LONGEST_SPAN) / 2);
}

HOT bool is_sound(Spatial s) {
    return fabs(s.x) <= BLOW_UP_SIZE && fabs(s.y) <= BLOW_UP_SIZE && fabs(s.angle) <= BLOW_UP_SIZE;
}

/* A spin that nothing has changed stays in degrees throughout, so round numbers stay round. */
HOT void commit(World *world, Slot slot, Spatial vel, double dt) {
    Body *const body = &world->bodies.items[slot];
    const Spatial place = world->scratch->place[slot];
    if (!is_sound(place) || !is_sound(vel)) {
        if (world->status.condition == WORLD_SOUND) {
            world->status = (WorldStatus){WORLD_BLOWN_UP, .culprit = body->name};
        }
        return;
    }
    const double spin = body->spin * RADIANS_PER_DEGREE;
    body->pose.pos = spatial_linear(place);
    body->pose.angle +=
        place.angle == spin * dt ? body->spin * dt : place.angle * DEGREES_PER_RADIAN;
    body->vel = spatial_linear(vel);
    body->spin = vel.angle == spin ? body->spin : vel.angle * DEGREES_PER_RADIAN;
}

HOT void finish(World *world, Slot slot, double dt, bool is_final, Box inside) {
    const Scratch *const scratch = world->scratch;
    commit(world, slot, is_final ? scratch->vel[slot] : final_velocity(world, slot, dt), dt);
    world->colliders.items[slot].was_pressed = scratch->body_steps[slot].pressed;
    const Vec2 pos = world->bodies.items[slot].pose.pos;
    if (pos.x <= inside.low.x || pos.x >= inside.high.x || pos.y <= inside.low.y ||
        pos.y >= inside.high.y) {
        ARRAY_PUSH(world->scratch->strays, slot);
    }
}

static bool needs_final_field(const World *world) {
    const Scratch *const scratch = world->scratch;
    if (!forces_have_field(world) || world->def.integrator == INTEGRATOR_EULER) {
        return false;
    }
    bool needed = world->def.integrator == INTEGRATOR_VERLET;
    for (size_t i = 0; i < scratch->awake.count && !needed; i++) {
        const Slot slot = scratch->awake.items[i];
        needed = scratch->body_steps[slot].touched || scratch->vel[slot].load > 0;
    }
    return needed;
}

static void finish_in_new_field(World *world, double dt, Box inside) {
    Scratch *const scratch = world->scratch;
    const IndexList awake = scratch->awake;
    Spatial *const kicks = ARRAY_RESERVE(scratch->forces->kicks, world->bodies.count);
    forces_evaluate(world, scratch->place, scratch->vel);
    for (size_t i = 0; i < awake.count; i++) {
        const Slot slot = awake.items[i];
        const Spatial vel = final_velocity(world, slot, dt);
        kicks[slot] =
            scratch->body_steps[slot].touched ? spatial_sub(vel, scratch->vel[slot]) : (Spatial){0};
        scratch->vel[slot] = vel;
    }
    project_kicks(world, &scratch->forces->assembly, kicks);
    for (size_t i = 0; i < awake.count; i++) {
        finish(world, awake.items[i], dt, true, inside);
    }
}

void integrate_end(World *world, double dt) {
    Scratch *const scratch = world->scratch;
    const bool two_passes = needs_final_field(world);
    const bool are_final = velocities_are_final(world);
    const Box inside = walls_inside(&world->def);
    const IndexList awake = scratch->awake;
    for (size_t i = 0; i < awake.count; i++) {
        const Slot slot = awake.items[i];
        BodyStep *const body_step = &scratch->body_steps[slot];
        const bool pressed = body_step->pressed | (scratch->vel[slot].load > 0);
        const bool touched = body_step->touched | pressed;
        body_step->pressed = pressed;
        body_step->touched = touched;
        if (!touched) {
            follow_textbook(world, slot, dt);
        }
        if (!two_passes) {
            finish(world, slot, dt, touched && are_final, inside);
        }
    }
    if (two_passes) {
        finish_in_new_field(world, dt, inside);
    }
}
