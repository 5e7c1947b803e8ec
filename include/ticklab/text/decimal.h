/* Numbers as they are typed, kept exact until their use is known. */
#ifndef TICKLAB_TEXT_DECIMAL_H
#define TICKLAB_TEXT_DECIMAL_H

#include "ticklab/base/text.h"
#include "ticklab/base/time.h"

/* num / den x 10^exponent, exact to 36 digits in each term. */
typedef struct {
    Int128 num, den; /* num is 0 or more, and den is above 0 */
    int exponent;
    bool negative;
    bool is_plain_integer; /* typed as digits alone */
    double value;          /* the nearest double, which may be infinite; never -0 */
} Decimal;

/* Reads 12, -.5, 2e3 or 60000/1001 and moves past it. If there is none, returns false. */
bool decimal_scan(const char **text, Decimal *out);

/* digits x 10^power, which is always finite. */
typedef struct {
    uint64_t digits;
    int power;
    bool negative;
} SimpleDecimal;

/* Reads a whole text that is a number as programs write it, such as -1.25e-07, several times as
 * fast as decimal_scan. Returns false for any other text, which may still be a number. */
bool decimal_scan_simple(const char *text, SimpleDecimal *out);

/* The nanoseconds in a unit such as "ms", or 0 if `text` is none. */
int64_t duration_unit(const char *text);
/* Its absolute value as a duration, in units of `unit` nanoseconds. At most END_OF_TIME. */
Span decimal_span(const Decimal *decimal, int64_t unit);
/* Its absolute value. Zero, and a value that no Ratio can hold, give the nearest Ratio. */
Ratio decimal_ratio(const Decimal *decimal);
/* Returns false if it is not whole, or has more than 30 digits. */
bool decimal_integer(const Decimal *decimal, Int128 *out);

/* `value` is 0 or more. */
void decimal_write_integer(Text *out, Int128 value);
/* num / den in lowest terms: as a decimal if that takes at most `places` places, or else as N/M. */
void decimal_write_fraction(Text *out, Int128 num, Int128 den, int places);

#endif
