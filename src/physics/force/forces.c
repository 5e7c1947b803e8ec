#include "forces.h"

#include <stdlib.h>
#include <string.h>

void forces_destroy(Forces *forces) {
    FREE_ALL(forces->field.items, forces->mean_vel.items, forces->mean_accel.items,
             forces->stage_place.items, forces->stage_vel.items, forces->kicks.items);
    assembly_free(&forces->assembly);
    attraction_free(&forces->attraction);
    free(forces);
}

/* The force on end a. A spring of no length has no axis, and is damped in every direction. */
static Vec2 spring_force(const LinkState *spring, Vec2 span, Vec2 parting) {
    if (spring->length == 0) {
        return vec_add_scaled(vec_scale(span, spring->stiffness), parting, spring->damping);
    }
    const double length = vec_length(span);
    const Vec2 axis = length > 0 ? (Vec2){span.x / length, span.y / length} : (Vec2){1, 0};
    return vec_scale(axis, spring->stiffness * (length - spring->length) +
                               spring->damping * vec_dot(parting, axis));
}

double forces_spring_tension(const World *world, const LinkState *spring) {
    const Slot ends[2] = {spring->a, spring->b};
    const Vec2 points[2] = {spring->point_a, spring->point_b};
    Vec2 speeds[2];
    for (int end = 0; end < 2; end++) {
        const Body *const body = &world->bodies.items[ends[end]];
        speeds[end] = velocity_at(spatial_of(body->vel, body->spin * RADIANS_PER_DEGREE),
                                  offset_after(world, ends[end], points[end], 0));
    }
    const Vec2 span =
        vec_sub(to_world(world, ends[1], points[1]), to_world(world, ends[0], points[0]));
    return vec_length(spring_force(spring, span, vec_sub(speeds[1], speeds[0])));
}

static void add_spring(const World *world, const LinkState *spring, const Spatial *place,
                       const Spatial *vel, Spatial *field) {
    const Slot a = spring->a;
    const Slot b = spring->b;
    const Vec2 offset_a = offset_after(world, a, spring->point_a, place[a].angle);
    const Vec2 offset_b = offset_after(world, b, spring->point_b, place[b].angle);
    const Vec2 span = vec_sub(vec_add(spatial_linear(place[b]), offset_b),
                              vec_add(spatial_linear(place[a]), offset_a));
    const Vec2 parting = vec_sub(velocity_at(vel[b], offset_b), velocity_at(vel[a], offset_a));
    const Vec2 force = spring_force(spring, span, parting);
    field[a] =
        spatial_add_scaled(field[a], response_to(&world->colliders.items[a], offset_a, force), 1);
    field[b] = spatial_sub(field[b], response_to(&world->colliders.items[b], offset_b, force));
}

void forces_evaluate(World *world, const Spatial *place, const Spatial *vel) {
    if (!forces_have_field(world)) {
        return;
    }
    Forces *const forces = world->scratch->forces;
    Spatial *const field = ARRAY_RESERVE(forces->field, world->bodies.count);
    memset(field, 0, world->bodies.count * sizeof *field);
    if (world->def.attraction != 0) {
        attraction_apply(&forces->attraction, world, place, field);
    }
    for (size_t i = 0; i < world->links.count && world->spring_count > 0; i++) {
        if (world->links.items[i].kind == LINK_SPRING) {
            add_spring(world, &world->links.items[i], place, vel, field);
        }
    }
    for (Slot slot = 1; slot < slot_count(world) && world->has_forces; slot++) {
        field[slot] =
            spatial_add_scaled(field[slot], spatial_of(world->cold_data.items[slot].force, 0),
                               world->colliders.items[slot].inv_mass);
    }
}
