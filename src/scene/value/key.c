/* Finds, reads and writes the keys of any table, and has the readers for the standard values. */
#include <string.h>

#include "ticklab/scene/key.h"
#include "ticklab/text/spelling.h"

_Static_assert(sizeof(Walls) == sizeof(int), "field_choice stores an enum as an int");

int key_find(const KeyTable *table, KeySet allowed, const char *typed) {
    const char initial = ascii_lower(*typed);
    for (size_t row = 0; row < table->count; row++) {
        const Key *const key = &table->keys[row];
        const bool named = (*key->info.name == initial && spelling_is(typed, key->info.name)) ||
                           (key->alias && spelling_is(typed, key->alias));
        if (named && (allowed & KEY_BIT(row))) {
            return (int)row;
        }
    }
    return -1;
}

KeySet keys_allowed(const KeyTable *table, unsigned kind) {
    KeySet rows = 0;
    for (size_t row = 0; row < table->count; row++) {
        const unsigned kinds = table->keys[row].kinds;
        rows |= kinds == 0 || kinds & KIND_BIT(kind) ? KEY_BIT(row) : 0;
    }
    return rows;
}

KeySet keys_required(const KeyTable *table, unsigned kind) {
    KeySet rows = 0;
    for (size_t row = 0; row < table->count; row++) {
        rows |= table->keys[row].required & KIND_BIT(kind) ? KEY_BIT(row) : 0;
    }
    return rows;
}

bool key_read(const Field *field, void *target) {
    if (field->key->flag != 0) {
        *((bool *)target + field->key->flag) = true;
    }
    return field->key->read(field, (char *)target + field->key->offset);
}

bool key_parse(const Key *key, ValueContext context, const char *text, Arena *arena, void *target) {
    Text plain = {0};
    spelling_add_plain(&plain, text);
    const bool good = key_read(&(Field){context, text_string(&plain), key, arena, NULL}, target);
    text_free(&plain);
    return good;
}

int key_choice(const Key *key, const void *target) {
    const void *const value = key_value(key, target);
    return key->size == sizeof(uint8_t) ? *(const uint8_t *)value : *(const int *)value;
}

bool key_is_unset(const Key *key, const void *target) {
    if (key->flag != 0) {
        return !*((const bool *)target + key->flag);
    }
    /* A key with a `none` word holds either a double or a string. */
    const void *const value = key_value(key, target);
    return key->none && (key->read == field_number ? *(const double *)value == key->unset
                                                   : !*(const char *const *)value);
}

bool key_values_equal(const Key *key, const void *a, const void *b) {
    return key->read == field_number   ? *(const double *)a == *(const double *)b
           : key->read == field_vector ? vec_equal(*(const Vec2 *)a, *(const Vec2 *)b)
                                       : memcmp(a, b, key->size) == 0;
}

void key_write_pair(Text *out, const void *value) {
    const double *const pair = value;
    text_add(out, number_exact(pair[0]).text);
    text_add(out, ",");
    text_add(out, number_exact(pair[1]).text);
}

void key_write(Text *out, const Key *key, const void *target) {
    const void *const value = key_value(key, target);
    if (key->read == field_number) {
        text_add(out, number_exact(*(const double *)value).text);
    } else if (key->read == field_vector) {
        key_write_pair(out, value);
    } else if (key->read == field_switch) {
        text_add(out, *(const bool *)value ? "on" : "off");
    } else if (key->words) {
        text_add(out, word_for(key->words, key_choice(key, target)));
    } else {
        key->write(out, value);
    }
}

KeySet keys_to_write(const KeyTable *table, unsigned kind, const void *target,
                     const void *defaults) {
    KeySet rows = keys_required(table, kind);
    for (size_t row = 0; row < table->count; row++) {
        const Key *const key = &table->keys[row];
        const bool has_effect =
            !key_is_unset(key, target) && (!key->matters || key->matters(target));
        const bool is_default = key->flag == 0 && key_values_equal(key, key_value(key, target),
                                                                   key_value(key, defaults));
        rows |= has_effect && !is_default ? KEY_BIT(row) : 0;
    }
    return rows & keys_allowed(table, kind);
}

void keys_write(Text *out, const KeyTable *table, KeySet rows, const void *target) {
    for (size_t row = 0; row < table->count; row++) {
        if (rows & KEY_BIT(row)) {
            text_add(out, " ");
            text_add(out, table->keys[row].info.name);
            text_add(out, "=");
            key_write(out, &table->keys[row], target);
        }
    }
}

bool field_number(const Field *field, void *out) {
    return value_real(&field->context, field->text, field->key->range, field->key->unit, out);
}

bool field_tolerance(const Field *field, void *out) {
    Tolerance *const tolerance = out;
    tolerance->is_percentage = strchr(field->text, '%') != NULL;
    return value_real(&field->context, field->text, (Range){0, DBL_MAX}, "%", &tolerance->amount);
}

bool field_vector(const Field *field, void *out) {
    return value_vector(&field->context, field->text, field->key->range, out);
}

bool field_pair(const Field *field, void *out) {
    Vec2 *const pair = out;
    if (strchr(field->text, ',')) {
        return field_vector(field, pair);
    }
    const bool good = field_number(field, &pair->x);
    pair->y = pair->x;
    return good;
}

bool field_count(const Field *field, void *out) {
    const Range range = field->key->range;
    Int128 count = 0;
    if (!value_whole(&field->context, field->text, (int64_t)range.low, (int64_t)range.high,
                     &count)) {
        return false;
    }
    *(int64_t *)out = (int64_t)count;
    return true;
}

bool field_choice(const Field *field, void *out) {
    if (field->key->size != sizeof(uint8_t)) {
        return value_choice(&field->context, field->text, field->key->words, out);
    }
    int choice = 0;
    const bool good = value_choice(&field->context, field->text, field->key->words, &choice);
    *(uint8_t *)out = (uint8_t)choice;
    return good;
}

bool field_choices(const Field *field, void *out) {
    return value_choices(&field->context, field->text, field->key->words, out);
}

bool field_switch(const Field *field, void *out) {
    int on = 0;
    const bool good = value_choice(&field->context, field->text, SWITCH_WORDS, &on);
    *(bool *)out = on;
    return good;
}

bool field_seconds(const Field *field, void *out) {
    return value_real_seconds(&field->context, field->text, out);
}

bool field_real_time(const Field *field, void *out) {
    Span span = {0};
    const bool good = value_duration(&field->context, field->text, UNIT_SECONDS_BY_DEFAULT, &span);
    *(RealTime *)out = span_ceil(span);
    return good;
}

bool field_when(const Field *field, void *out) {
    return value_when(&field->context, field->text, false, out);
}

const char *keep_printable(Arena *arena, const char *text) {
    Text printable = {0};
    text_add_printable(&printable, text);
    return text_keep(arena, &printable);
}

bool field_text(const Field *field, void *out) {
    *(const char **)out = keep_printable(field->arena, field->text);
    return true;
}

Action action_named(const char *typed) {
    Action action = 0;
    while (action < ACTION_COUNT && !spelling_is(typed, action_info(action)->name)) {
        action++;
    }
    return action;
}

bool value_action(const ValueContext *context, const char *text, Action *out) {
    *out = action_named(text);
    if (*out != ACTION_NONE) {
        return !(action_info(*out)->flags & ACTION_TOUCHES_FILE) ||
               value_error(context, "'%s' writes a file, so it can only be done from the keyboard",
                           text);
    }
    Advice advice = {.word = text};
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (strcmp(text, key_name(action_info(action)->keys[0]).text) == 0) {
            return value_error(
                context, "'%s' is a key; its action is called '%s'%s", text,
                action_info(action)->name,
                action == ACTION_PAUSE ? ", and a game's fire button is called 'fire'" : "");
        }
        advice_offer(&advice, action_info(action)->name);
    }
    return value_error(context, "unknown action '%.60s'; %s", text,
                       advice_text(&advice, "ticklab(1) lists them, such as pause, hitch and up"));
}

/* A list of keys to press, such as 1s=pause,2s=right:250ms. */

static void insert_in_order(TimedPresses *presses, TimedPress press) {
    size_t place = presses->count;
    while (place > 0 && presses->items[place - 1].time > press.time) {
        place--;
    }
    ARRAY_INSERT(*presses, place, press);
}

static bool read_press(const ValueContext *context, char *text, TimedPresses *out) {
    static const Key time = {.read = field_real_time};
    char *const sign = strchr(text, '=');
    if (!sign) {
        return value_error(context, "'%.60s' is not TIME=ACTION, such as 1.5s=pause%s", text,
                           is_digit(first_byte(text)) ? "; a decimal comma must be a point" : "");
    }
    *sign = '\0';
    char *const colon = strchr(sign + 1, ':');
    for (char *end = colon; end && (end == colon || *end == ' '); end--) {
        *end = '\0';
    }
    TimedPress press = {.stroke = colon ? STROKE_DOWN : STROKE_TAP};
    RealTime length = 0;
    if (!key_parse(&time, *context, text, NULL, &press.time) ||
        !value_action(context, skip_spaces(sign + 1), &press.action) ||
        (colon && !key_parse(&time, *context, colon + 1, NULL, &length))) {
        return false;
    }
    if (colon && !action_is_button(first_button_of(press.action))) {
        return value_error(context, "'%s' cannot be held; only " BUTTON_CHOICES " can",
                           action_info(press.action)->name);
    }
    insert_in_order(out, press);
    if (colon) {
        insert_in_order(out, (TimedPress){press.time + length, press.action, STROKE_UP});
    }
    return true;
}

bool field_presses(const Field *field, void *out) {
    Text item = {0};
    bool good = true;
    for (const char *rest = field->text; good && list_next(&rest, &item);) {
        good = read_press(&field->context, item.bytes, out);
    }
    text_free(&item);
    return good;
}
