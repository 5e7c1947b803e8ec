/* A list of keys to press, such as 1s=pause,2s=pause. */
#include <string.h>

#include "ticklab/scene/key.h"
#include "ticklab/text/spelling.h"

static bool read_press(const ValueContext *context, char *text, TimedPress *out) {
    char *const sign = strchr(text, '=');
    if (!sign) {
        return value_error(context, "'%.60s' is not TIME=ACTION, such as 1.5s=pause%s", text,
                           is_digit(first_byte(text)) ? "; a decimal comma must be a point" : "");
    }
    *sign = '\0';
    return key_parse(&(Key){.read = field_real_time}, *context, text, NULL, &out->time) &&
           value_action(context, skip_spaces(sign + 1), &out->action);
}

static void insert_in_order(TimedPresses *presses, TimedPress press) {
    ARRAY_PUSH(*presses, press);
    size_t place = presses->count - 1;
    for (; place > 0 && presses->items[place - 1].time > press.time; place--) {
        presses->items[place] = presses->items[place - 1];
    }
    presses->items[place] = press;
}

bool field_presses(const Field *field, void *out) {
    Text item = {0};
    bool good = true;
    for (const char *rest = field->text; good && list_next(&rest, &item);) {
        TimedPress press = {0};
        good = read_press(&field->context, item.bytes, &press);
        if (good) {
            insert_in_order(out, press);
        }
    }
    text_free(&item);
    return good;
}
