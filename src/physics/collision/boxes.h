/* Shortcuts for the commonest shapes with corners. They give what manifold.c gives for the same
 * boxes as polygons. A box's third corner is its half size. */
#ifndef PHYSICS_COLLISION_BOXES_H
#define PHYSICS_COLLISION_BOXES_H

#include "manifold.h"
#include "physics/simd/kernels.h"

HOT void seat_box(HullColumns *columns, int lane, const Hull *box) {
    columns->x[lane] = box->pos.x;
    columns->y[lane] = box->pos.y;
    columns->cos[lane] = box->rotation.cos;
    columns->sin[lane] = box->rotation.sin;
    columns->half_x[lane] = box->corners[2].point.x;
    columns->half_y[lane] = box->corners[2].point.y;
}

HOT void box_batch_seat(BoxBatch *batch, int lane, const Hull *a, const Hull *b, double slop) {
    seat_box(&batch->hulls[0], lane, a);
    seat_box(&batch->hulls[1], lane, b);
    batch->slop[lane] = slop;
}

/* After the kernel has run. */
HOT Manifold box_batch_manifold(const BoxBatch *batch, int lane) {
    return (Manifold){{batch->normal_x[lane], batch->normal_y[lane]},
                      batch->distance[lane],
                      batch->slide_lever_a[lane],
                      batch->slide_lever_b[lane],
                      batch->width[lane] < batch->slop[lane] ? 0 : 2,
                      {{batch->gap[0][lane], batch->lever_a[0][lane], batch->lever_b[0][lane]},
                       {batch->gap[1][lane], batch->lever_a[1][lane], batch->lever_b[1][lane]}}};
}

static inline void manifold_of_boxes(Manifold *manifold, const Hull *a, const Hull *b,
                                     double slop) {
    BoxBatch batch;
    for (int lane = 0; lane < BATCH_WIDTH; lane++) {
        box_batch_seat(&batch, lane, a, b, slop);
    }
    kernels_in_use()->meet_boxes(&batch, 1);
    *manifold = box_batch_manifold(&batch, 0);
}

HOT void manifold_of_box_and_circle(Manifold *manifold, const Hull *box, const Hull *circle) {
    const Vec2 centre = vec_unrotate(vec_sub(circle->pos, box->pos), box->rotation);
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
