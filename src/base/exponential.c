/* exp, log and pow in double-double arithmetic, from operations that IEEE 754 defines exactly. */
#include "ticklab/base/exponential.h"

#include <math.h>
#include <stdbool.h>

/* A double-double: a number stored as the sum of two doubles. pow multiplies the error of its
 * logarithm by up to 700, so the logarithm needs more digits than one double has. */
typedef struct {
    double high, low;
} Wide;

static const Wide LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
/* Beyond this, e^x is infinite or 0. */
#define WIDEST_EXPONENT 800.0
#define SQRT_OF_A_HALF 0.7071067811865476

/* Knuth's two-sum: the rounded sum, and exactly what the rounding lost. */
static Wide exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Veltkamp's split into halves of 26 bits, whose products are exact. */
static Wide halves_of(double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return (Wide){high, x - high};
}

/* Dekker's product. */
static Wide wide_multiply(Wide a, Wide b) {
    const Wide x = halves_of(a.high);
    const Wide y = halves_of(b.high);
    const double product = a.high * b.high;
    const double lost =
        ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
    return exact_sum(product, lost + (a.high * b.low + a.low * b.high));
}

static Wide wide_add(Wide a, Wide b) {
    const Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static Wide wide_divide(double a, Wide b) {
    const double quotient = a / b.high;
    const Wide rest = wide_add((Wide){a, 0}, wide_multiply(b, (Wide){-quotient, 0}));
    return exact_sum(quotient, rest.high / b.high);
}

/* With x = m 2^n and s = (m - 1) / (m + 1), ln x = n ln 2 + 2 (s + s^3/3 + s^5/5 + ...). Keeping m
 * near 1 keeps s below 0.172, so the first term left out is below 1e-21 of the sum. */
static Wide logarithm(double x) {
    static const Wide third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
    int n = 0;
    double m = frexp(x, &n);
    if (m < SQRT_OF_A_HALF) {
        m *= 2;
        n--;
    }
    const Wide s = wide_divide(m - 1, exact_sum(m, 1));
    const Wide ss = wide_multiply(s, s);
    double tail = 0;
    for (int k = 25; k >= 5; k -= 2) {
        tail = (tail + 1.0 / k) * ss.high;
    }
    const Wide cubic = wide_multiply(wide_multiply(s, ss), wide_add(third, (Wide){tail, 0}));
    const Wide half = wide_add(s, cubic);
    return wide_add(wide_multiply(LN_2, (Wide){n, 0}), (Wide){2 * half.high, 2 * half.low});
}

/* With x = n ln 2 + r, e^x = 2^n e^r, and r is small enough for a short Taylor series. */
static double wide_exponential(Wide x) {
    if (fabs(x.high) > WIDEST_EXPONENT) {
        return x.high > 0 ? HUGE_VAL : 0;
    }
    const double n = floor(x.high / LN_2.high + 0.5);
    const Wide r = wide_add(x, wide_multiply(LN_2, (Wide){-n, 0}));
    double series = 1;
    for (int k = 15; k >= 3; k--) {
        series = 1 + series * r.high / k;
    }
    const double beyond_linear = series * r.high * r.high / 2 + r.low * (1 + r.high);
    const Wide linear = exact_sum(1, r.high);
    return ldexp(linear.high + (linear.low + beyond_linear), (int)n);
}

double exponential(double x) {
    return wide_exponential((Wide){x, 0});
}

double natural_logarithm(double x) {
    return x > 0 ? logarithm(x).high : x == 0 ? -HUGE_VAL : (double)NAN;
}

static double power_of_magnitude(double magnitude, double exponent) {
    if (magnitude == 1 || exponent == 0) {
        return 1;
    }
    if (magnitude == 0) {
        return exponent > 0 ? 0 : HUGE_VAL;
    }
    const Wide log = logarithm(magnitude);
    const Wide rough = {log.high * exponent, 0};
    /* A huge exponent would overflow in halves_of, and needs no precision. */
    return wide_exponential(
        fabs(rough.high) > WIDEST_EXPONENT ? rough : wide_multiply(log, (Wide){exponent, 0}));
}

double power(double base, double exponent) {
    if (base < 0 && exponent != floor(exponent)) {
        return (double)NAN;
    }
    const bool is_negative = base < 0 && fmod(exponent, 2) != 0;
    const double magnitude = power_of_magnitude(fabs(base), exponent);
    return is_negative ? -magnitude : magnitude;
}
