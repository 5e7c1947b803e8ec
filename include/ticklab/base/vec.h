/* Vectors, rotations and poses in the plane. Only + - * / and sqrt, which IEEE 754 rounds the same
 * way on every processor. */
#ifndef TICKLAB_BASE_VEC_H
#define TICKLAB_BASE_VEC_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

#if FLT_EVAL_METHOD != 0
#error "ticklab needs arithmetic without excess precision to give the same bits everywhere"
#endif
#ifdef __FAST_MATH__
#error "ticklab cannot be built with -ffast-math: results would depend on the compiler"
#endif

typedef struct {
    double x, y;
} Vec2;

/* An angle as its cosine and sine. */
typedef struct {
    double cos, sin;
} Rotation;

typedef struct {
    Vec2 pos;     /* metres */
    double angle; /* degrees, counter-clockwise, never wrapped */
} Pose;

static inline bool vec_equal(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool vec_is_zero(Vec2 v) {
    return v.x == 0 && v.y == 0;
}

static inline Vec2 vec_add(Vec2 a, Vec2 b) {
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 vec_sub(Vec2 a, Vec2 b) {
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 vec_scale(Vec2 v, double factor) {
    return (Vec2){v.x * factor, v.y * factor};
}

static inline Vec2 vec_add_scaled(Vec2 a, Vec2 b, double factor) {
    return (Vec2){a.x + b.x * factor, a.y + b.y * factor};
}

static inline double vec_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec_cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn counter-clockwise. */
static inline Vec2 vec_perp(Vec2 v) {
    return (Vec2){-v.y, v.x};
}

static inline double vec_length(Vec2 v) {
    return sqrt(vec_dot(v, v));
}

static inline double vec_distance(Vec2 a, Vec2 b) {
    return vec_length(vec_sub(a, b));
}

static inline Vec2 vec_lerp(Vec2 from, Vec2 to, double share) {
    return vec_add_scaled(from, vec_sub(to, from), share);
}

static inline Vec2 vec_rotate(Vec2 v, Rotation r) {
    return (Vec2){r.cos * v.x - r.sin * v.y, r.sin * v.x + r.cos * v.y};
}

static inline Vec2 vec_unrotate(Vec2 v, Rotation r) {
    return (Vec2){r.cos * v.x + r.sin * v.y, r.cos * v.y - r.sin * v.x};
}

/* Unlike fmin and fmax, these are one instruction and treat zeros alike on every processor. */
static inline double min_of(double a, double b) {
    return a < b ? a : b;
}

static inline double max_of(double a, double b) {
    return a > b ? a : b;
}

static inline int int_min(int a, int b) {
    return a < b ? a : b;
}

static inline int int_max(int a, int b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return min_of(max_of(value, low), high);
}

/* The segment must have a length. */
static inline Vec2 nearest_on_segment(Vec2 point, Vec2 from, Vec2 to) {
    const Vec2 along = vec_sub(to, from);
    const double share = vec_dot(vec_sub(point, from), along) / vec_dot(along, along);
    return vec_add_scaled(from, along, clamp(share, 0, 1));
}

#endif
