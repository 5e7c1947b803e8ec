/* The rows of a joint: each is one equation between its two bodies. Both solvers use these. */
#ifndef PHYSICS_JOINT_ROWS_H
#define PHYSICS_JOINT_ROWS_H

#include "physics/jacobian.h"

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
    Range range; /* in which it keeps its measure. A motor's is that of its link's travel */
    /* Tension makes a chain vibrate sideways. The row's force times this is the square of that
     * vibration's angular frequency. */
    double sway;
    double inv_extent; /* one over the size against which an error is judged */
    int32_t link, linkage;
    uint8_t measure;
    uint8_t index; /* among its link's rows */
    bool is_last;  /* of those */
    bool is_motor; /* it sets the speed of its measure */
} Row;

/* Writes the rows of a link that is no spring, and returns how many there are. */
int rows_of_link(const World *world, int32_t link, int32_t linkage, Row rows[MOST_LINK_ROWS]);

/* A search for the link that is loaded farthest past its strength. All zeros is a start. */
typedef struct {
    LinkState *link; /* NULL while none is */
    double overload;
    double forces[MEASURE_TURN + 1]; /* of the link in hand */
} WeakestLink;

/* Takes the force of the next row. Returns whether that has made its link the weakest. */
bool weakest_link_consider(WeakestLink *weakest, const Row *row, LinkState *link, double force);

/* Where a body is. Unlike a place of the scratch memory, its angle is the whole one. */
typedef struct {
    Spatial place;
    Rotation rotation; /* kept up to date only for a body that link_turns_with */
} Placement;

static inline bool link_turns_with(const LinkState *link, bool end_b) {
    return end_b ? !vec_is_zero(link->point_b) || link->kind == LINK_SLIDER
                 : !vec_is_zero(link->point_a);
}

static inline Placement placement_of(const World *world, Slot slot, Spatial place) {
    const double angle = world->bodies.items[slot].pose.angle * RADIANS_PER_DEGREE + place.angle;
    return (Placement){spatial_of(spatial_linear(place), angle), {1, 0}};
}

/* A link's geometry at one moment, which all of its rows share. */
typedef struct {
    Vec2 offset_a, offset_b; /* from each body's centre to its end */
    Vec2 span;               /* from a's end to b's */
    Rotation frame;          /* of b */
    double turn;             /* of b against a, since the link was made */
} LinkGeometry;

HOT LinkGeometry link_geometry(const LinkState *link, const Placement *a, const Placement *b) {
    const Vec2 offset_a = vec_rotate(link->point_a, a->rotation);
    const Vec2 offset_b = vec_rotate(link->point_b, b->rotation);
    const Vec2 centres = vec_sub(spatial_linear(b->place), spatial_linear(a->place));
    return (LinkGeometry){
        offset_a, offset_b, vec_add(centres, vec_sub(offset_b, offset_a)), b->rotation,
        (b->place.angle - a->place.angle) - link->rest_angle * RADIANS_PER_DEGREE};
}

HOT Jacobian jacobian_along(Vec2 axis, const LinkGeometry *geometry) {
    return (Jacobian){axis, vec_cross(geometry->offset_a, axis),
                      vec_cross(geometry->offset_b, axis)};
}

/* Returns the row's measure, and writes its Jacobian. */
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
        *jacobian =
            jacobian_along(length > 0 ? vec_scale(span, 1 / length) : (Vec2){1, 0}, geometry);
        return length;
    }
    /* It is a that travels, and the span leads from it. The rail bears on b where a is. */
    const Vec2 along = vec_scale(vec_rotate(link->axis, geometry->frame), -1);
    const Vec2 axis = row->measure == MEASURE_ALONG ? along : vec_perp(along);
    *jacobian = jacobian_along(axis, geometry);
    jacobian->lever_b -= vec_cross(span, axis);
    return vec_dot(span, axis);
}

/* A motor's speed, slowed so that a step of `h` takes it no farther than the end of its range.
 * Otherwise a motor without a limit would force its way past the stop. */
HOT double row_motor_speed(const Row *row, const LinkState *link, double measure, double inv_step) {
    const double unit = row->measure == MEASURE_TURN ? RADIANS_PER_DEGREE : 1;
    return clamp(link->motor_speed * unit, min_of(row->range.low - measure, 0) * inv_step,
                 max_of(row->range.high - measure, 0) * inv_step);
}

#endif
