/* The narrow phase: where two shapes touch, or would first if brought together. */
#ifndef PHYSICS_MANIFOLD_H
#define PHYSICS_MANIFOLD_H

#include "scratch.h"
#include "tuning.h"
#include "walls.h"

/* A lever is the torque about a body's centre of a unit impulse at the point along the normal. */
typedef struct {
    double gap; /* negative in an overlap */
    double lever_a, lever_b;
} ContactPoint;

typedef struct {
    Vec2 normal;     /* from a to b */
    double distance; /* between the shapes along the normal, so no more than the true distance */
    double slide_lever_a, slide_lever_b; /* of an impulse along vec_perp(normal) */
    int count;                           /* 0 where only two sharp corners face each other */
    ContactPoint points[2];
} Manifold;

/* A shape at a place. */
typedef struct {
    const Corner *corners;
    int count;
    bool is_box;
    double radius;
    Vec2 pos;
    Rotation rotation;
} Hull;

/* `slop` is the length below which a difference does not count. */
void manifold_of_hulls(Manifold *manifold, const Hull *a, const Hull *b, double slop);
void manifold_with_wall(Manifold *manifold, Wall wall, const Hull *b);

static inline void manifold_of_circles(Manifold *manifold, Vec2 a_to_b, double radius_a,
                                       double radius_b) {
    const double length = vec_length(a_to_b);
    const double gap = length - (radius_a + radius_b);
    manifold->normal = length > 0 ? (Vec2){a_to_b.x / length, a_to_b.y / length} : (Vec2){0.6, 0.8};
    manifold->distance = gap;
    manifold->slide_lever_a = radius_a + gap / 2;
    manifold->slide_lever_b = manifold->slide_lever_a - length;
    manifold->count = 1;
    manifold->points[0] = (ContactPoint){gap, 0, 0};
}

/* How fast the bodies part at a point; negative as they approach. */
static inline double parting_speed(const Manifold *manifold, int point, Spatial a, Spatial b) {
    return (b.x - a.x) * manifold->normal.x + (b.y - a.y) * manifold->normal.y +
           (b.angle * manifold->points[point].lever_b - a.angle * manifold->points[point].lever_a);
}

/* The size that the pair's tolerances follow. */
static inline double pair_size(const World *world, const Pair *pair) {
    return min_of(world->solids.items[pair->a].size, world->solids.items[pair->b].size);
}

static inline Hull hull_of(const World *world, Slot slot, Vec2 pos, Rotation rotation) {
    const Solid *const solid = &world->solids.items[slot];
    const Corner *const corners =
        solid->corner_count > 0 ? &world->corners.items[solid->first_corner] : NULL;
    return (Hull){corners, solid->corner_count, solid->is_box, solid->radius, pos, rotation};
}

/* Where the pair's second body is met: under wrap, it may be one world away from where it is. */
static inline Vec2 pair_image(const World *world, const Pair *pair, Spatial place_b) {
    if (pair->kind != KIND_EDGE || pair->a == GROUND) {
        return spatial_linear(place_b);
    }
    return vec_add(spatial_linear(place_b), image_shift(&world->def, pair->side));
}

static inline void manifold_of_pair(Manifold *manifold, const World *world, const Pair *pair,
                                    const Hull *a, const Hull *b) {
    if (pair->a == GROUND) {
        manifold_with_wall(manifold, wall_at(&world->def, pair->side), b);
    } else if (a->count == 0 && b->count == 0) {
        manifold_of_circles(manifold, vec_sub(b->pos, a->pos), a->radius, b->radius);
    } else {
        manifold_of_hulls(manifold, a, b, SLOP * pair_size(world, pair));
    }
}

#endif
