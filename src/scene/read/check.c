/* The expect statement. */
#include <stdlib.h>
#include <string.h>

#include "reader.h"
#include "scene/value/words.h"

enum { HASH_DIGITS = 16 };
enum { CHECK_WITHIN, CHECK_FROM, CHECK_LANE };

static const Key CHECK[] = {
    [CHECK_WITHIN] = {KEY("within", field_number, Check, within), .range = {0, DBL_MAX}},
    [CHECK_FROM] = {KEY("from", field_when, Check, from)},
    [CHECK_LANE] = {KEY("lane", field_lane, Check, lane)},
};

const KeyTable CHECK_KEYS = {CHECK, COUNT_OF(CHECK)};

static void read_hash(const ValueContext *context, const char *text, Check *check) {
    const char *const digits = text[0] == '0' && ascii_lower(text[1]) == 'x' ? text + 2 : text;
    if (check->relation != RELATION_EQUAL) {
        value_error(context, "a hash is only equal or not; write hash=");
    } else if (strspn(digits, "0123456789abcdefABCDEF") != HASH_DIGITS || digits[HASH_DIGITS]) {
        value_unreadable(context, text, text, "16 hexadecimal digits");
    } else {
        check->hash = strtoull(digits, NULL, 16);
    }
}

static void read_wanted(const ValueContext *context, const char *text, Check *check) {
    const Quantity quantity = check->probe.quantity;
    if (quantity == QUANTITY_HASH) {
        read_hash(context, text, check);
    } else if (quantity == QUANTITY_BLOWN_UP || quantity == QUANTITY_ASLEEP) {
        int yes = 0;
        value_choice(context, text, SWITCH_WORDS, &yes);
        check->value = yes;
    } else {
        value_real(context, text, (Range)RANGE_ANY, quantity_info(quantity)->unit, &check->value);
    }
}

static void read_claim(Reader *reader, Item *claim, Check *check) {
    claim->taken = true;
    check->relation = claim->relation == '='   ? RELATION_EQUAL
                      : claim->relation == '<' ? RELATION_LESS
                                               : RELATION_GREATER;
    ValueContext context = reader_context(reader);
    context.place.column = claim->column;
    if (probe_read(reader, &context, claim->key, &check->probe)) {
        context = reader_item_context(reader, claim);
        read_wanted(&context, claim->value, check);
    }
}

/* The next pair that is none of the statement's own keys. */
static Item *next_claim(const Reader *reader) {
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        if (item->key && !item->taken) {
            return item;
        }
    }
    return NULL;
}

static bool read_only_claim(Reader *reader, Check *check) {
    Item *const claim = next_claim(reader);
    if (!claim) {
        return reader_error(reader, NULL, "needs WHAT=VALUE, as in: expect 2s ball.y=0.5");
    }
    read_claim(reader, claim, check);
    const Item *const second = next_claim(reader);
    if (second && strchr(second->key, '.')) {
        const ValueContext context = reader_item_context(reader, second);
        return value_error(&context, "each check needs an expect line of its own");
    }
    return true;
}

void read_expect(Reader *reader) {
    Check check = {.lane = EVERY_LANE, .part = reader->line->part, .within = DEFAULT_WITHIN};
    const Item *const time =
        reader_take_word(reader, "a time first: 120t, 2s, real:2s, end or always");
    if (!time) {
        return;
    }
    const ValueContext context = reader_item_context(reader, time);
    value_when(&context, time->value, true, &check.when);
    const KeySet given = reader_take_keys(reader, &CHECK_KEYS, ALL_KEYS, &check);
    if (!read_only_claim(reader, &check) || !reader_finish(reader)) {
        return;
    }
    if (check.when.kind != WHEN_ALWAYS && check.probe.summary == SUMMARY_NONE) {
        reader_forbid(reader, &CHECK_KEYS, given, KEY_BIT(CHECK_FROM),
                      "goes only with always, or with min(), max() or range()");
    }
    if (check.when.kind == WHEN_TAPE && check.probe.quantity != QUANTITY_HASH) {
        value_error(&context, "only a hash can be checked at the end of the tape");
    }
    if (check.relation != RELATION_EQUAL && !(given & KEY_BIT(CHECK_WITHIN))) {
        check.within = 0; /* Or bodies<3 would hold for 3. */
    }
    check.place = reader_context(reader).place;
    check.place.line_text = NULL;
    if (reader_has_room(reader, TALLY_CHECKS, reader->scene->checks.count, 1)) {
        ARRAY_PUSH(reader->scene->checks, check);
    }
}
