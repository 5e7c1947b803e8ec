/* What a user does to the bodies that are there. */
#include "bodies.h"
#include "sleep.h"

void world_teleport(World *world, BodyIndex body, Vec2 to) {
    const Slot slot = body + 1;
    sleep_wake_around(world, slot);
    Body *const moved = &world->bodies.items[slot];
    moved->pose.pos = to;
    moved->prev = moved->pose;
    world->colliders.items[slot].needs_bounds = world->colliders.items[slot].collides;
    world->stale |= STALE_BODIES;
    world->prev_settled = false;
}

void world_set_velocity(World *world, BodyIndex body, Vec2 vel) {
    const Slot slot = body + 1;
    Body *const pushed = &world->bodies.items[slot];
    if (pushed->type == BODY_STATIC || vec_equal(pushed->vel, vel)) {
        return;
    }
    if (pushed->type == BODY_KINEMATIC) {
        sleep_wake_around(world, slot);
    } else {
        sleep_wake(world, slot);
    }
    pushed->vel = vel;
    body_note_velocity(world, slot);
}

void world_set_pinned(World *world, BodyIndex body, bool pinned) {
    const Slot slot = body + 1;
    const BodyType type = pinned ? BODY_STATIC : BODY_DYNAMIC;
    if (world->bodies.items[slot].type == type) {
        return;
    }
    sleep_wake_around(world, slot);
    if (pinned && world->def.attraction != 0) {
        /* A static body attracts only with a mass of its own. */
        world->cold_data.items[slot].mass = world->bodies.items[slot].mass;
    }
    if (pinned && world->grab.body == body) {
        world_release(world);
    }
    world->bodies.items[slot].pinned = pinned;
    body_take_type(world, slot, type);
    world->stale |= STALE_JOINTS;
}

void world_blast(World *world, Vec2 centre, double radius, double speed) {
    for (BodyIndex index = 0; index < world_body_count(world); index++) {
        const Body *const body = &world_bodies(world)[index];
        const Vec2 offset = vec_sub(body->pose.pos, centre);
        const double distance = vec_length(offset);
        if (body->type == BODY_DYNAMIC && distance < radius) {
            const Vec2 away =
                distance > 0 ? (Vec2){offset.x / distance, offset.y / distance} : (Vec2){0, 1};
            world_set_velocity(world, index,
                               vec_add_scaled(body->vel, away, speed * (1 - distance / radius)));
        }
    }
}
