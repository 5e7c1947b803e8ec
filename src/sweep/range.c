#include "range.h"

#include <string.h>

/* Sums of such numbers, and ten times them, still fit an Int128. */
#define LARGEST_TERM 1e36
enum { FROM, TO, STEP, TERM_COUNT, MOST_PLACES = 36 };

typedef struct {
    Decimal number;
    const char *unit; /* may be empty */
} RangeTerm;

/* The terms as multiples of one over `den`. */
typedef struct {
    Int128 nums[TERM_COUNT], den;
    const char *unit;
} Progression;

static bool read_term(const char *text, size_t length, Arena *arena, RangeTerm *out) {
    out->unit = arena_string(arena, text, length);
    return decimal_scan(&out->unit, &out->number) && !strpbrk(out->unit, "0123456789.,:");
}

static bool read_terms(const char *text, Arena *arena, RangeTerm terms[TERM_COUNT]) {
    const char *const dots = strstr(text, "..");
    const char *const to = dots + 2;
    const size_t to_length = strcspn(to, ":");
    const char *const step = to[to_length] ? to + to_length + 1 : "1";
    return read_term(text, (size_t)(dots - text), arena, &terms[FROM]) &&
           read_term(to, to_length, arena, &terms[TO]) &&
           read_term(step, strlen(step), arena, &terms[STEP]);
}

/* A bare number has the first unit that is given. Returns the smallest, or NULL if they clash. */
static const char *share_unit(RangeTerm terms[TERM_COUNT]) {
    const char *const first = terms[*terms[FROM].unit ? FROM : *terms[TO].unit ? TO : STEP].unit;
    const char *smallest = first;
    for (RangeTerm *term = terms; term < terms + TERM_COUNT; term++) {
        term->unit = *term->unit ? term->unit : first;
        if (!text_same_word(term->unit, first) &&
            (duration_unit(term->unit) == 0 || duration_unit(first) == 0)) {
            return NULL;
        }
        smallest = duration_unit(term->unit) < duration_unit(smallest) ? term->unit : smallest;
    }
    return smallest;
}

static bool multiply(Int128 *product, Int128 factor) {
    const bool fits = fabs((double)*product) * (double)factor < LARGEST_TERM;
    *product *= fits ? factor : 1;
    return fits;
}

static bool divide_term(Progression *progression, int term, Int128 divisor) {
    bool fits = multiply(&progression->den, divisor);
    for (int other = 0; other < TERM_COUNT; other++) {
        fits = fits && (other == term || multiply(&progression->nums[other], divisor));
    }
    return fits;
}

/* Returns false if that takes too many digits. */
static bool share_denominator(const RangeTerm terms[TERM_COUNT], Progression *out) {
    const int64_t unit = duration_unit(out->unit);
    bool fits = true;
    for (int i = 0; i < TERM_COUNT; i++) {
        out->nums[i] = terms[i].number.negative ? -terms[i].number.num : terms[i].number.num;
    }
    for (int i = 0; i < TERM_COUNT; i++) {
        const Decimal *const number = &terms[i].number;
        fits = fits && divide_term(out, i, number->den) &&
               multiply(&out->nums[i], unit > 0 ? duration_unit(terms[i].unit) / unit : 1);
        for (int power = 0; fits && power < abs(number->exponent); power++) {
            fits = number->exponent > 0 ? multiply(&out->nums[i], 10) : divide_term(out, i, 10);
        }
    }
    return fits;
}

static Int128 size_of(Int128 value) {
    return value < 0 ? -value : value;
}

static const char *value_text(const Progression *progression, Int128 num, Arena *arena) {
    const Int128 divisor = common_divisor(size_of(num), progression->den);
    Text text = {0};
    text_add(&text, num < 0 ? "-" : "");
    decimal_write_fraction(&text, size_of(num) / divisor, progression->den / divisor, MOST_PLACES);
    text_add(&text, progression->unit);
    return text_keep(arena, &text);
}

static bool add_values(const ValueContext *context, const char *text,
                       const Progression *progression, SweptKey *key, Arena *arena) {
    const Int128 length = progression->nums[TO] - progression->nums[FROM];
    const Int128 step = size_of(progression->nums[STEP]);
    if (step == 0 || (length != 0 && step > size_of(length))) {
        return value_error(context,
                           "'%.60s' needs a step above 0 and within its length, as in 0.1..0.5:0.1",
                           text);
    }
    const Int128 count = size_of(length) / step + 1;
    if (count + key->values.count > MAX_SWEEP_POINTS) {
        return value_error(context,
                           "'%.60s' makes %.6g points, and the limit is %d; give a larger step",
                           text, (double)(count + key->values.count), MAX_SWEEP_POINTS);
    }
    for (Int128 i = 0; i < count; i++) {
        const Int128 num = progression->nums[FROM] + (length < 0 ? -i : i) * step;
        ARRAY_PUSH(key->values, value_text(progression, num, arena));
    }
    return true;
}

bool range_expand(const ValueContext *context, const char *text, SweptKey *key, Arena *arena) {
    RangeTerm terms[TERM_COUNT];
    if (strstr(text, "...")) {
        return value_error(context, "'%.60s' can be read two ways; write two dots, and 0.5 for .5",
                           text);
    }
    if (!read_terms(text, arena, terms)) {
        return value_error(context, "'%.60s' is no range; write FROM..TO or FROM..TO:STEP", text);
    }
    Progression progression = {.den = 1, .unit = share_unit(terms)};
    if (!progression.unit) {
        return value_error(context, "'%.60s' mixes units; give all in one", text);
    }
    if (!share_denominator(terms, &progression)) {
        return value_error(context, "'%.60s' has too many digits to count through", text);
    }
    return add_values(context, text, &progression, key, arena);
}
