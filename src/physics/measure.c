/* Sums and searches over a world, which leave it as it is. */
#include "physics/force/attraction.h"
#include "scratch.h"
#include "ticklab/base/hash.h"

static double spring_energy(const World *world) {
    double energy = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_SPRING) {
            const Vec2 a = to_world(world, link->a, link->point_a);
            const Vec2 b = to_world(world, link->b, link->point_b);
            const double stretch = vec_distance(a, b) - link->length;
            energy += link->stiffness * stretch * stretch / 2;
        }
    }
    return energy;
}

Energy world_energy(const World *world) {
    Energy energy = {.springs = spring_energy(world), .attraction = attraction_energy(world)};
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Body *const body = &world->bodies.items[slot];
        if (body->type == BODY_DYNAMIC) {
            const double inertia = inverse_or_zero(world->colliders.items[slot].inv_inertia);
            const double spin = body->spin * RADIANS_PER_DEGREE;
            energy.kinetic += body->mass * vec_dot(body->vel, body->vel) / 2;
            energy.rotational += inertia * spin * spin / 2;
            energy.gravity -= body->mass * vec_dot(world->def.gravity, body->pose.pos);
        }
    }
    energy.total =
        energy.kinetic + energy.rotational + energy.gravity + energy.springs + energy.attraction;
    return energy;
}

Momentum world_momentum(const World *world) {
    Momentum momentum = {{0, 0}, 0};
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Body *const body = &world->bodies.items[slot];
        if (body->type == BODY_DYNAMIC) {
            const double inertia = inverse_or_zero(world->colliders.items[slot].inv_inertia);
            momentum.linear = vec_add_scaled(momentum.linear, body->vel, body->mass);
            momentum.angular += body->mass * vec_cross(body->pose.pos, body->vel) +
                                inertia * body->spin * RADIANS_PER_DEGREE;
        }
    }
    return momentum;
}

uint64_t world_hash(const World *world) {
    uint64_t hash = HASH_START;
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Body *const body = &world->bodies.items[slot];
        const double values[] = {body->pose.pos.x, body->pose.pos.y, body->pose.angle,
                                 body->vel.x,      body->vel.y,      body->spin};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            hash = hash_double(hash, values[i]);
        }
    }
    for (size_t i = 0; i < world->variables.count; i++) {
        hash = hash_double(hash, world->variables.items[i]);
    }
    return hash;
}

int32_t world_body_count(const World *world) {
    return slot_count(world) - 1;
}

int32_t world_awake_count(const World *world) {
    return world->scratch ? (int32_t)world->scratch->awake.count : world_body_count(world);
}

const Body *world_bodies(const World *world) {
    return world->bodies.items + 1;
}
