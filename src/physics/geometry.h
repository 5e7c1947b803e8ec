/* The engine's small value types and their arithmetic. Nothing here knows of a world. */
#ifndef PHYSICS_GEOMETRY_H
#define PHYSICS_GEOMETRY_H

#include "ticklab/base/trig.h"
#include "tuning.h"

/* For the small functions of the hottest loops, which compilers would leave as calls. */
#define HOT static inline __attribute__((always_inline))

/* Two doubles in one vector register, which every 64-bit processor has. */
typedef double Two __attribute__((vector_size(16), aligned(8), may_alias));

/* A double and the one after it, such as the x and y of a vector. */
#define TWO(first) (*(Two *)&(first))
#define READ_TWO(first) (*(const Two *)&(first))

/* A body's place, velocity or acceleration, in metres and radians. It fills one vector register.
 * The fourth member is spare room, whose meaning depends on where the value is kept. */
typedef struct {
    double x, y, angle;
    union {
        /* in Scratch.vel: above 0 once a soft contact or joint has acted in this tick */
        double load;
        double margin; /* in BodyStep.origin: the body's motion margin */
        double arm;    /* in BodyStep.course: a copy of Collider.arm */
        double range;  /* in Scratch.place, as a slice starts: the body's reach plus its margin */
    };
} Spatial;

/* max_of(value, 0), in a form that no compiler turns into a branch. */
static inline double positive_part(double value) {
    return (value + fabs(value)) / 2;
}

static inline double inverse_or_zero(double value) {
    return value > 0 ? 1 / value : 0;
}

static inline Spatial spatial_of(Vec2 linear, double angle) {
    return (Spatial){linear.x, linear.y, angle, {0}};
}

/* The same with 0 as its fourth member. */
static inline Spatial spatial_motion(Spatial s) {
    return (Spatial){s.x, s.y, s.angle, {0}};
}

static inline Vec2 spatial_linear(Spatial s) {
    return (Vec2){s.x, s.y};
}

static inline Spatial spatial_add_scaled(Spatial a, Spatial b, double factor) {
    return (Spatial){a.x + b.x * factor,
                     a.y + b.y * factor,
                     a.angle + b.angle * factor,
                     {a.load + b.load * factor}};
}

static inline Spatial spatial_scale(Spatial s, double factor) {
    return (Spatial){s.x * factor, s.y * factor, s.angle * factor, {s.load * factor}};
}

static inline Spatial spatial_sub(Spatial a, Spatial b) {
    return (Spatial){a.x - b.x, a.y - b.y, a.angle - b.angle, {a.load - b.load}};
}

/* The velocity of the point at `offset` from the centre. */
static inline Vec2 velocity_at(Spatial vel, Vec2 offset) {
    return (Vec2){vel.x - vel.angle * offset.y, vel.y + vel.angle * offset.x};
}

/* The direction in which a constraint acts on two bodies. A unit impulse pushes b along the axis
 * and a against it, and the levers are its torques. */
typedef struct {
    Vec2 axis;
    double lever_a, lever_b;
} Jacobian;

/* How fast b moves against a in the constraint's direction, given their velocities. */
static inline double jacobian_speed(const Jacobian *jacobian, const Spatial *a, const Spatial *b) {
    const Two linear = (READ_TWO(b->x) - READ_TWO(a->x)) * READ_TWO(jacobian->axis);
    return (linear[0] + linear[1]) + (b->angle * jacobian->lever_b - a->angle * jacobian->lever_a);
}

/* Adds a turn of x radians. Most turns within a slice are small, and need only a few terms of the
 * series for sine and cosine. */
HOT Rotation rotation_turned(Rotation rotation, double x) {
    const double xx = x * x;
    const Rotation turn =
        fabs(x) < SMALL_TURN
            ? (Rotation){1 + xx * (-1.0 / 2 +
                                   xx * (1.0 / 24 + xx * (-1.0 / 720 + xx * (1.0 / 40320)))),
                         x + x * xx *
                                 (-1.0 / 6 +
                                  xx * (1.0 / 120 + xx * (-1.0 / 5040 + xx * (1.0 / 362880))))}
            : rotation_from_degrees(x * DEGREES_PER_RADIAN);
    const Vec2 turned = vec_rotate((Vec2){turn.cos, turn.sin}, rotation);
    return (Rotation){turned.x, turned.y};
}

/* An axis-aligned bounding box. */
typedef struct {
    Vec2 low, high;
} Box;

#define EMPTY_BOX ((Box){{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}})

static inline bool boxes_overlap(Box a, Box b) {
    return a.low.x < b.high.x && b.low.x < a.high.x && a.low.y < b.high.y && b.low.y < a.high.y;
}

static inline bool box_holds(Box outer, Box inner) {
    return (outer.low.x <= inner.low.x) & (outer.low.y <= inner.low.y) &
           (outer.high.x >= inner.high.x) & (outer.high.y >= inner.high.y);
}

static inline Box box_union(Box a, Box b) {
    return (Box){{min_of(a.low.x, b.low.x), min_of(a.low.y, b.low.y)},
                 {max_of(a.high.x, b.high.x), max_of(a.high.y, b.high.y)}};
}

static inline Box box_shifted(Box box, Vec2 by) {
    return (Box){vec_add(box.low, by), vec_add(box.high, by)};
}

static inline Box box_padded(Box box, double pad) {
    return (Box){{box.low.x - pad, box.low.y - pad}, {box.high.x + pad, box.high.y + pad}};
}

#endif
