/* From a pair of bodies to its manifold. */
#ifndef PHYSICS_COLLISION_NARROW_H
#define PHYSICS_COLLISION_NARROW_H

#include "boxes.h"
#include "seams.h"

/* The size that the pair's tolerances follow. */
static inline double pair_size(const World *world, const Pair *pair) {
    return min_of(world->colliders.items[pair->a].size, world->colliders.items[pair->b].size);
}

static inline double pair_friction(const World *world, const Pair *pair) {
    return world->colliders.items[pair->a].sqrt_friction *
           world->colliders.items[pair->b].sqrt_friction;
}

/* The acceleration with which its force would bring the pair together. */
static inline double pair_load(const World *world, const Pair *pair) {
    return pair->force *
           (world->colliders.items[pair->a].inv_mass + world->colliders.items[pair->b].inv_mass);
}

/* Whether one side cannot give way: a wall, or a static or kinematic body. */
static inline bool pair_has_fixed_side(const World *world, const Pair *pair) {
    return !collider_is_dynamic(&world->colliders.items[pair->a]) ||
           !collider_is_dynamic(&world->colliders.items[pair->b]);
}

static inline Slot pair_lighter(const World *world, const Pair *pair) {
    return world->colliders.items[pair->a].inv_mass > world->colliders.items[pair->b].inv_mass
               ? pair->a
               : pair->b;
}

/* A pair with its bodies looked up once. */
typedef struct {
    Pair *pair;
    int32_t index;
    Slot a, b;
    const Collider *of_a, *of_b;
    double size;
} PairView;

HOT PairView pair_view(const World *world, int32_t index) {
    Pair *const pair = &world->pairs.items[index];
    return (PairView){pair,
                      index,
                      pair->a,
                      pair->b,
                      &world->colliders.items[pair->a],
                      &world->colliders.items[pair->b],
                      pair_size(world, pair)};
}

static inline Hull hull_of(const World *world, Slot slot, Vec2 pos, Rotation rotation) {
    const Collider *const collider = &world->colliders.items[slot];
    const Corner *const corners = world->corners.items + collider->first_corner;
    return (Hull){corners, collider->corner_count, collider->radius, pos, rotation};
}

/* Where the pair's second body is met: under wrap, it may be one world away from where it is. */
static inline Vec2 pair_image(const World *world, const Pair *pair, Spatial place_b) {
    if (pair->kind != KIND_EDGE || pair->a == GROUND) {
        return spatial_linear(place_b);
    }
    return vec_add(spatial_linear(place_b), image_shift(&world->def, pair->side));
}

static inline bool pair_has_seams(const World *world, const Pair *pair) {
    return world->colliders.items[pair->a].has_seams | world->colliders.items[pair->b].has_seams;
}

/* `kind` is the pair's. Where the caller knows it, only one case is compiled. */
HOT void manifold_of_pair(Manifold *manifold, const World *world, const Pair *pair, PairKind kind,
                          const Hull *a, const Hull *b) {
    if (kind == KIND_EDGE && pair->a == GROUND) {
        manifold_with_wall(manifold, wall_at(&world->def, pair->side), *b);
    } else if (kind == KIND_CIRCLES || (kind == KIND_EDGE && a->count + b->count == 0)) {
        manifold_of_circles(manifold, vec_sub(b->pos, a->pos), a->radius, b->radius);
    } else if (kind == KIND_BOX_CIRCLE) {
        manifold_of_box_and_circle(manifold, a, b);
    } else if (kind == KIND_CIRCLE_BOX) {
        manifold_of_box_and_circle(manifold, b, a);
        manifold_swap(manifold);
    } else if (kind == KIND_BOXES) {
        manifold_of_boxes(manifold, a, b, SLOP * pair_size(world, pair));
    } else {
        manifold_of_hulls(manifold, a, b, SLOP * pair_size(world, pair));
    }
    if (kind != KIND_CIRCLES && pair_has_seams(world, pair)) {
        *manifold = seams_remove_ghost(*manifold, world, pair, *a, *b);
    }
}

#endif
