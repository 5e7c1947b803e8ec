/* What a user or a rule does to the bodies that are there. */
#include "internal.h"

#include "physics/query/cache.h"

/* Call this before moving a body between steps. Returns the body. */
static Body *displace(World *world, Slot slot) {
    sleep_wake_around(world, slot);
    world->colliders.items[slot].needs_bounds = world->colliders.items[slot].collides;
    body_note_change(world, slot);
    return &world->bodies.items[slot];
}

void world_teleport(World *world, BodyIndex body, Vec2 to) {
    Body *const moved = displace(world, body + 1);
    moved->pose.pos = to;
    moved->prev = moved->pose;
}

void world_set_pose(World *world, BodyIndex body, Pose pose, bool at_once) {
    const Pose old = world_bodies(world)[body].pose;
    if (vec_equal(old.pos, pose.pos) && old.angle == pose.angle) {
        return;
    }
    Body *const moved = displace(world, body + 1);
    moved->pose = pose;
    if (at_once && old.pos.x != pose.pos.x) {
        moved->prev.pos.x = moved->unsnapped.x = pose.pos.x;
    }
    if (at_once && old.pos.y != pose.pos.y) {
        moved->prev.pos.y = moved->unsnapped.y = pose.pos.y;
    }
    if (at_once && old.angle != pose.angle) {
        moved->prev.angle = pose.angle;
    }
}

static void set_motion(World *world, Slot slot, Vec2 vel, double spin) {
    Body *const pushed = &world->bodies.items[slot];
    if (pushed->type == BODY_STATIC || (vec_equal(pushed->vel, vel) && pushed->spin == spin)) {
        return;
    }
    if (pushed->type == BODY_KINEMATIC) {
        sleep_wake_around(world, slot);
    } else {
        sleep_wake(world, slot);
    }
    pushed->vel = vel;
    pushed->spin = spin;
    body_note_velocity(world, slot);
    cache_note_velocity(world, slot);
}

void world_set_velocity(World *world, BodyIndex body, Vec2 vel) {
    set_motion(world, body + 1, vel, world_bodies(world)[body].spin);
}

void world_set_spin(World *world, BodyIndex body, double spin) {
    set_motion(world, body + 1, world_bodies(world)[body].vel, spin);
}

/* A sleeping body may be held where it is by its old force, so the end of that wakes it too. */
void world_set_force(World *world, BodyIndex body, Vec2 force) {
    Vec2 *const acting = &world->cold_data.items[body + 1].force;
    if (!vec_is_zero(force) || (!vec_is_zero(*acting) && world_bodies(world)[body].asleep)) {
        sleep_wake(world, body + 1);
        world->has_forces = true;
    }
    *acting = force;
}

void world_clear_forces(World *world) {
    for (BodyIndex body = 0; body < world_body_count(world) && world->has_forces; body++) {
        world_set_force(world, body, (Vec2){0, 0});
    }
    world->has_forces = false;
}

Vec2 world_force(const World *world, BodyIndex body) {
    return world->cold_data.items[body + 1].force;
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
    links_follow_type(world, slot);
    joints_note_change(world);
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
