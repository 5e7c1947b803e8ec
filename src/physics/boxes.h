/* Shortcuts for the commonest shapes with corners. They give what manifold.c gives for the same
 * boxes as polygons, in a third of the steps. */
#ifndef PHYSICS_BOXES_H
#define PHYSICS_BOXES_H

#include "manifold.h"

/* A box as seen along one of its axes. */
typedef struct {
    Vec2 axis;
    double along, across; /* half of its size */
} BoxSide;

HOT BoxSide box_side(const Hull *box, bool first_axis) {
    const Vec2 half = box->corners[2].point;
    const Rotation r = box->rotation;
    const BoxSide sides[2] = {{{-r.sin, r.cos}, half.y, half.x}, {{r.cos, r.sin}, half.x, half.y}};
    return sides[first_axis];
}

HOT Vec2 in_frame_of(const Hull *hull, Vec2 v) {
    return vec_unrotate(v, hull->rotation);
}

/* Clips the near edge of `other`, which lies at `span`, to the width of `face`. */
HOT void clip_to_face(Manifold *manifold, BoxSide face, const Hull *other, Vec2 span, double slop) {
    const Vec2 normal = vec_scale(face.axis, copysign(1, vec_dot(span, face.axis)));
    const Vec2 facing = in_frame_of(other, normal);
    const BoxSide near = box_side(other, fabs(facing.x) > fabs(facing.y));
    const double cosine = vec_dot(near.axis, normal);
    const double slope = -vec_cross(normal, near.axis) / cosine;
    /* From here on x runs along the face and y out of it. */
    const Vec2 centre = {vec_cross(normal, span), vec_dot(span, normal)};
    const double depth = near.along * fabs(cosine);
    const Vec2 middle = {centre.x + depth * slope, centre.y - depth - face.along};
    const double low = max_of(middle.x - near.across * fabs(cosine), -face.across);
    const double high = min_of(middle.x + near.across * fabs(cosine), face.across);
    manifold->normal = normal;
    manifold->count = high - low < slop ? 0 : 2;
    manifold->points[0] = (ContactPoint){middle.y + (low - middle.x) * slope, -low, centre.x - low};
    manifold->points[1] =
        (ContactPoint){middle.y + (high - middle.x) * slope, -high, centre.x - high};
    manifold->slide_lever_a = face.along + min_of(manifold->points[0].gap, manifold->points[1].gap);
    manifold->slide_lever_b = manifold->slide_lever_a - centre.y;
}

HOT void manifold_of_boxes(Manifold *manifold, const Hull *a, const Hull *b, double slop) {
    const Vec2 span = vec_sub(b->pos, a->pos);
    const Vec2 turn = in_frame_of(a, (Vec2){b->rotation.cos, b->rotation.sin});
    const double c = fabs(turn.x);
    const double s = fabs(turn.y);
    const Vec2 half_a = a->corners[2].point;
    const Vec2 half_b = b->corners[2].point;
    const Vec2 from_a = in_frame_of(a, span);
    const Vec2 from_b = in_frame_of(b, span);
    const Vec2 beyond_a = {fabs(from_a.x) - half_a.x - (c * half_b.x + s * half_b.y),
                           fabs(from_a.y) - half_a.y - (s * half_b.x + c * half_b.y)};
    const Vec2 beyond_b = {fabs(from_b.x) - half_b.x - (c * half_a.x + s * half_a.y),
                           fabs(from_b.y) - half_b.y - (s * half_a.x + c * half_a.y)};
    const double distance_a = max_of(beyond_a.x, beyond_a.y);
    const double distance_b = max_of(beyond_b.x, beyond_b.y);
    if (face_is_better(distance_b, distance_a, slop)) {
        manifold->distance = distance_b;
        clip_to_face(manifold, box_side(b, beyond_b.x > beyond_b.y), a, vec_scale(span, -1), slop);
        manifold_swap(manifold);
    } else {
        manifold->distance = distance_a;
        clip_to_face(manifold, box_side(a, beyond_a.x > beyond_a.y), b, span, slop);
    }
}

HOT void manifold_of_box_and_circle(Manifold *manifold, const Hull *box, const Hull *circle) {
    const Vec2 centre = in_frame_of(box, vec_sub(circle->pos, box->pos));
    const Vec2 beyond = {fabs(centre.x) - box->corners[2].point.x,
                         fabs(centre.y) - box->corners[2].point.y};
    Vec2 normal = {positive_part(beyond.x), positive_part(beyond.y)};
    double distance = vec_length(normal);
    if (distance > 0) {
        normal = (Vec2){normal.x / distance, normal.y / distance};
    } else {
        normal = beyond.x > beyond.y ? (Vec2){1, 0} : (Vec2){0, 1};
        distance = max_of(beyond.x, beyond.y);
    }
    normal = (Vec2){copysign(normal.x, centre.x), copysign(normal.y, centre.y)};
    *manifold = (Manifold){.normal = vec_rotate(normal, box->rotation),
                           .distance = distance - circle->radius,
                           .slide_lever_a = vec_dot(centre, normal) - circle->radius,
                           .slide_lever_b = -circle->radius,
                           .count = 1,
                           .points = {{distance - circle->radius, vec_cross(centre, normal), 0}}};
}

#endif
