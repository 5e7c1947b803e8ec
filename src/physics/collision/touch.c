/* Whether two bodies touch, for a game's rules. A bounce begins and ends within a step, so hit
 * events are noted as they happen. Nothing here changes how anything moves. */
#include "collision.h"

#include "narrow.h"
#include "physics/shape.h"

void world_keep_hit_events(World *world) {
    world->keeps_hit_events = true;
}

static uint64_t key_of(BodyName name) {
    return (uint64_t)name.stem << 32 | name.number;
}

static int compare_hits(const void *left, const void *right) {
    const HitEvent *const x = left;
    const HitEvent *const y = right;
    return body_name_equal(x->a, y->a) ? ORDER_OF(key_of(x->b), key_of(y->b))
                                       : ORDER_OF(key_of(x->a), key_of(y->a));
}

void touch_sort_hits(World *world) {
    ARRAY_SORT(world->hit_events, compare_hits);
}

/* A pair has its earlier slot first, and bodies keep their order. */
static bool have_struck(const World *world, Slot a, Slot b) {
    const HitEvent hit = {world->bodies.items[a < b ? a : b].name,
                          world->bodies.items[a < b ? b : a].name};
    return world->hit_events.count > 0 &&
           bsearch(&hit, world->hit_events.items, world->hit_events.count, sizeof hit,
                   compare_hits);
}

static Hull hull_at(const World *world, Slot slot, Vec2 shift) {
    const Pose pose = world->bodies.items[slot].pose;
    return hull_of(world, slot, vec_add(pose.pos, shift), rotation_from_degrees(pose.angle));
}

static double size_if_dynamic(const World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    return slot == GROUND ? HUGE_VAL
                          : max_of(shape_measure(&body->shape).inner, LEAST_SIZE * body->reach);
}

/* The solver's slop, or for two bodies that it never sees, the one that they would have. */
static double slop_between(const World *world, Slot a, Slot b) {
    const double size = min_of(world->colliders.items[a].size, world->colliders.items[b].size);
    return SLOP *
           (size < HUGE_VAL ? size : min_of(size_if_dynamic(world, a), size_if_dynamic(world, b)));
}

static bool touches_a_wall(const World *world, Slot slot) {
    for (int side = 0; side < wall_count(&world->def); side++) {
        Manifold manifold;
        manifold_with_wall(&manifold, wall_at(&world->def, side),
                           hull_at(world, slot, (Vec2){0, 0}));
        if (manifold.distance <= slop_between(world, GROUND, slot)) {
            return true;
        }
    }
    return false;
}

static bool touches_image(const World *world, Slot a, Slot b, Vec2 shift) {
    const Body *const bodies = world->bodies.items;
    const double slop = slop_between(world, a, b);
    const double apart = vec_distance(bodies[a].pose.pos, vec_add(bodies[b].pose.pos, shift));
    const Collider *const of = world->colliders.items;
    if (apart > (of[a].arm + of[a].radius) + (of[b].arm + of[b].radius) + slop) {
        return false;
    }
    const Hull of_a = hull_at(world, a, (Vec2){0, 0});
    const Hull of_b = hull_at(world, b, shift);
    if (of_a.count + of_b.count == 0) {
        return apart - of_a.radius - of_b.radius <= slop;
    }
    Manifold manifold;
    manifold_of_hulls(&manifold, &of_a, &of_b, slop);
    return manifold.distance <= slop;
}

bool world_touching(const World *world, BodyIndex a, BodyIndex b) {
    if (a == b) {
        return false;
    }
    bool touching = have_struck(world, a + 1, b + 1);
    if (b == NO_BODY) {
        return touching || touches_a_wall(world, a + 1);
    }
    for (int image = 0; image < image_count(&world->def) && !touching; image++) {
        touching = touches_image(world, a + 1, b + 1, image_shift(&world->def, image));
    }
    return touching;
}
