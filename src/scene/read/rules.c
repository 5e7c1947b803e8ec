/* Reads `var`, which declares variables, and `each`, which adds a rule. */
#include <inttypes.h>
#include <string.h>

#include "scene/rules/compiler.h"

/* Returns why a variable cannot have that name, or NULL. It must not hide `hash` or `blown-up`,
 * which every recording checks, and `expect` must be able to tell it from its own keys. */
static const char *variable_problem(const char *name) {
    const Quantity quantity = quantity_named(name);
    if (term_is_reserved(name) || quantity == QUANTITY_HASH || quantity == QUANTITY_BLOWN_UP ||
        key_find(&CHECK_KEYS, ALL_KEYS, name) >= 0) {
        return "that word has a meaning of its own";
    }
    return strchr(name, '.') ? "a variable has no dot" : name_problem(name, NAME_GROUP);
}

/* A variable with a bad value is still declared, so that its uses get no further messages. */
static void declare(Reader *reader, const Item *item) {
    Logic *const logic = &reader->scene->logic;
    const char *const name = item->key ? item->key : item->value;
    ValueContext context = reader_context(reader);
    context.place.column = item->column;
    const char *const problem = variable_problem(name);
    if (problem) {
        value_error(&context, "'%.60s' cannot be a variable: %s", name, problem);
        return;
    }
    NameEntry *const entry =
        names_entry(logic->variable_names, names_intern(logic->variable_names, name));
    if (entry->line != 0) {
        value_error(&context, "'%s' is already declared on line %" PRIu32, name, entry->line);
        return;
    }
    entry->line = reader->line->number;
    double value = 0;
    context = reader_item_context(reader, item);
    const Word *const word = item->key ? word_find(SWITCH_WORDS, item->value) : NULL;
    if (item->key && item->relation != '=') {
        value_error(&context, "write = before the value, not %c", item->relation);
    } else if (item->key && !word) {
        value_real(&context, item->value, (Range)RANGE_ANY, NULL, &value);
    }
    ARRAY_PUSH(logic->variables, word ? word->value : value);
}

void read_var(Reader *reader) {
    const size_t count = reader->statement.items.count - reader->statement.items.items[0].taken;
    if (count == 0) {
        reader_error(reader, NULL, "needs a name and a number, as in: var shots=0");
    }
    if (!reader_has_room(reader, QUOTA_VARIABLES, reader->scene->logic.variables.count,
                         (int64_t)count)) {
        return;
    }
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        if (!reader->statement.items.items[i].taken) {
            declare(reader, &reader->statement.items.items[i]);
        }
    }
}

void read_each(Reader *reader) {
    static const char wanted[] = "tick or frame and a colon, as in: each tick: ball.vx *= 0.99";
    const Statement *const statement = &reader->statement;
    int callback = 0;
    if (!statement->code) {
        reader_error(reader, NULL, "needs %s", wanted);
        return;
    }
    reader_take_choice(reader, wanted, CALLBACK_WORDS, &callback);
    Rule rule = {(Callback)callback, reader_take_lane(reader), .line = reader->line->number};
    ValueContext context = reader_context(reader);
    context.place.column = statement->code_column;
    if (reader_finish(reader) &&
        compile_code(reader, &context, CODE_RULE, statement->code, &rule.code) &&
        rule.lane != LANE_GONE) {
        ARRAY_PUSH(reader->scene->logic.rules, rule);
    }
}
