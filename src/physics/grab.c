/* The soft link by which a user holds a body. */
#include "internal.h"

#include "regions.h"

void world_grab(World *world, BodyIndex body, Vec2 point) {
    world_release(world);
    if (world_bodies(world)[body].type != BODY_DYNAMIC) {
        return;
    }
    sleep_wake(world, body + 1);
    body_note_change(world, body + 1);
    world->grab = (Grab){body, point, to_world(world, body + 1, point)};
}

void world_drag(World *world, Vec2 target) {
    world->grab.target = target;
}

void world_release(World *world) {
    body_note_change(world, world->grab.body + 1);
    world->grab = (Grab){.body = NO_BODY};
}

Grab world_grabbed(const World *world) {
    return world->grab;
}

bool grab_is_in_region(const World *world) {
    return world->grab.body != NO_BODY &&
           region_of(world, world->grab.body + 1) == world->scratch->region;
}

/* The impulse at `offset` that changes that point's velocity by `change`. */
static Vec2 impulse_for(const Collider *collider, Vec2 offset, Vec2 change) {
    /* The point's inverse mass is 1/m + (t t^T)/I, with t across the offset; Sherman and Morrison
     * give its inverse. */
    const Vec2 across = vec_perp(offset);
    const double turning = collider->inv_inertia /
                           (collider->inv_mass + collider->inv_inertia * vec_dot(across, across));
    return vec_scale(vec_add_scaled(change, across, -turning * vec_dot(across, change)),
                     1 / collider->inv_mass);
}

/* A critically damped spring, stepped implicitly so that no substep is too long for it. */
void grab_pull(World *world, double h) {
    if (!grab_is_in_region(world)) {
        return;
    }
    const Slot slot = world->grab.body + 1;
    const Collider *const collider = &world->colliders.items[slot];
    const Spatial place = world->scratch->place[slot];
    Spatial *const vel = &world->scratch->vel[slot];
    BodyStep *const body_step = &world->scratch->body_steps[slot];
    const Vec2 offset = offset_after(world, slot, world->grab.point, place.angle);
    const Vec2 error = vec_sub(world->grab.target, vec_add(spatial_linear(place), offset));
    const Vec2 speed = velocity_at(*vel, offset);

    const double yield = 1 / ((1 + GRAB_RATE * h) * (1 + GRAB_RATE * h));
    const Vec2 wanted = vec_scale(vec_add_scaled(speed, error, GRAB_RATE * GRAB_RATE * h), yield);
    Vec2 change = vec_sub(wanted, speed);
    const double size = vec_length(change);
    if (size > GRAB_STRENGTH * h) {
        change = vec_scale(change, GRAB_STRENGTH * h / size);
    }
    Spatial kick = response_to(collider, offset, impulse_for(collider, offset, change));
    kick.angle -= vel->angle * GRAB_SPIN_DAMPING * h;
    *vel = spatial_add_scaled(*vel, kick, 1);
    body_step->unpressed = spatial_add_scaled(body_step->unpressed, kick, 1);
    body_step->touched = true;
}
