/* The direction in which a constraint acts on two bodies. */
#ifndef PHYSICS_JACOBIAN_H
#define PHYSICS_JACOBIAN_H

#include "scratch.h"
#include "two.h"

/* A unit impulse pushes b along the axis and a against it; the levers are its torques. */
typedef struct {
    Vec2 axis;
    double lever_a, lever_b;
} Jacobian;

static inline double jacobian_speed(const Jacobian *jacobian, const Spatial *a, const Spatial *b) {
    const Two linear = (READ_TWO(b->x) - READ_TWO(a->x)) * READ_TWO(jacobian->axis);
    return (linear[0] + linear[1]) + (b->angle * jacobian->lever_b - a->angle * jacobian->lever_a);
}

#endif
