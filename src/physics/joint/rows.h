/* The rows of a joint: each is one equation between its two bodies. Both solvers use these. */
#ifndef PHYSICS_JOINT_ROWS_H
#define PHYSICS_JOINT_ROWS_H

#include "physics/scratch.h"

/* What a row measures between its link's ends. */
typedef enum {
    MEASURE_DISTANCE,
    MEASURE_X,
    MEASURE_Y,
    MEASURE_ALONG, /* a slider's axis, which turns with b */
    MEASURE_ACROSS,
    MEASURE_TURN, /* in radians */
} Measure;

typedef struct {
    Range range; /* the row keeps its measure in this. A motor's is its link's range of travel */
    /* Tension makes a chain vibrate sideways. The row's force times this is the square of that
     * vibration's angular frequency. */
    double sway;
    /* Its force times this is how far it would open as a soft joint, as a share of the size of the
     * link and its bodies. */
    double give;
    int32_t link;
    uint8_t measure;
    uint8_t index; /* such as ROW_ALONG. A motor's row sets the speed of its measure */
    bool centred;  /* its link is a rod or a rope between centres, which needs less work */
    bool is_last;  /* it is the last of its link's rows */
} Row;

/* Writes the rows of a link that is no spring, and returns how many there are. */
int rows_of_link(const World *world, int32_t link, Row rows[MOST_LINK_ROWS]);

/* What a joint bears in all, if its rows bear these forces. */
LinkLoad joint_load(const LinkState *link, const double forces[MOST_LINK_ROWS]);

/* The search for the joint that breaks. Of those that are overloaded together, only the worst
 * breaks, because that may relieve the others: a chain parts in one place. */
typedef struct {
    LinkState *link; /* NULL while none is overloaded */
    LinkLoad load;
} Weakest;

/* Makes this link the weakest if it is the most overloaded so far, and returns whether it did. */
bool weakest_consider(Weakest *weakest, LinkState *link, LinkLoad load);

/* Where a body is. */
typedef struct {
    Spatial place;
    Rotation rotation; /* kept up to date only for a body that is linked_off_centre */
} Placement;

/* The rotation of a Placement whose place has this angle. */
HOT Rotation placement_rotation(const World *world, Slot slot, double angle) {
    return world->colliders.items[slot].linked_off_centre ? rotation_at(world->scratch, slot, angle)
                                                          : (Rotation){1, 0};
}

HOT Placement placement_at(const World *world, Slot slot, Spatial place) {
    return (Placement){place, placement_rotation(world, slot, place.angle)};
}

/* The radians that b had turned against a as the tick started. */
static inline double link_turn(const World *world, const LinkState *link) {
    const Body *const bodies = world->bodies.items;
    return (bodies[link->b].pose.angle - bodies[link->a].pose.angle - link->rest_angle) *
           RADIANS_PER_DEGREE;
}

/* A link's geometry at one moment, which all of its rows share. */
typedef struct {
    Vec2 offset_a, offset_b; /* from each body's centre to its end */
    Vec2 span;               /* from a's end to b's */
    Rotation frame;          /* of b */
    double turn;             /* of b against a, since the tick started */
} LinkGeometry;

HOT LinkGeometry link_geometry(const LinkState *link, const Placement *a, const Placement *b) {
    const Vec2 offset_a = vec_rotate(link->point_a, a->rotation);
    const Vec2 offset_b = vec_rotate(link->point_b, b->rotation);
    const Vec2 centres = {b->place.x - a->place.x, b->place.y - a->place.y};
    return (LinkGeometry){offset_a, offset_b, vec_add(centres, vec_sub(offset_b, offset_a)),
                          b->rotation, b->place.angle - a->place.angle};
}

HOT Jacobian jacobian_along(Vec2 axis, const LinkGeometry *geometry) {
    return (Jacobian){axis, vec_cross(geometry->offset_a, axis),
                      vec_cross(geometry->offset_b, axis)};
}

HOT Vec2 distance_axis(Vec2 span, double length) {
    return length > 0 ? vec_scale(span, 1 / length) : (Vec2){1, 0};
}

/* Returns the row's measure, and writes its Jacobian. To a turn, the caller adds link_turn. */
HOT double row_measure(const Row *row, const LinkState *link, const LinkGeometry *geometry,
                       Jacobian *jacobian) {
    const Vec2 span = geometry->span;
    if (row->measure == MEASURE_X) {
        *jacobian = (Jacobian){{1, 0}, -geometry->offset_a.y, -geometry->offset_b.y};
        return span.x;
    }
    if (row->measure == MEASURE_Y) {
        *jacobian = (Jacobian){{0, 1}, geometry->offset_a.x, geometry->offset_b.x};
        return span.y;
    }
    if (row->measure == MEASURE_TURN) {
        *jacobian = (Jacobian){{0, 0}, 1, 1};
        return geometry->turn;
    }
    if (row->measure == MEASURE_DISTANCE) {
        const double length = vec_length(span);
        *jacobian = jacobian_along(distance_axis(span, length), geometry);
        return length;
    }
    /* A slider: body a travels along a rail on b, and the span points from a to b. The rail's force
     * acts on b at the point where a is. */
    const Vec2 along = vec_scale(vec_rotate(link->axis, geometry->frame), -1);
    const Vec2 axis = row->measure == MEASURE_ALONG ? along : vec_perp(along);
    *jacobian = jacobian_along(axis, geometry);
    jacobian->lever_b -= vec_cross(span, axis);
    return vec_dot(span, axis);
}

/* In metres or radians a second. */
static inline double link_motor_speed(const LinkState *link) {
    return link->motor_speed * (link->kind == LINK_SLIDER ? 1 : RADIANS_PER_DEGREE);
}

/* A motor's speed, reduced so that one step takes it no farther than the end of its range.
 * Otherwise a motor without a limit would force its way past the stop. */
HOT double row_motor_speed(const Row *row, const LinkState *link, double measure, double inv_step) {
    return clamp(link_motor_speed(link), min_of(row->range.low - measure, 0) * inv_step,
                 max_of(row->range.high - measure, 0) * inv_step);
}

#endif
