/* Exact arithmetic on times and rates. Subtracting 1/60 from one second in doubles gives only 59
 * ticks, so time is kept in integers and fractions. */
#ifndef TICKLAB_BASE_TIME_H
#define TICKLAB_BASE_TIME_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef __int128 Int128;

/* Nanoseconds on a machine's clock, real or simulated, or between two readings of it. */
typedef int64_t RealTime;

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define DAY (86400 * SECOND)
/* The longest duration that a user may give. At the largest timescale it still fits 63 bits. */
#define LONGEST_DURATION (1000 * DAY)
/* Sums saturate at this value, about 146 years, so they never overflow. */
#define END_OF_TIME (INT64_C(1) << 62)

/* A positive rate or factor, as a reduced fraction. Neither number is above RATIO_TERM_MAX. */
typedef struct {
    int64_t num, den;
} Ratio;

#define RATIO_TERM_MAX INT64_C(0x7fffffff)

/* A length of time: ns + part / parts nanoseconds, with 0 <= part < parts. All zeros is zero. */
typedef struct {
    int64_t ns;
    uint64_t part, parts;
} Span;

/* The exact sum of the steps that a world has taken. */
typedef struct {
    Span elapsed;
} GameTime;

/* Whether a press or a force lasts for one tick, or for all ticks of a frame. */
typedef enum { LASTS_TICK, LASTS_FRAME } Lasting;

/* The real machine's monotonic clock. No result may depend on it. */
RealTime clock_now(void);

/* The greatest common divisor of two numbers that are not negative. */
Int128 common_divisor(Int128 a, Int128 b);
/* num / den, both above 0. If the reduced terms are too large, returns a close approximation. */
Ratio ratio_make(Int128 num, Int128 den);
int ratio_compare(Ratio a, Ratio b);
int64_t ratio_ceil(Ratio ratio);
double ratio_value(Ratio ratio);

static inline Span span_from_ns(int64_t ns) {
    return (Span){.ns = ns};
}

/* num / den nanoseconds; den is above 0. */
Span span_from_fraction(Int128 num, Int128 den);
/* The period of a rate per second: 1/60 s for 60. */
Span span_period(Ratio rate);

/* Exact while the denominators have a common multiple below 2^62, which any two rates do. Past
 * that, the result is rounded up by less than 2^-61 ns. */
Span span_add(Span a, Span b);
Span span_sub(Span a, Span b);
Span span_times(Span span, int64_t count);
Span span_scale(Span span, Ratio factor);
/* How many whole `unit`s, which is above 0, fit in `span`; 0 if `span` is negative. */
int64_t span_count(Span span, Span unit);
int span_compare(Span a, Span b);

static inline Span span_max(Span a, Span b) {
    return span_compare(a, b) >= 0 ? a : b;
}

static inline Span span_min(Span a, Span b) {
    return span_compare(a, b) <= 0 ? a : b;
}

static inline bool span_is_positive(Span span) {
    return span.ns > 0 || (span.ns == 0 && span.part > 0);
}

static inline RealTime span_ceil(Span span) {
    return span.ns + (span.part > 0);
}

/* The same value with its fraction in lowest terms. */
Span span_reduced(Span span);
/* Equal spans give the same double, however their fractions are written. That matters, because this
 * is the dt that the physics gets. */
double span_seconds(Span span);

static inline int64_t int64_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t int64_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline double real_seconds(RealTime time) {
    return (double)time / (double)SECOND;
}

#endif
