/* Sine and cosine of an angle in degrees: reduced to the nearest quarter turn, then by series. */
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
