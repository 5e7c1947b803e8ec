/* Numbers as text. The program sets only LC_CTYPE, so printf and strtod always use a point. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ticklab/base/text.h"
#include "ticklab/base/time.h"

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17, MANTISSA_BITS = 53 };

/* digits / 10^places */
typedef struct {
    int64_t digits;
    int places;
} FixedPoint;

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

/* The value is mantissa / 2^shift. A decimal reads back as it if it is off by under half a unit of
 * the mantissa. Multiplied through by 2^shift and 10^places, all of that is in whole numbers. */
static FixedPoint shortest_decimal(int64_t mantissa, int shift) {
    const Int128 unit = (Int128)1 << shift;
    Int128 power = 1;
    int places = 0;
    while (mantissa * power < unit * INT64_C(100000000000000)) {
        power *= 10;
        places++;
    }
    for (int count = FEWEST_DIGITS;; count++, places++, power *= 10) {
        const Int128 scaled = mantissa * power;
        const Int128 rest = scaled & (unit - 1);
        const int64_t below = (int64_t)(scaled >> shift);
        const bool rounds_up = 2 * rest > unit || (2 * rest == unit && below % 2 == 1);
        if (count == MOST_DIGITS || 2 * (rounds_up ? unit - rest : rest) < power) {
            return (FixedPoint){below + rounds_up, places};
        }
    }
}

static NumberText decimal_text(FixedPoint decimal, bool is_negative) {
    while (decimal.places > 0 && decimal.digits % 10 == 0) {
        decimal = (FixedPoint){decimal.digits / 10, decimal.places - 1};
    }
    NumberText number = {{0}};
    char *start = number.text + sizeof number.text - 1;
    for (int place = 0; decimal.digits > 0 || place <= decimal.places; place++) {
        if (place == decimal.places && place > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + decimal.digits % 10);
        decimal.digits /= 10;
    }
    if (is_negative) {
        *--start = '-';
    }
    memmove(number.text, start, strlen(start) + 1);
    return number;
}

/* A trace is mostly these calls, and going through printf and back is ten times as slow. That way
 * is left for what it writes with an exponent. */
NumberText number_exact(double value) {
    if (value == 0) {
        return (NumberText){"0"};
    }
    if (!(fabs(value) >= 1e-4 && fabs(value) < 1e14)) {
        return by_printf(value);
    }
    int exponent = 0;
    const int64_t mantissa = (int64_t)ldexp(frexp(fabs(value), &exponent), MANTISSA_BITS);
    return decimal_text(shortest_decimal(mantissa, MANTISSA_BITS - exponent), value < 0);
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
