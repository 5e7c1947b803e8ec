/* Reads decimal numbers and fractions exactly, converts them, and writes them again. */
#include "ticklab/text/decimal.h"

#include <stdlib.h>

#include "ticklab/base/memory.h"
#include "ticklab/text/spelling.h"

#define TEN_TO_18 ((Int128)1000000000000000000)
/* Terms stay below this, which leaves the arithmetic of spans room to double them. */
#define TERM_LIMIT (TEN_TO_18 * TEN_TO_18 * 10)

/* A typed exponent stops growing at EXPONENT_LIMIT. No line has enough digits to bring such a
 * number back into range. Past USEFUL_EXPONENT, a further power of ten changes no Fraction. */
enum { EXPONENT_LIMIT = 1000000, USEFUL_EXPONENT = 80 };

static const char *scan_digits(const char *text, Decimal *decimal, bool after_point) {
    for (; is_digit(first_byte(text)); text++) {
        if (decimal->num < TERM_LIMIT / 100) {
            decimal->num = decimal->num * 10 + (*text - '0');
            decimal->exponent -= after_point;
        } else {
            decimal->exponent += !after_point;
        }
    }
    return text;
}

static const char *scan_exponent(const char *text, Decimal *decimal) {
    if (ascii_lower(*text) != 'e') {
        return text;
    }
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(first_byte(digits))) {
        return text;
    }
    int exponent = 0;
    for (; is_digit(first_byte(digits)); digits++) {
        exponent = exponent < EXPONENT_LIMIT ? exponent * 10 + (*digits - '0') : exponent;
    }
    decimal->exponent += text[1] == '-' ? -exponent : exponent;
    return digits;
}

/* Returns NULL if there is no number. */
static const char *scan_unsigned(const char *start, Decimal *decimal) {
    if (!is_digit(first_byte(start + (*start == '.')))) {
        return NULL;
    }
    *decimal = (Decimal){.den = 1};
    const char *const whole_end = scan_digits(start, decimal, false);
    const char *end = *whole_end == '.' ? scan_digits(whole_end + 1, decimal, true) : whole_end;
    end = scan_exponent(end, decimal);
    decimal->is_plain_integer = end == whole_end;
    /* A 0 never goes to strtod, which would take 0x3 for hex. */
    if (decimal->num > UINT64_MAX ||
        !number_from_digits((uint64_t)decimal->num, decimal->exponent, &decimal->value)) {
        decimal->value = strtod(start, NULL);
    }
    return end;
}

static const char *scan_divisor(const char *text, Decimal *decimal) {
    const char *const slash = skip_spaces(text);
    Decimal divisor;
    const char *const end = *slash == '/' ? scan_unsigned(skip_spaces(slash + 1), &divisor) : NULL;
    if (!end || divisor.value == 0) {
        return text;
    }
    decimal->den = divisor.num;
    decimal->exponent -= divisor.exponent;
    decimal->value /= divisor.value;
    decimal->is_plain_integer = false;
    return end;
}

bool decimal_scan(const char **text, Decimal *out) {
    const char sign = **text;
    const char *const end = scan_unsigned(*text + (sign == '-' || sign == '+'), out);
    if (!end) {
        return false;
    }
    *text = scan_divisor(end, out);
    out->negative = sign == '-' && out->num != 0;
    out->value = out->negative ? 0 - out->value : out->value;
    return true;
}

/* Adds the digits at `text` to `*digits`, and returns what follows them. */
static const char *scan_simple_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; is_digit(first_byte(text)); text++) {
        sum = sum * 10 + (uint64_t)(*text - '0');
    }
    *digits = sum;
    return text;
}

bool decimal_scan_simple(const char *text, SimpleDecimal *out) {
    enum { MOST_DIGITS = 19, MOST_POWER = 280 };
    uint64_t digits = 0;
    const char *const start = text + (*text == '-');
    const char *const point = scan_simple_digits(start, &digits);
    const char *first = point + (*point == '.');
    while (digits == 0 && *first == '0') {
        first++;
    }
    const ptrdiff_t whole_digits = digits == 0 && point == start + 1 ? 0 : point - start;
    const char *const end = scan_simple_digits(first, &digits);
    const ptrdiff_t places = end - point - (*point == '.');
    Decimal scale = {0};
    if (point == start || whole_digits + (end - first) > MOST_DIGITS ||
        *scan_exponent(end, &scale) || places > MOST_POWER || scale.exponent > MOST_POWER) {
        return false;
    }
    *out = (SimpleDecimal){digits, scale.exponent - (int)places, start > text};
    return true;
}

typedef struct {
    Int128 num, den;
} Fraction;

/* Multiplies `*grown` / `*other` by 10^`power`, and drops the last digits of `*other` once `*grown`
 * is too large. */
static void shift_digits(Int128 *grown, Int128 *other, int power) {
    for (int i = 0; i < power && i < USEFUL_EXPONENT; i++) {
        if (*grown < TERM_LIMIT / 10) {
            *grown *= 10;
        } else {
            *other /= 10;
        }
    }
}

/* The decimal's absolute value times `factor`. */
static Fraction scaled(const Decimal *decimal, int64_t factor) {
    Fraction fraction = {decimal->num, decimal->den};
    int exponent = decimal->exponent;
    for (; factor % 10 == 0; factor /= 10) {
        exponent++;
    }
    for (; factor > 1 && fraction.num >= TERM_LIMIT / factor; fraction.num /= 10) {
        exponent++;
    }
    fraction.num *= factor;
    shift_digits(&fraction.num, &fraction.den, exponent);
    shift_digits(&fraction.den, &fraction.num, -exponent);
    return fraction.den > 0 ? fraction : (Fraction){TERM_LIMIT, 1};
}

static const struct {
    const char *name;
    int64_t ns;
} UNITS[] = {
    {"ms", MILLISECOND},
    {"s", SECOND},
    {"ns", 1},
    {"us", MICROSECOND},
    {"\xc2\xb5s", MICROSECOND},
    {"\xce\xbcs", MICROSECOND},
    {"sec", SECOND},
    {"seconds", SECOND},
    {"min", 60 * SECOND},
    {"h", 3600 * SECOND},
    {"d", DAY},
};

int64_t duration_unit(const char *text) {
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (spelling_is(text, UNITS[i].name)) {
            return UNITS[i].ns;
        }
    }
    return 0;
}

Span decimal_span(const Decimal *decimal, int64_t unit) {
    const Fraction ns = scaled(decimal, unit);
    return span_from_fraction(ns.num, ns.den);
}

Ratio decimal_ratio(const Decimal *decimal) {
    const Fraction fraction = scaled(decimal, 1);
    return fraction.num > 0 ? ratio_make(fraction.num, fraction.den) : (Ratio){1, RATIO_TERM_MAX};
}

bool decimal_integer(const Decimal *decimal, Int128 *out) {
    const Fraction fraction = scaled(decimal, 1);
    const Int128 whole = fraction.num / fraction.den;
    *out = decimal->negative ? -whole : whole;
    return fraction.num % fraction.den == 0 && (whole > 0 || decimal->num == 0) &&
           whole < TEN_TO_18 * 1000000000000;
}

void decimal_write_integer(Text *out, Int128 value) {
    char digits[40];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    text_add_bytes(out, digits + first, sizeof digits - first);
}

static bool ends_within(Int128 rest, Int128 den, int places) {
    for (int i = 0; i < places && rest != 0; i++) {
        rest = rest * 10 % den;
    }
    return rest == 0;
}

void decimal_write_fraction(Text *out, Int128 num, Int128 den, int places) {
    Int128 rest = num % den;
    if (!ends_within(rest, den, places)) {
        decimal_write_integer(out, num);
        text_add(out, "/");
        decimal_write_integer(out, den);
        return;
    }
    decimal_write_integer(out, num / den);
    text_add(out, rest != 0 ? "." : "");
    for (; rest != 0; rest = rest * 10 % den) {
        text_add_character(out, (uint32_t)('0' + rest * 10 / den));
    }
}
