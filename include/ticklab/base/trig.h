/* Trigonometric functions that give the same bits everywhere, which the C library's do not. */
#ifndef TICKLAB_BASE_TRIG_H
#define TICKLAB_BASE_TRIG_H

#include "ticklab/base/vec.h"

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180)
#define DEGREES_PER_RADIAN (180 / PI)

/* Accurate to 1e-15 at any size, and exact at multiples of 90. NaN and infinity count as 0. */
Rotation rotation_from_degrees(double degrees);

/* The angle of a vector, above -180 and up to 180; exact at multiples of 45. It is 0 for 0,0. */
double degrees_of(Vec2 v);
/* Like vec_length, but the squares cannot overflow or underflow. */
double hypotenuse(Vec2 v);

/* Transforms a point from a body's local coordinates to the world's. */
static inline Vec2 pose_place(Pose pose, Vec2 local) {
    return vec_add(pose.pos, vec_rotate(local, rotation_from_degrees(pose.angle)));
}

#endif
