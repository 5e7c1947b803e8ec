/* Trigonometry in degrees. Each function reduces its argument exactly, and then uses a series. */
#include "ticklab/base/trig.h"

#include <stdint.h>

/* Taylor series in Horner's form. Within an eighth of a turn, the first term left out is below
 * 1e-17. */
static Rotation rotation_near_zero(double x) {
    const double xx = x * x;
    double sine = -1.0 / 1307674368000.0 + xx * (1.0 / 355687428096000.0);
    sine = 1.0 / 6227020800.0 + xx * sine;
    sine = -1.0 / 39916800.0 + xx * sine;
    sine = 1.0 / 362880.0 + xx * sine;
    sine = -1.0 / 5040.0 + xx * sine;
    sine = 1.0 / 120.0 + xx * sine;
    sine = -1.0 / 6.0 + xx * sine;
    double cosine = -1.0 / 87178291200.0 + xx * (1.0 / 20922789888000.0);
    cosine = 1.0 / 479001600.0 + xx * cosine;
    cosine = -1.0 / 3628800.0 + xx * cosine;
    cosine = 1.0 / 40320.0 + xx * cosine;
    cosine = -1.0 / 720.0 + xx * cosine;
    cosine = 1.0 / 24.0 + xx * cosine;
    cosine = -0.5 + xx * cosine;
    return (Rotation){1 + xx * cosine, x + x * xx * sine};
}

Rotation rotation_from_degrees(double degrees) {
    if (!(fabs(degrees) < 1e15)) {
        /* fmod is exact, so it is the same everywhere. */
        degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
    }
    const int64_t quarters = (int64_t)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    /* In degrees this subtraction is exact, which no multiple of pi would be. */
    const Rotation r = rotation_near_zero((degrees - 90 * (double)quarters) * RADIANS_PER_DEGREE);
    /* The quarter cannot be predicted, so this does not branch on it. */
    const double values[4] = {r.cos, r.sin, -r.cos, -r.sin};
    return (Rotation){values[(0 - (uint64_t)quarters) % 4], values[(1 - (uint64_t)quarters) % 4]};
}

/* For a tangent from 0 to 1. Measuring from 0 or from 45 degrees, whichever is nearer, keeps t
 * below 0.4143, so the first term of t - t^3/3 + t^5/5 - ... that is left out is below 1e-18. */
static double degrees_of_tangent(double tangent) {
    const bool is_steep = tangent > sqrt(2) - 1;
    const double t = is_steep ? (tangent - 1) / (tangent + 1) : tangent;
    double series = 0;
    for (int k = 43; k >= 1; k -= 2) {
        series = 1.0 / k - t * t * series;
    }
    return (is_steep ? 45 : 0) + t * series * DEGREES_PER_RADIAN;
}

double degrees_of(Vec2 v) {
    const double x = fabs(v.x);
    const double y = fabs(v.y);
    const double acute = y == 0   ? 0
                         : y <= x ? degrees_of_tangent(y / x)
                                  : 90 - degrees_of_tangent(x / y);
    const double upper = v.x < 0 ? 180 - acute : acute;
    return v.y < 0 ? -upper : upper;
}

/* Scaling by a power of two is exact. */
double hypotenuse(Vec2 v) {
    int exponent = 0;
    frexp(max_of(fabs(v.x), fabs(v.y)), &exponent);
    return ldexp(vec_length((Vec2){ldexp(v.x, -exponent), ldexp(v.y, -exponent)}), exponent);
}
