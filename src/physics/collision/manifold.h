/* Manifolds: where two shapes touch, or would first if brought together. */
#ifndef PHYSICS_COLLISION_MANIFOLD_H
#define PHYSICS_COLLISION_MANIFOLD_H

#include "physics/scratch.h"
#include "physics/walls.h"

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
    double radius;
    Vec2 pos;
    Rotation rotation;
} Hull;

/* The box around the hull's centre and corners, without its radius. */
HOT Box hull_core_box(Hull hull) {
    Box box = {{0, 0}, {0, 0}};
    for (int i = 0; i < hull.count; i++) {
        const Vec2 corner = vec_rotate(hull.corners[i].point, hull.rotation);
        box = box_union(box, (Box){corner, corner});
    }
    return box_shifted(box, hull.pos);
}

/* `slop` is the length below which a difference does not count. */
FaceHint manifold_of_hulls(Manifold *manifold, const Hull *a, const Hull *b, double slop);
/* Tries only the face that manifold_of_hulls found before. Returns whether that is still good. */
bool manifold_from_hint(Manifold *manifold, const Hull *a, const Hull *b, double slop,
                        FaceHint hint);
/* The manifold with one face of `a`, as if that had no corners. It has no point unless `b` lies
 * over the face. */
void manifold_with_face(Manifold *manifold, Hull a, int face, Hull b, double slop);
void manifold_with_wall(Manifold *manifold, Wall wall, Hull b);

/* Circles with one centre part along a slant, so that a heap of them does not stay in one line. */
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

/* Makes it the manifold of b and a. */
HOT void manifold_swap(Manifold *manifold) {
    const double slide_lever_a = manifold->slide_lever_a;
    manifold->normal = vec_scale(manifold->normal, -1);
    manifold->slide_lever_a = -manifold->slide_lever_b;
    manifold->slide_lever_b = -slide_lever_a;
    for (int i = 0; i < manifold->count; i++) {
        const ContactPoint point = manifold->points[i];
        manifold->points[i] = (ContactPoint){point.gap, -point.lever_b, -point.lever_a};
    }
}

#endif
