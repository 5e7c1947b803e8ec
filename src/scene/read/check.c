/* Reads the statements that test a scene: `expect`, `sweep` and `agree`. It also reads the probes
 * that `expect` shares with `readout` and `view`. A probe is a quantity, a variable or an
 * expression, perhaps inside min(), max() or range(). */
#include <string.h>

#include "reader.h"
#include "scene/rules/compiler.h"

/* Reads a quantity of a body if `variables` is NULL, and otherwise one of the whole lane. */
static bool read_quantity(const ValueContext *context, const char *text, const Names *variables,
                          Quantity *out) {
    *out = quantity_named(text);
    if (*out == QUANTITY_COUNT) {
        return report_unknown_quantity(context, text, variables);
    }
    const QuantityInfo *const info = quantity_info(*out);
    return info->of_body == !variables ||
           value_error(context,
                       variables ? "%s belongs to a body; write NAME.%s"
                                 : "%s belongs to the whole world; write %s without a name",
                       info->name, info->name);
}

/* Reads `energy` or `ball.y`. It overwrites `text`. */
static bool read_plain(Reader *reader, const ValueContext *context, char *text, Probe *out) {
    char *end = text;
    for (const char *at = text; *at; at++) {
        *end = *at;
        end += *at != ' ';
    }
    *end = '\0';
    char *const dot = strrchr(text, '.');
    if (!dot) {
        return read_quantity(context, text, reader->scene->logic.variable_names, &out->quantity);
    }
    *dot = '\0';
    const bool found = reader_find_body(reader, context, text, &out->body);
    return read_quantity(context, dot + 1, NULL, &out->quantity) && found;
}

/* Whether it is a quantity of the lane, or of one of the scene's bodies. */
static bool is_quantity(const Scene *scene, char *text) {
    char *const dot = strrchr(text, '.');
    const Quantity quantity = quantity_named(dot ? dot + 1 : text);
    if (quantity == QUANTITY_COUNT || !dot) {
        return quantity != QUANTITY_COUNT && !quantity_info(quantity)->of_body;
    }
    *dot = '\0';
    const bool is_body = scene_find_body(scene, text, &(BodyRef){0});
    *dot = '.';
    return is_body && quantity_info(quantity)->of_body;
}

static bool is_formula(const Logic *logic, const char *text) {
    const char *const dot = strrchr(text, '.');
    return names_find(logic->variable_names, text) || strpbrk(text, "(+*/%") ||
           strstr(text, " - ") || (dot && is_link_field(dot + 1));
}

static bool read_value(Reader *reader, const ValueContext *context, char *text, Probe *out) {
    if (is_formula(&reader->scene->logic, text)) {
        Code *const formula = arena_alloc(&reader->scene->arena, 1, sizeof *formula);
        out->quantity = QUANTITY_FORMULA;
        out->formula = formula;
        return compile_formula(reader, context, text, formula);
    }
    if (reader->extras->has_guest && !is_quantity(reader->scene, text)) {
        out->quantity = QUANTITY_REPORTED;
        out->name = reader_leave_to_guest(reader, text);
        return true;
    }
    out->name = reader->extras->has_guest ? keep_printable(&reader->scene->arena, text) : NULL;
    return read_plain(reader, context, text, out);
}

static char *trimmed(char *start, char *end) {
    while (end > start && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    return start + strspn(start, " ");
}

static bool read_summary(Reader *reader, ValueContext context, char *text, Probe *out) {
    char *const bracket = strchr(text, '(');
    char *const last = bracket + strlen(bracket) - 1;
    if (!strchr(text, ')')) {
        return value_error(&context, "the bracket in '%.60s' is never closed", text);
    }
    const Word *const summary =
        *last == ')' ? word_find(SUMMARY_WORDS, trimmed(text, bracket)) : NULL;
    if (!summary) {
        Advice advice = {.word = text};
        for (const Word *word = SUMMARY_WORDS; word->word; word++) {
            advice_list(&advice, word->word);
        }
        return value_error(
            &context, "'%.60s' is not min(), max() or range() of a quantity; %s", text,
            advice_text(&advice,
                        "put any other expression in brackets; without them, the choices are"));
    }
    out->summary = (ProbeSummary)summary->value;
    char *const inner = trimmed(bracket + 1, last);
    context.place.column += is_formula(&reader->scene->logic, inner) ? (uint32_t)(inner - text) : 0;
    return read_value(reader, &context, inner, out);
}

bool probe_read(Reader *reader, const ValueContext *context, const char *text, Probe *out) {
    Text copy = {0};
    text_add(&copy, text);
    *out = (Probe){0};
    const bool good = *text != '(' && strchr(text, '(')
                          ? read_summary(reader, *context, copy.bytes, out)
                          : read_value(reader, context, copy.bytes, out);
    text_free(&copy);
    if (good && out->quantity == QUANTITY_HASH && out->summary != SUMMARY_NONE) {
        return value_error(context, "a hash has no min, max or range");
    }
    return good;
}

/* The expect statement. */

enum { CHECK_WITHIN, CHECK_FROM, CHECK_LANE };

static const Key CHECK[] = {
    [CHECK_WITHIN] = {KEY("within", field_tolerance, Check, within)},
    [CHECK_FROM] = {KEY("from", field_when, Check, from)},
    [CHECK_LANE] = {KEY("lane", field_lane, Check, lane)},
};

const KeyTable CHECK_KEYS = {CHECK, COUNT_OF(CHECK)};

static void read_hash(const ValueContext *context, const char *text, Check *check) {
    if (check->relation != RELATION_EQUAL) {
        value_error(context, "a hash cannot be compared with < or >; write hash=");
    } else {
        value_hexadecimal(context, text, HASH_DIGITS, &check->hash);
    }
}

static void read_wanted(const ValueContext *context, const char *text, Check *check) {
    const Quantity quantity = check->probe.quantity;
    if (quantity == QUANTITY_HASH) {
        read_hash(context, text, check);
    } else if (quantity == QUANTITY_BLOWN_UP || quantity == QUANTITY_ASLEEP ||
               quantity == QUANTITY_DESYNCED) {
        int yes = 0;
        value_choice(context, text, SWITCH_WORDS, &yes);
        check->value = yes;
    } else {
        value_real(context, text, (Range)RANGE_ANY, quantity_info(quantity)->unit, &check->value);
    }
}

static void read_comparison(Reader *reader, Item *comparison, Check *check) {
    comparison->taken = true;
    check->relation = comparison->relation == '='   ? RELATION_EQUAL
                      : comparison->relation == '<' ? RELATION_LESS
                                                    : RELATION_GREATER;
    ValueContext context = reader_context(reader);
    context.place.column = comparison->column;
    if (probe_read(reader, &context, comparison->key, &check->probe)) {
        context = reader_item_context(reader, comparison);
        read_wanted(&context, comparison->value, check);
    }
}

/* The next pair that is none of the statement's own keys. */
static Item *next_comparison(const Reader *reader) {
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        if (item->key && !item->taken) {
            return item;
        }
    }
    return NULL;
}

static bool read_single_comparison(Reader *reader, Check *check) {
    Item *const comparison = next_comparison(reader);
    if (!comparison) {
        return reader_error(reader, NULL, "needs WHAT=VALUE, as in: expect 2s ball.y=0.5");
    }
    read_comparison(reader, comparison, check);
    const Item *const second = next_comparison(reader);
    if (second && strchr(second->key, '.')) {
        const ValueContext context = reader_item_context(reader, second);
        return value_error(&context, "each check needs an expect line of its own");
    }
    return true;
}

void read_expect(Reader *reader) {
    Check check = {.lane = EVERY_LANE, .part = reader->line->part, .within.amount = DEFAULT_WITHIN};
    const Item *const time =
        reader_take_word(reader, "a time first: 120t, 2s, real:2s, end or always");
    if (!time) {
        return;
    }
    const ValueContext context = reader_item_context(reader, time);
    value_when(&context, time->value, true, &check.when);
    const KeySet given = reader_take_keys(reader, &CHECK_KEYS, ALL_KEYS, &check);
    if (!read_single_comparison(reader, &check) || !reader_finish(reader)) {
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
        check.within.amount = 0; /* With a tolerance, bodies<3 would pass for 3 bodies. */
    }
    if (check.lane == EVERY_LANE && probe_needs_guest(check.probe)) {
        check.lane = reader->scene->lane_count - 1; /* The guest's lane is the last. */
    }
    check.place = reader_context(reader).place;
    check.place.line_text = NULL;
    if (reader_has_room(reader, QUOTA_CHECKS, reader->scene->checks.count, 1)) {
        ARRAY_PUSH(reader->scene->checks, check);
    }
}

/* The sweep and agree statements. */

/* The text is only kept here, and is parsed when the sweep is run. Without its quotes it is several
 * items, which are put together again. */
void read_sweep(Reader *reader) {
    Text text = {0};
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        Item *const item = &reader->statement.items.items[i];
        if (!item->taken) {
            text_format(&text, "%s%s%.*s%s", text.length > 0 ? " " : "", item->key ? item->key : "",
                        item->key != NULL, &item->relation, item->value);
        }
        item->taken = true;
    }
    SweepDef *const sweep = &reader->scene->sweep;
    if (strchr(text_string(&text), '=')) {
        sweep->keys[sweep->key_count].text = keep_printable(&reader->scene->arena, text.bytes);
        sweep->keys[sweep->key_count++].line = reader->line->number;
    } else {
        reader_error(reader, NULL, "needs a key and its values, as in: sweep \"frames=30 144\"");
    }
    text_free(&text);
}

static const Key AGREE = {KEY("within", field_tolerance, SweepDef, within)};
const KeyTable AGREE_KEYS = {&AGREE, 1};

void read_agree(Reader *reader) {
    SweepDef *const sweep = &reader->scene->sweep;
    sweep->agree_line = reader->line->number;
    sweep->within = NO_TOLERANCE;
    reader_take_keys(reader, &AGREE_KEYS, ALL_KEYS, sweep);
    reader_finish(reader);
}
