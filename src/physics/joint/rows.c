#include "rows.h"

Vec2 joint_turned(World *world, Slot slot, Vec2 point) {
    KnownRotation *const known = &world->scratch->joints->rotations.items[slot];
    const double degrees = world->bodies.items[slot].pose.angle +
                           world->scratch->place[slot].angle * DEGREES_PER_RADIAN;
    if (degrees != known->degrees) {
        *known = (KnownRotation){degrees, rotation_from_degrees(degrees)};
    }
    return vec_rotate(point, known->rotation);
}

double row_travel(World *world, const Row *row, Vec2 span, const Vec2 offsets[2],
                  Jacobian *jacobian) {
    const LinkState *const link = &world->links.items[row->link];
    const double sign = row->negated ? -1 : 1;
    if (row->measure == MEASURE_TURN) {
        const Spatial *const place = world->scratch->place;
        const double at_start = world->bodies.items[row->b].pose.angle -
                                world->bodies.items[row->a].pose.angle - link->rest_angle;
        *jacobian = (Jacobian){{0, 0}, sign, sign};
        return sign * (at_start * RADIANS_PER_DEGREE + (place[row->b].angle - place[row->a].angle));
    }
    /* It is a that travels, and the span leads from it. The rail bears on b where a is. */
    const Vec2 along = vec_scale(joint_offset(world, row->b, link->axis), -sign);
    const Vec2 axis = row->measure == MEASURE_ALONG ? along : vec_perp(along);
    *jacobian =
        (Jacobian){axis, vec_cross(offsets[0], axis), vec_cross(vec_sub(offsets[1], span), axis)};
    return vec_dot(span, axis);
}

static double present_travel(World *world, const Row *row) {
    Vec2 offsets[2];
    const Vec2 span = row_span(world, row, offsets);
    return row_travel(world, row, span, offsets, &(Jacobian){0});
}

/* Otherwise a motor without a limit would force its way past the stop. */
void row_keep_in_range(World *world, Row *row) {
    const LinkState *const link = &world->links.items[row->link];
    if (link->has_range) {
        const double unit = row->measure == MEASURE_TURN ? RADIANS_PER_DEGREE : 1;
        const double travel = present_travel(world, row);
        const double h = world->scratch->joints->substep;
        row->length =
            clamp(link->motor_speed * unit, min_of(0, link->range.low * unit - travel) / h,
                  max_of(0, link->range.high * unit - travel) / h);
    }
}

double row_aim(World *world, Row *row) {
    const Collider *const a = &world->colliders.items[row->a];
    const Collider *const b = &world->colliders.items[row->b];
    Vec2 offsets[2];
    const Vec2 span = row_span(world, row, offsets);
    Jacobian jacobian;
    const double extent = row_extent(world, row, span, offsets, &jacobian);
    row->jacobian.axis = jacobian.axis;
    if (row->measure == MEASURE_TURN) {
        row->jacobian = jacobian;
        row->mass = inverse_or_zero(a->inv_inertia + b->inv_inertia);
    } else if (!row->centred) {
        row->jacobian = jacobian;
        row->mass =
            1 / (a->inv_mass + b->inv_mass + a->inv_inertia * jacobian.lever_a * jacobian.lever_a +
                 b->inv_inertia * jacobian.lever_b * jacobian.lever_b);
    }
    if (row->law == LAW_SPEED) {
        row_keep_in_range(world, row);
        return 0;
    }
    return extent - row->length;
}

double row_progress(World *world, const Row *row) {
    const Spatial *const place = world->scratch->place;
    return row->law == LAW_SPEED && row->measure == MEASURE_TURN
               ? place[row->b].angle - place[row->a].angle
               : present_travel(world, row);
}

void row_set_bounds(Row *row, const LinkState *link, double h) {
    double force = row->law == LAW_SPEED && link->motor_effort > 0 ? link->motor_effort : HUGE_VAL;
    if (link->strength > 0 && row->measure != MEASURE_TURN) {
        force = min_of(force, BREAKING_RESERVE * link->strength);
    }
    row->most = link->broken ? 0 : force * h / 2;
    row->low = -row->most;
    row->high = row->law == LAW_AT_MOST ? 0 : row->most;
}
