/* Shortcuts for the commonest shapes with corners. They give what manifold.c gives for the same
 * boxes as polygons. A box's third corner is its half size. */
#ifndef PHYSICS_COLLISION_BOXES_H
#define PHYSICS_COLLISION_BOXES_H

#include "manifold.h"
#include "physics/simd/batches.h"

HOT void set_box_columns(HullColumns *columns, int elem, const Hull *box) {
    columns->x[elem] = box->pos.x;
    columns->y[elem] = box->pos.y;
    columns->cos[elem] = box->rotation.cos;
    columns->sin[elem] = box->rotation.sin;
    columns->half_x[elem] = box->corners[2].point.x;
    columns->half_y[elem] = box->corners[2].point.y;
}

HOT void box_batch_set(BoxBatch *batch, int elem, const Hull *a, const Hull *b, double slop) {
    set_box_columns(&batch->hulls[0], elem, a);
    set_box_columns(&batch->hulls[1], elem, b);
    batch->slop[elem] = slop;
}

/* After the kernel has run. */
HOT Manifold box_batch_manifold(const BoxBatch *batch, int elem) {
    return (Manifold){{batch->normal_x[elem], batch->normal_y[elem]},
                      batch->distance[elem],
                      batch->slide_lever_a[elem],
                      batch->slide_lever_b[elem],
                      batch->width[elem] < batch->slop[elem] ? 0 : 2,
                      {{batch->gap[0][elem], batch->lever_a[0][elem], batch->lever_b[0][elem]},
                       {batch->gap[1][elem], batch->lever_a[1][elem], batch->lever_b[1][elem]}}};
}

static inline void manifold_of_boxes(Manifold *manifold, const Hull *a, const Hull *b,
                                     double slop) {
    /* The narrowest kernel is the quickest for a single pair. */
    BoxBatch batch;
    box_batch_set(&batch, 0, a, b, slop);
    box_batch_set(&batch, 1, a, b, slop);
    portable_kernels.collide_boxes(&batch, 1);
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
