/* Converts between doubles and decimal digits. The program sets only LC_CTYPE, so printf and strtod
 * always use a point.
 *
 * Writing or comparing a trace would spend most of its time in those two functions. So a number is
 * first multiplied by a power of ten that is known to about 114 bits. That settles how it rounds,
 * unless it lies almost exactly between two results, and only then is the C library asked. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "ticklab/base/text.h"

__extension__ typedef unsigned __int128 UInt128;

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17 };
/* Up to this power of ten, either way, no number that is read is subnormal or infinite. */
enum { MOST_READ_POWER = 288 };
/* This power of ten scales the smallest double, 5e-324, to 17 digits. */
enum { MOST_POWER = 340 };
#define LOG10_OF_2 0.30102999566398120
/* A result that is this close to a rounding boundary may be wrong. The real error is far less. */
#define MARGIN ((UInt128)1 << 20)

/* mantissa * 2^exponent, with the mantissa's top bit set. */
typedef struct {
    UInt128 mantissa;
    int exponent;
} Power;

/* The top 128 bits of the 192 that the product has. */
static UInt128 multiply_high(uint64_t factor, UInt128 mantissa) {
    return (mantissa >> 64) * factor + ((UInt128)(uint64_t)mantissa * factor >> 64);
}

static Power normalised(UInt128 mantissa, int exponent) {
    const int shift = __builtin_clzll((uint64_t)(mantissa >> 64));
    return (Power){mantissa << shift, exponent - shift};
}

static const Power *power_of_ten(int power) {
    static Power table[MOST_READ_POWER + 1 + MOST_POWER];
    Power *const one = &table[MOST_READ_POWER];
    if (one->mantissa == 0) {
        *one = normalised((UInt128)1 << 64, -64);
        for (Power *next = one + 1; next <= one + MOST_POWER; next++) {
            *next = normalised(next[-1].mantissa / 16 * 10, next[-1].exponent + 4);
        }
        for (int i = 1; i <= MOST_READ_POWER; i++) {
            one[-i] = normalised(one[1 - i].mantissa / 10, one[1 - i].exponent);
        }
    }
    return one + power;
}

static bool is_too_close(UInt128 a, UInt128 b) {
    return (a > b ? a - b : b - a) < MARGIN;
}

bool number_from_digits(uint64_t digits, int power, double *out) {
    enum { DROPPED_BITS = 128 - DBL_MANT_DIG };
    if (digits == 0 || abs(power) > MOST_READ_POWER) {
        *out = 0;
        return digits == 0;
    }
    const Power *const ten = power_of_ten(power);
    const int shift = __builtin_clzll(digits);
    const Power product =
        normalised(multiply_high(digits << shift, ten->mantissa), ten->exponent + 64 - shift);
    const UInt128 half = (UInt128)1 << (DROPPED_BITS - 1);
    const UInt128 rest = product.mantissa & (2 * half - 1);
    const int64_t kept = (int64_t)(product.mantissa >> DROPPED_BITS) + (rest > half);
    *out = ldexp((double)kept, product.exponent + DROPPED_BITS);
    return !is_too_close(rest, half);
}

/* digits / 10^places */
typedef struct {
    uint64_t digits;
    int places;
} FixedPoint;

/* A decimal reads back as `value` if it is nearer than half of the gap to the next double. This
 * scales the value to 17 or 18 digits with 64 bits after the point, and tries to round it to 15
 * digits, 16 and then 17. Returns false if that is too close to call. */
static bool shortest_decimal(double value, FixedPoint *out) {
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    const int power = MOST_DIGITS - 1 - (int)floor((exponent - 1) * LOG10_OF_2);
    const Power *const ten = power_of_ten(power);
    const int shift = -(exponent + ten->exponent) - 64;
    const UInt128 scaled = multiply_high((uint64_t)(fraction * 0x1p64), ten->mantissa) >> shift;
    const uint64_t whole = (uint64_t)(scaled >> 64);
    const int lost_bits = exponent < DBL_MIN_EXP ? DBL_MIN_EXP - exponent : 0; /* if subnormal */
    const UInt128 half_gap = ten->mantissa >> (DBL_MANT_DIG + 1 - lost_bits + shift);
    const bool has_18_digits = whole >= UINT64_C(100000000000000000);
    uint64_t unit = has_18_digits ? 1000 : 100;
    for (int count = FEWEST_DIGITS; count <= MOST_DIGITS; count++, unit /= 10) {
        const UInt128 step = (UInt128)unit << 64;
        const UInt128 rest = (UInt128)(whole % unit) << 64 | (uint64_t)scaled;
        const bool rounds_up = rest > step / 2;
        const UInt128 error = rounds_up ? step - rest : rest;
        /* Below a power of two, doubles are twice as dense. */
        const UInt128 allowed =
            half_gap >> (!rounds_up && fraction == 0.5 && exponent > DBL_MIN_EXP);
        if (error < allowed + MARGIN) {
            *out = (FixedPoint){whole / unit + rounds_up,
                                power - has_18_digits - (MOST_DIGITS - count)};
            return !is_too_close(error, allowed) && !is_too_close(rest, step / 2);
        }
    }
    return false;
}

/* Writes digits backwards from `end`, at least `least` of them, with a point before the last
 * `places`. Returns where they start. */
static char *write_digits(char *end, uint64_t digits, int least, int places) {
    for (int place = 0; digits > 0 || place < least; place++, digits /= 10) {
        if (place == places && place > 0) {
            *--end = '.';
        }
        *--end = (char)('0' + digits % 10);
    }
    return end;
}

/* Formats like %g: with an exponent if the number is below 0.0001. */
static NumberText decimal_text(FixedPoint decimal, bool is_negative) {
    while (decimal.places > 0 && decimal.digits % 10 == 0) {
        decimal = (FixedPoint){decimal.digits / 10, decimal.places - 1};
    }
    int after_first = 0; /* the digits that follow the first */
    for (uint64_t least = 10; least <= decimal.digits; least *= 10) {
        after_first++;
    }
    NumberText number = {{0}};
    char *start = number.text + sizeof number.text - 1;
    if (decimal.places - after_first > 4) {
        start = write_digits(start, (uint64_t)(decimal.places - after_first), 2, 0);
        *--start = '-';
        *--start = 'e';
        decimal.places = after_first;
    }
    start = write_digits(start, decimal.digits, decimal.places + 1, decimal.places);
    if (is_negative) {
        *--start = '-';
    }
    memmove(number.text, start, strlen(start) + 1);
    return number;
}

static NumberText by_printf(double value) {
    NumberText number;
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value) {
            break;
        }
    }
    return number;
}

NumberText number_exact(double value) {
    FixedPoint decimal;
    if (value == 0) {
        return (NumberText){"0"};
    }
    return fabs(value) < 1e14 && shortest_decimal(fabs(value), &decimal)
               ? decimal_text(decimal, value < 0)
               : by_printf(value);
}

NumberText number_rounded(double value, int decimals) {
    NumberText number = {"-"};
    if (fabs(value) < 1e7) {
        snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
        if (strtod(number.text, NULL) == 0) {
            snprintf(number.text, sizeof number.text, "%.*f", decimals, 0.0);
        }
    } else if (isfinite(value)) {
        snprintf(number.text, sizeof number.text, "%.2e", value);
    }
    return number;
}
