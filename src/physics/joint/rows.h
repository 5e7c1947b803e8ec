/* One row of a joint: what it measures, and what its impulse does. */
#ifndef PHYSICS_JOINT_ROWS_H
#define PHYSICS_JOINT_ROWS_H

#include "linkage.h"

/* Finds the row's Jacobian and mass where the bodies now are, and returns its error. */
double row_aim(World *world, Row *row);
/* Slows a motor so that this substep takes it no farther than the end of its range. */
void row_keep_in_range(World *world, Row *row);
/* The measure of a slider or of a turn. A turning motor's counts from the start of the tick. */
double row_progress(World *world, const Row *row);

/* For each half of a substep of `h`. */
void row_set_bounds(Row *row, const LinkState *link, double h);

/* As much of an impulse as can be given ahead of a substep of `h` without shaking the bodies. */
static inline double row_safe_to_carry(const Row *row, double impulse, double h) {
    const double tension = fabs(impulse) * row->sway * h;
    return tension > MOST_CARRIED_TENSION ? impulse * (MOST_CARRIED_TENSION / tension) : impulse;
}

static inline void row_apply(const World *world, const Row *row, Jacobian jacobian, double impulse,
                             Spatial *target) {
    const Collider *const a = &world->colliders.items[row->a];
    const Collider *const b = &world->colliders.items[row->b];
    const double on_a = impulse * a->inv_mass;
    const double on_b = impulse * b->inv_mass;
    target[row->a].x -= jacobian.axis.x * on_a;
    target[row->a].y -= jacobian.axis.y * on_a;
    target[row->b].x += jacobian.axis.x * on_b;
    target[row->b].y += jacobian.axis.y * on_b;
    if (!row->centred) {
        target[row->a].angle -= jacobian.lever_a * a->inv_inertia * impulse;
        target[row->b].angle += jacobian.lever_b * b->inv_inertia * impulse;
    }
}

/* From a body's centre to a point of its own frame, as it now lies. */
Vec2 joint_turned(World *world, Slot slot, Vec2 point);

static inline Vec2 joint_offset(World *world, Slot slot, Vec2 point) {
    return slot == GROUND || vec_is_zero(point) ? point : joint_turned(world, slot, point);
}

/* From a's end of the joint to b's. */
static inline Vec2 row_span(World *world, const Row *row, Vec2 offsets[2]) {
    const Spatial *const place = world->scratch->place;
    const Vec2 centres = vec_sub(spatial_linear(place[row->b]), spatial_linear(place[row->a]));
    if (row->centred) {
        offsets[0] = offsets[1] = (Vec2){0, 0};
        return centres;
    }
    offsets[0] = joint_offset(world, row->a, world->links.items[row->link].point_a);
    offsets[1] = joint_offset(world, row->b, world->links.items[row->link].point_b);
    return vec_add(centres, vec_sub(offsets[1], offsets[0]));
}

static inline Jacobian jacobian_along(Vec2 axis, const Vec2 offsets[2]) {
    return (Jacobian){axis, vec_cross(offsets[0], axis), vec_cross(offsets[1], axis)};
}

/* row_extent, for a slider or a turn. */
double row_travel(World *world, const Row *row, Vec2 span, const Vec2 offsets[2],
                  Jacobian *jacobian);

/* The row's measure and its Jacobian, given what row_span gave. */
static inline double row_extent(World *world, const Row *row, Vec2 span, const Vec2 offsets[2],
                                Jacobian *jacobian) {
    if (row->measure > MEASURE_Y) {
        return row_travel(world, row, span, offsets, jacobian);
    }
    Vec2 axis = row->measure == MEASURE_Y ? (Vec2){0, 1} : (Vec2){1, 0};
    const double extent = row->measure == MEASURE_DISTANCE ? vec_length(span) : vec_dot(span, axis);
    axis = row->measure == MEASURE_DISTANCE && extent > 0 ? vec_scale(span, 1 / extent) : axis;
    *jacobian = jacobian_along(axis, offsets);
    return extent;
}

#endif
