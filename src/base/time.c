/* Exact arithmetic on ratios and spans of time, and the real clock. */
#include "ticklab/base/time.h"

#include <time.h>

#include "ticklab/base/memory.h"

#define PARTS_MAX (UINT64_C(1) << 62)
/* Integers below this are exact as doubles. */
#define EXACT_IN_DOUBLE (INT64_C(1) << 53)

Int128 common_divisor(Int128 a, Int128 b) {
    while (b != 0) {
        const Int128 rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

/* Expands num / den as a continued fraction for as long as the terms fit. For example, that
 * recovers 60000/1001 from 59.94005994005994. */
Ratio ratio_make(Int128 num, Int128 den) {
    Ratio best = {1, 0};
    Ratio before = {0, 1};
    while (den != 0) {
        const Int128 whole = num / den;
        if (whole > RATIO_TERM_MAX || whole * best.num + before.num > RATIO_TERM_MAX ||
            whole * best.den + before.den > RATIO_TERM_MAX) {
            break;
        }
        const Ratio next = {(int64_t)whole * best.num + before.num,
                            (int64_t)whole * best.den + before.den};
        before = best;
        best = next;
        const Int128 rest = num % den;
        num = den;
        den = rest;
    }
    if (best.den == 0) {
        return (Ratio){RATIO_TERM_MAX, 1};
    }
    return best.num == 0 ? (Ratio){1, RATIO_TERM_MAX} : best;
}

int ratio_compare(Ratio a, Ratio b) {
    return ORDER_OF(a.num * b.den, b.num * a.den);
}

int64_t ratio_ceil(Ratio ratio) {
    return (ratio.num + ratio.den - 1) / ratio.den;
}

double ratio_value(Ratio ratio) {
    return (double)ratio.num / (double)ratio.den;
}

static uint64_t parts_of(Span span) {
    return span.parts ? span.parts : 1;
}

static Span saturated(Int128 ns, uint64_t part, uint64_t parts) {
    if (ns >= END_OF_TIME || ns < -END_OF_TIME) {
        return span_from_ns(ns > 0 ? END_OF_TIME : -END_OF_TIME);
    }
    return (Span){(int64_t)ns, part, parts};
}

/* ceil(part * PARTS_MAX / parts), by long division because the product may not fit. */
static uint64_t in_finest_parts(Int128 part, Int128 parts) {
    uint64_t quotient = 0;
    for (uint64_t bit = PARTS_MAX / 2; bit > 0; bit /= 2) {
        part *= 2;
        if (part >= parts) {
            part -= parts;
            quotient |= bit;
        }
    }
    return quotient + (part > 0);
}

/* Makes a Span of ns + num / den. The fraction may be negative or above 1, and its denominator may
 * be above PARTS_MAX. */
static Span normalised(Int128 ns, Int128 num, Int128 den) {
    Int128 part = num % den;
    ns += num / den;
    if (part < 0) {
        part += den;
        ns--;
    }
    if (den > PARTS_MAX) {
        const Int128 divisor = common_divisor(part, den);
        part /= divisor;
        den /= divisor;
    }
    if (den > PARTS_MAX) {
        const uint64_t finest = in_finest_parts(part, den);
        return saturated(ns + finest / PARTS_MAX, finest % PARTS_MAX, PARTS_MAX);
    }
    return saturated(ns, (uint64_t)part, (uint64_t)den);
}

Span span_from_fraction(Int128 num, Int128 den) {
    return span_reduced(normalised(0, num, den));
}

Span span_period(Ratio rate) {
    return span_from_fraction((Int128)SECOND * rate.den, rate.num);
}

Span span_reduced(Span span) {
    if (span.part == 0) {
        return span_from_ns(span.ns);
    }
    const uint64_t divisor = (uint64_t)common_divisor(span.part, span.parts);
    return (Span){span.ns, span.part / divisor, span.parts / divisor};
}

Span span_add(Span a, Span b) {
    const Int128 ns = (Int128)a.ns + b.ns;
    if (a.part == 0 || b.part == 0) {
        return a.part ? saturated(ns, a.part, a.parts) : saturated(ns, b.part, b.parts);
    }
    if (a.parts == b.parts) {
        const uint64_t part = a.part + b.part;
        return part < a.parts ? saturated(ns, part, a.parts)
                              : saturated(ns + 1, part - a.parts, a.parts);
    }
    const uint64_t shared = (uint64_t)common_divisor(a.parts, b.parts);
    const Int128 to_a = b.parts / shared;
    const Int128 to_b = a.parts / shared;
    return normalised(ns, a.part * to_a + b.part * to_b, a.parts * to_a);
}

Span span_sub(Span a, Span b) {
    const Span negated =
        b.part ? (Span){-b.ns - 1, b.parts - b.part, b.parts} : span_from_ns(-b.ns);
    return span_add(a, negated);
}

Span span_times(Span span, int64_t count) {
    if (span.part == 0) {
        return saturated((Int128)span.ns * count, 0, 0);
    }
    return normalised((Int128)span.ns * count, (Int128)span.part * count, span.parts);
}

Span span_scale(Span span, Ratio factor) {
    if (factor.den == 1) {
        return span_times(span, factor.num);
    }
    const Int128 whole = (Int128)span.ns * factor.num;
    const Int128 parts = parts_of(span);
    return normalised(whole / factor.den,
                      whole % factor.den * parts + (Int128)span.part * factor.num,
                      parts * factor.den);
}

int span_compare(Span a, Span b) {
    if (a.ns != b.ns) {
        return a.ns < b.ns ? -1 : 1;
    }
    return ORDER_OF((Int128)a.part * parts_of(b), (Int128)b.part * parts_of(a));
}

int64_t span_count(Span span, Span unit) {
    if (span_compare(span, unit) < 0) {
        return 0;
    }
    /* Express both in the unit's fractions of a nanosecond. That rounds `span` down, which cannot
     * change the quotient. */
    const Int128 parts = parts_of(unit);
    const Int128 count =
        (span.ns * parts + span.part * parts / parts_of(span)) / (unit.ns * parts + unit.part);
    return count < END_OF_TIME ? (int64_t)count : END_OF_TIME;
}

/* A quotient of two exact doubles is rounded correctly, whatever their common factors. */
double span_seconds(Span span) {
    Int128 num = (Int128)span.ns * parts_of(span) + span.part;
    Int128 den = (Int128)SECOND * parts_of(span);
    if (num < EXACT_IN_DOUBLE && num > -EXACT_IN_DOUBLE && den < EXACT_IN_DOUBLE) {
        return (double)(int64_t)num / (double)(int64_t)den;
    }
    const Int128 divisor = common_divisor(num, den);
    num /= divisor;
    den /= divisor;
    return (double)num / (double)den;
}

RealTime clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}
