/* Reads the statements of a scene's game logic: `var`, `def`, `each` and `absent`. */
#include <inttypes.h>

#include "scene/rules/compiler.h"
#include "ticklab/text/spelling.h"

/* Returns why a variable cannot have that name, or NULL. It must not hide `hash` or `blown-up`,
 * which every recording checks, and `expect` must be able to tell it from its own keys. */
static const char *variable_problem(const char *name) {
    const Quantity quantity = quantity_named(name);
    if (quantity == QUANTITY_HASH || quantity == QUANTITY_BLOWN_UP ||
        key_find(&CHECK_KEYS, ALL_KEYS, name) >= 0) {
        return "it is a reserved word, with a meaning of its own";
    }
    return term_name_problem(name);
}

double read_variable_value(const Reader *reader, const Item *item) {
    double value = 0;
    const ValueContext context = reader_item_context(reader, item);
    const Word *const word = item->key ? word_find(SWITCH_WORDS, item->value) : NULL;
    if (item->key && item->relation != '=') {
        value_error(&context, "write = before the value, not %c", item->relation);
    } else if (item->key && !word) {
        value_real(&context, item->value, (Range)RANGE_ANY, NULL, &value);
    }
    return word ? word->value : value;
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
    Advice advice = {.word = name};
    advice_offer(&advice, "unsaved");
    if (!item->key && advice.best && advice.distance == 1) {
        diagnostics_warning(reader->diagnostics, context.place,
                            "'%.60s' declares a variable; did you mean 'unsaved'?", name);
    }
    entry->line = reader->line->number;
    ARRAY_PUSH(logic->variables, read_variable_value(reader, item));
}

/* Takes the word `unsaved` or `unsaved=on`, if the line also has a variable. */
static bool take_unsaved(Reader *reader) {
    const size_t count = reader->statement.items.count;
    for (size_t i = 1; i < count && count > 2 && !reader->unsaved_is_name; i++) {
        Item *const item = &reader->statement.items.items[i];
        const Word *const word = item->key ? word_find(SWITCH_WORDS, item->value) : NULL;
        const bool is_on = !item->key || (word && word->value && *word->word != '1');
        if (is_on && spelling_is(item->key ? item->key : item->value, "unsaved")) {
            return item->taken = true;
        }
    }
    return false;
}

void read_var(Reader *reader) {
    Logic *const logic = &reader->scene->logic;
    const size_t first = logic->variables.count;
    const bool is_unsaved = take_unsaved(reader);
    const size_t count =
        reader->statement.items.count - reader->statement.items.items[0].taken - is_unsaved;
    if (count == 0) {
        reader_error(reader, NULL, "needs a name and a number, as in: var shots=0");
    }
    if (!reader_has_room(reader, QUOTA_VARIABLES, first, (int64_t)count)) {
        return;
    }
    for (size_t i = 0; i < reader->statement.items.count; i++) {
        if (!reader->statement.items.items[i].taken) {
            declare(reader, &reader->statement.items.items[i]);
        }
    }
    for (size_t i = first; i < logic->variables.count && is_unsaved; i++) {
        ARRAY_PUSH(logic->unsaved, i);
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
    Rule rule = {(Callback)callback, .lane = reader_take_lane(reader)};
    Logic *const logic = &reader->scene->logic;
    const Logic before = *logic;
    if (reader_finish(reader) && compile_rule(reader, &rule.code) && rule.lane != LANE_GONE) {
        ARRAY_PUSH(logic->rules, rule);
    } else {
        /* A recording will not have this rule, so it must not change the run. */
        logic->buttons = before.buttons;
        logic->uses_random = before.uses_random;
        logic->sets_timescale = before.sets_timescale;
    }
}

static void read_function_body(Reader *reader) {
    const size_t *const index = reader->line->data;
    compile_function(reader, &reader->scene->logic.functions.items[*index].code);
}

/* A function may be called above its `def`, so all are declared before any is compiled. */
void read_def(Reader *reader) {
    Logic *const logic = &reader->scene->logic;
    NameText name;
    Function function;
    if (!compile_signature(reader, &name, &function)) {
        reader_note_failed_word(reader, name.text);
        return;
    }
    const Names *const others = names_find(logic->variable_names, name.text)
                                    ? logic->variable_names
                                    : logic->function_names;
    const uint32_t other = names_find(others, name.text);
    if (other != 0) {
        reader_error(reader, name.text, "the name is already declared on line %" PRIu32,
                     names_entry(others, other)->line);
        return;
    }
    const size_t index = logic->functions.count;
    names_entry(logic->function_names, names_intern(logic->function_names, name.text))->line =
        reader->line->number;
    ARRAY_PUSH(logic->functions, function);
    reader_defer(reader, PHASE_QUANTITIES, read_function_body, &index, sizeof index);
}

typedef struct {
    const char *body, *link, *motor;
} AbsentKeys;

static const Key ABSENT[] = {
    {KEY("body", field_text, AbsentKeys, body)},
    {KEY("link", field_text, AbsentKeys, link)},
    {KEY("motor", field_text, AbsentKeys, motor)},
};

const KeyTable ABSENT_KEYS = {ABSENT, COUNT_OF(ABSENT)};

static void declare_absent(Reader *reader, const char *key, const char *name, Names *names) {
    const char *const problem = name ? name_problem(name, NAME_BODY) : NULL;
    if (problem) {
        reader_error(reader, key, "'%.60s' is not a name: %s", name, problem);
    } else if (name) {
        names_intern(names, name);
    }
}

void read_absent(Reader *reader) {
    Logic *const logic = &reader->scene->logic;
    AbsentKeys keys = {0};
    const KeySet given = reader_take_keys(reader, &ABSENT_KEYS, ALL_KEYS, &keys);
    if (reader_finish(reader) && given == 0) {
        reader_error(reader, NULL, "needs body=NAME, link=NAME or motor=NAME");
    }
    declare_absent(reader, "body", keys.body, reader->scene->names);
    declare_absent(reader, "link", keys.link, logic->link_names);
    declare_absent(reader, "motor", keys.motor, logic->motor_names);
    if (keys.motor && !reader_failed(reader)) {
        names_intern(logic->link_names, keys.motor);
    }
}

typedef ARRAY_OF(int32_t) FunctionList;

/* Adds the functions that the code calls, and that the lane has not reached yet, to the list. */
static void mark_calls(Logic *logic, const Code *code, int lane, FunctionList *reached) {
    for (int32_t i = 0; i < code->op_count; i++) {
        const Op *const op = &code->ops[i];
        if (op->kind == OP_CALL && !(logic->functions.items[op->index].lanes >> lane & 1)) {
            logic->functions.items[op->index].lanes |= 1U << lane;
            ARRAY_PUSH(*reached, op->index);
        }
    }
}

void reader_complete_functions(Reader *reader) {
    Logic *const logic = &reader->scene->logic;
    FunctionList reached = {0};
    for (int lane = 0; lane < reader->scene->lane_count && logic->functions.count > 0; lane++) {
        for (size_t i = 0; i < logic->rules.count; i++) {
            if (is_for_lane(logic->rules.items[i].lane, lane)) {
                mark_calls(logic, &logic->rules.items[i].code, lane, &reached);
            }
        }
        while (reached.count > 0) {
            const int32_t next = reached.items[--reached.count];
            mark_calls(logic, &logic->functions.items[next].code, lane, &reached);
        }
    }
    free(reached.items);
}
