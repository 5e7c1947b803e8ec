/* Values from the command line, which have not been through the splitting of a statement. */
#include "ticklab/scene/values.h"

#include <string.h>

#include "ticklab/scene/key.h"
#include "ticklab/text/spelling.h"
#include "timing.h"

static Text in_plain_characters(const char *text) {
    Text plain = {0};
    spelling_add_plain(&plain, text);
    return plain;
}

bool value_number(const ValueContext *context, const char *text, double *out) {
    Text plain = in_plain_characters(text);
    const bool good = value_real(context, text_string(&plain), (Range)RANGE_ANY, NULL, out);
    text_free(&plain);
    return good;
}

bool value_integer(const ValueContext *context, const char *text, int64_t low, int64_t high,
                   int64_t *out) {
    Text plain = in_plain_characters(text);
    Int128 value = 0;
    const bool good = value_whole(context, text_string(&plain), low, high, &value);
    if (good) {
        *out = (int64_t)value;
    }
    text_free(&plain);
    return good;
}

bool value_seconds(const ValueContext *context, const char *text, Span *out) {
    Text plain = in_plain_characters(text);
    const bool good = value_duration(context, text_string(&plain), UNIT_SECONDS_BY_DEFAULT, out);
    text_free(&plain);
    return good;
}

static bool read_press(const ValueContext *context, char *text, TimedPress *out) {
    char *const sign = strchr(text, '=');
    if (!sign) {
        return value_error(context, "'%.60s' is not TIME=ACTION, such as 1.5s=pause%s", text,
                           is_digit(first_byte(text)) ? "; a decimal comma must be a point" : "");
    }
    *sign = '\0';
    Span time = {0};
    const bool good = value_seconds(context, text, &time) &&
                      value_action(context, skip_spaces(sign + 1), &out->action);
    out->time = span_ceil(time);
    return good;
}

static void insert_in_order(TimedPresses *presses, TimedPress press) {
    ARRAY_PUSH(*presses, press);
    size_t place = presses->count - 1;
    for (; place > 0 && presses->items[place - 1].time > press.time; place--) {
        presses->items[place] = presses->items[place - 1];
    }
    presses->items[place] = press;
}

bool value_presses(const ValueContext *context, const char *text, TimedPresses *presses) {
    Text plain = in_plain_characters(text);
    Text item = {0};
    bool good = true;
    for (const char *rest = text_string(&plain); good && list_next(&rest, &item);) {
        TimedPress press = {0};
        good = read_press(context, item.bytes, &press);
        if (good) {
            insert_in_order(presses, press);
        }
    }
    text_free(&item);
    text_free(&plain);
    return good;
}
