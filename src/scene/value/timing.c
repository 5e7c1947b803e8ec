/* Reads and writes rates, durations, times and patterns of frames, without rounding. */
#include "ticklab/scene/value.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ticklab/scene/write.h"
#include "ticklab/text/spelling.h"

#define RATE_MIN ((Ratio){1, 1000})
#define RATE_MAX ((Ratio){1000000, 1})
#define MAX_REPEAT INT64_C(1000000000000)

static const char A_DURATION[] = "a duration such as 250ms, 2s, 5min, 2h or 3d";

bool value_ratio(const ValueContext *context, const char *text, Ratio low, Ratio high,
                 const char *unit, Ratio *out) {
    const char *rest = text;
    Decimal number;
    if (!decimal_scan(&rest, &number) || (*rest && !spelling_is(skip_spaces(rest), unit))) {
        return value_unreadable(context, text, rest, "a number such as 2, 0.5 or 60000/1001");
    }
    *out = decimal_ratio(&number);
    if (!number.negative && ratio_compare(*out, low) >= 0 && ratio_compare(*out, high) <= 0) {
        return true;
    }
    Text range = {0};
    write_ratio(&range, low);
    text_add(&range, " to ");
    write_ratio(&range, high);
    value_error(context, "must be from %s, not %.60s", range.bytes, text);
    text_free(&range);
    return false;
}

void write_ratio(Text *out, Ratio ratio) {
    decimal_write_fraction(out, ratio.num, ratio.den, 3);
}

bool value_duration(const ValueContext *context, const char *text, UnitRule rule, Span *out) {
    const char *rest = text;
    Decimal number;
    if (!decimal_scan(&rest, &number)) {
        return value_unreadable(context, text, rest, A_DURATION);
    }
    const int64_t unit = *rest ? duration_unit(skip_spaces(rest)) : SECOND;
    if (unit == 0) {
        return value_unreadable(context, text, rest, A_DURATION);
    }
    *out = decimal_span(&number, unit);
    if (number.negative || span_compare(*out, span_from_ns(LONGEST_DURATION)) > 0) {
        return value_error(context, "must be from 0 to %" PRId64 " days, not %.60s",
                           LONGEST_DURATION / DAY, text);
    }
    if (!*rest && rule == UNIT_REQUIRED && number.num != 0) {
        return value_error(context, "%.60s needs a unit, as in %.60sms or %.60ss", text, text,
                           text);
    }
    return true;
}

bool value_real_seconds(const ValueContext *context, const char *text, double *out) {
    Span span = {0};
    Decimal number;
    if (!value_duration(context, text, UNIT_SECONDS_BY_DEFAULT, &span) ||
        !decimal_scan(&text, &number)) {
        return false;
    }
    *out = !*text || duration_unit(skip_spaces(text)) == SECOND ? number.value : span_seconds(span);
    return true;
}

static Int128 in_parts(Span span) {
    return (Int128)span.ns * span.parts + span.part;
}

/* Finds the rate of which `span` is exactly the period, if there is one. */
static bool is_period(Span span, Ratio *rate) {
    if (span.part == 0) {
        return false;
    }
    *rate = ratio_make((Int128)SECOND * span.parts, in_parts(span));
    return span_compare(span_period(*rate), span) == 0;
}

static void write_whole_ns(Text *out, int64_t ns) {
    const char *name = ns >= SECOND || ns == 0 ? "s" : "ms";
    if (ns > 0 && ns % duration_unit("h") == 0) {
        name = ns % DAY == 0 ? "d" : "h";
    }
    decimal_write_fraction(out, ns, duration_unit(name), 9);
    text_add(out, name);
}

void write_duration(Text *out, Span span) {
    Ratio rate;
    span = span_reduced(span);
    if (span.part == 0) {
        write_whole_ns(out, span.ns);
    } else if (is_period(span, &rate)) {
        decimal_write_fraction(out, rate.den, rate.num, 0);
        text_add(out, "s");
    } else {
        decimal_write_fraction(out, in_parts(span), span.parts, 0);
        text_add(out, "ns");
    }
}

static bool value_tick(const ValueContext *context, const char *text, const Decimal *number,
                       When *out) {
    Int128 tick = 0;
    if (!decimal_integer(number, &tick) || tick < 0 || tick > MAX_TICK) {
        return value_error(context, "'%.60s' is not a whole number of ticks from 0 to 1e15", text);
    }
    *out = (When){.kind = WHEN_TICK, .tick = (int64_t)tick};
    return true;
}

static const Word CHECK_TIMES[] = {
    {"end", WHEN_END}, {"always", WHEN_ALWAYS}, {"tape", WHEN_TAPE}, {0}};

bool value_when(const ValueContext *context, const char *text, bool for_check, When *out) {
    const Word *const word = for_check ? word_find(CHECK_TIMES, text) : NULL;
    const char *const after_real = text_after_prefix(text, "real:");
    const char *const real = after_real > text ? skip_spaces(after_real) : NULL;
    if (word || real) {
        *out = (When){.kind = word ? (WhenKind)word->value : WHEN_REAL};
        return word || value_duration(context, real, UNIT_SECONDS_BY_DEFAULT, &out->time);
    }
    const char *rest = text;
    Decimal number;
    const bool is_number = decimal_scan(&rest, &number);
    const char *const unit = skip_spaces(rest);
    if (is_number && (spelling_is(unit, "t") || spelling_is(unit, "ticks"))) {
        return value_tick(context, text, &number, out);
    }
    if (is_number && (duration_unit(unit) || (!*unit && number.num == 0))) {
        *out = (When){.kind = WHEN_GAME};
        return value_duration(context, text, UNIT_REQUIRED, &out->time);
    }
    if (is_number && !*unit) {
        return value_error(context, "the time %.60s needs a unit: s for seconds or t for ticks",
                           text);
    }
    return value_unreadable(context, text, rest,
                            for_check ? "a time such as 120t, 2s, 250ms, real:2s, end or always"
                                      : "a time such as 120t, 2s, 250ms or real:2s");
}

void scene_write_when(Text *out, When when) {
    if (when.kind == WHEN_TICK) {
        text_format(out, "%" PRId64 "t", when.tick);
    } else if (when.kind == WHEN_GAME || when.kind == WHEN_REAL) {
        text_add(out, when.kind == WHEN_REAL ? "real:" : "");
        write_duration(out, when.time);
    } else if (when.kind != WHEN_UNTIMED) {
        text_add(out, word_for(CHECK_TIMES, (int)when.kind));
    }
}

/* Cuts "x120" off an item, and returns the number, or NULL if there is none. */
static const char *cut_repeat(char *item) {
    char *mark = item + strcspn(item, "xX*\xc3");
    const bool is_times_sign = strncmp(mark, "\xc3\x97", 2) == 0;
    if (!*mark || mark == item || (*mark == '\xc3' && !is_times_sign)) {
        return NULL;
    }
    const char *const count = skip_spaces(mark + 1 + is_times_sign);
    while (mark > item && mark[-1] == ' ') {
        mark--;
    }
    *mark = '\0';
    return count;
}

static bool read_length(const ValueContext *context, const char *text, PatternKind kind,
                        Span *out) {
    const char *rest = text;
    Decimal number;
    const bool is_number = decimal_scan(&rest, &number);
    rest = skip_spaces(rest);
    if (is_number && duration_unit(rest)) {
        if (!value_duration(context, text, UNIT_REQUIRED, out)) {
            return false;
        }
        const bool long_enough = kind == PATTERN_OF_STEPS ? span_is_positive(*out) : out->ns > 0;
        return long_enough || value_error(context, "%.60s is too short: the minimum is 1ns", text);
    }
    const char *const unit = spelling_is(rest, "hz") ? "hz" : "fps";
    if (!is_number || (*rest && !spelling_is(rest, unit))) {
        return value_unreadable(context, text, text,
                                "a rate such as 144 or 59.94, nor a duration such as 250ms");
    }
    Ratio rate = {1, 1};
    const bool good = value_ratio(context, text, RATE_MIN, RATE_MAX, unit, &rate);
    *out = span_period(rate);
    return good;
}

static bool read_item(const ValueContext *context, char *text, PatternKind kind, PatternItem *out) {
    const char *const count = cut_repeat(text);
    Int128 repeat = 1;
    const bool good = read_length(context, text, kind, &out->length) &&
                      (!count || value_whole(context, count, 1, MAX_REPEAT, &repeat));
    out->repeat = (int64_t)repeat;
    return good;
}

static bool is_round_rate(const Decimal *number) {
    return number->num >= 10 && (number->num % 5 == 0 || number->num % 6 == 0);
}

/* Whether `number` milliseconds are a usual display's period, to within its last digit. */
static bool is_display_period(double number, double last_digit) {
    static const double rates[] = {24, 30, 60, 72, 75, 90, 120, 144, 165, 240, 360};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        found = found || fabs(1000 / rates[i] - number) < last_digit;
    }
    return found;
}

/* Whether the first two items of a list may be one number with a decimal comma: 59,94 or 16,7ms
 * may, and 30,60 or 47,31ms may not. */
static bool starts_with_decimal_comma(const char *text) {
    Decimal whole;
    Decimal fraction;
    if (!decimal_scan(&text, &whole) || !whole.is_plain_integer || *text++ != ',') {
        return false;
    }
    const char *const digits = text;
    if (!decimal_scan(&text, &fraction) || !fraction.is_plain_integer) {
        return false;
    }
    if (!is_letter(first_byte(skip_spaces(text))) || strchr("fFhHxX", *skip_spaces(text))) {
        return !(is_round_rate(&whole) && is_round_rate(&fraction));
    }
    const double last_digit = pow(10, (double)(digits - text));
    return ((text - digits == 1 || *digits == '0') && !is_round_rate(&whole)) ||
           is_display_period(whole.value + fraction.value * last_digit, last_digit);
}

/* Reports a comma that may be a decimal comma. In an option that is an error. In a scene file it is
 * only a warning, because the files of every earlier release must still open. */
static bool check_commas(const ValueContext *context, const char *list) {
    const char *item = list;
    while (*item && !starts_with_decimal_comma(item)) {
        item += strcspn(item, ",");
        item += strspn(item, ", ");
    }
    if (!*item) {
        return true;
    }
    const int first = (int)strcspn(item, ",");
    const int second = (int)strcspn(item + first + 1, ",");
    const char *const rest = item + first + 1;
    if (context->place.line == 0) {
        return value_error(context,
                           "'%.*s,%.*s' could be one number or two; write %.*s.%.*s for one, or "
                           "%.*sfps,%.*s for two",
                           first, item, second, rest, first, item, second, rest, first, item,
                           second, rest);
    }
    diagnostics_warning(context->diagnostics, context->place,
                        "%s: '%.*s' is read as two items; for one number write a decimal point, "
                        "and for two put a space after the comma",
                        context->what, first + 1 + second, item);
    return true;
}

bool value_pattern(const ValueContext *context, const char *text, PatternKind kind,
                   PatternItems *items) {
    const size_t before = items->count;
    Text typed = {0};
    bool good = true;
    for (const char *rest = text; good && list_next(&rest, &typed);) {
        PatternItem item = {0};
        good = read_item(context, typed.bytes, kind, &item);
        ARRAY_PUSH(*items, item);
    }
    text_free(&typed);
    if (good && items->count == before) {
        return value_unreadable(context, text, text, "a list such as 60x120,250ms");
    }
    return good && check_commas(context, text);
}

Pattern pattern_keep(Arena *arena, const PatternItems *items) {
    return (Pattern){arena_copy(arena, items->items, items->count, sizeof(PatternItem)),
                     items->count};
}

/* After a bare rate, the comma is followed by a space so that it cannot be a decimal comma. */
const char *write_pattern_item(Text *out, PatternItem item) {
    Ratio rate;
    const bool is_rate = is_period(item.length, &rate) && ratio_compare(rate, RATE_MIN) >= 0 &&
                         ratio_compare(rate, RATE_MAX) <= 0;
    if (is_rate) {
        write_ratio(out, rate);
    } else {
        write_duration(out, item.length);
    }
    if (item.repeat > 1) {
        text_format(out, "x%" PRId64, item.repeat);
    }
    return is_rate && item.repeat == 1 ? ", " : ",";
}

Pattern write_pattern(Text *out, Pattern pattern, size_t length) {
    const char *separator = "";
    while (pattern.count > 0 && (!*separator || out->length < length)) {
        text_add(out, separator);
        separator = write_pattern_item(out, *pattern.items);
        pattern = (Pattern){pattern.items + 1, pattern.count - 1};
    }
    return pattern;
}
