/* Looks up the names in a rule: built-in words, variables, functions and quantities. */
#include "compiler.h"

#include <string.h>

#include "ticklab/base/trig.h"
#include "ticklab/text/spelling.h"

#define KEYWORD(word) \
    { TERM_KEYWORD, .keyword = (word) }
#define VALUE(...)                        \
    {                                     \
        TERM_VALUE, .op = { __VA_ARGS__ } \
    }
#define FUNCTION(op_kind, count) \
    { TERM_FUNCTION, {.kind = (op_kind)}, .arguments = (count) }
#define BUTTON(asked)                                           \
    {                                                           \
        TERM_FUNCTION, .op = { OP_BUTTON, .question = (asked) } \
    }

static const struct {
    const char *name;
    Term term;
} BUILT_IN[] = {
    {"and", KEYWORD(WORD_AND)},
    {"or", KEYWORD(WORD_OR)},
    {"not", KEYWORD(WORD_NOT)},
    {"if", KEYWORD(WORD_IF)},
    {"emit", KEYWORD(WORD_EMIT)},
    {"elif", KEYWORD(WORD_ELIF)},
    {"else", KEYWORD(WORD_ELSE)},
    {"while", KEYWORD(WORD_WHILE)},
    {"break", KEYWORD(WORD_BREAK)},
    {"continue", KEYWORD(WORD_CONTINUE)},
    {"let", KEYWORD(WORD_LET)},
    {"return", KEYWORD(WORD_RETURN)},
    {"pass", KEYWORD(WORD_PASS)},
    {"remove", KEYWORD(WORD_REMOVE)},
    {"dt", VALUE(.kind = OP_DT)},
    {"pi", VALUE(OP_NUMBER, .number = PI)},
    {"true", VALUE(OP_NUMBER, .number = 1)},
    {"false", VALUE(OP_NUMBER, .number = 0)},
    {"min", FUNCTION(OP_MIN, TWO_OR_MORE)},
    {"max", FUNCTION(OP_MAX, TWO_OR_MORE)},
    {"clamp", FUNCTION(OP_CLAMP, 3)},
    {"abs", FUNCTION(OP_ABS, 1)},
    {"sign", FUNCTION(OP_SIGN, 1)},
    {"floor", FUNCTION(OP_FLOOR, 1)},
    {"ceil", FUNCTION(OP_CEIL, 1)},
    {"round", FUNCTION(OP_ROUND, 1)},
    {"float", FUNCTION(OP_FLOAT, 1)},
    {"sqrt", FUNCTION(OP_SQRT, 1)},
    {"hypot", FUNCTION(OP_HYPOT, 2)},
    {"exp", FUNCTION(OP_EXP, 1)},
    {"log", FUNCTION(OP_LOG, 1)},
    {"pow", FUNCTION(OP_POW, 2)},
    {"sin", FUNCTION(OP_SIN, 1)},
    {"cos", FUNCTION(OP_COS, 1)},
    {"atan2", FUNCTION(OP_ATAN2, 2)},
    {"lerp", FUNCTION(OP_LERP, 3)},
    {"approach", FUNCTION(OP_APPROACH, 3)},
    {"random", FUNCTION(OP_RANDOM, 0)},
    {"ray", FUNCTION(OP_RAY, 4)},
    {"touching", FUNCTION(OP_TOUCHING, 2)},
    {"held", BUTTON(ASK_HELD)},
    {"pressed", BUTTON(ASK_PRESSED)},
    {"presses", BUTTON(ASK_PRESSES)},
    {"released", BUTTON(ASK_RELEASED)},
};

static Term built_in_term(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (ascii_lower(*name) == *BUILT_IN[i].name && spelling_is(name, BUILT_IN[i].name)) {
            return BUILT_IN[i].term;
        }
    }
    return (Term){.kind = TERM_UNKNOWN};
}

void advise_of_built_ins(Advice *advice, TermKind kind) {
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (BUILT_IN[i].term.kind == kind) {
            advice_list(advice, BUILT_IN[i].name);
        }
    }
}

const char *term_name_problem(const char *name) {
    const Term term = built_in_term(name);
    if ((term.kind == TERM_KEYWORD && term.keyword <= WORD_EMIT) || term.op.kind == OP_DT) {
        return "it is a reserved word, with a meaning of its own";
    }
    return strchr(name, '.') ? "it has a dot" : name_problem(name, NAME_GROUP);
}

/* A local, or else a variable. */
static Term variable_term(const Scanner *scanner, const char *name) {
    for (size_t i = scanner->scope.count; i-- > 0;) {
        if (names_compare(scanner->scope.items[i].name.text, name) == 0) {
            return (Term){TERM_VALUE,
                          .op = {OP_LOAD_LOCAL, .index = scanner->scope.items[i].index}};
        }
    }
    const uint32_t stem = names_find(scanner->reader->scene->logic.variable_names, name);
    return (Term){stem != 0 ? TERM_VALUE : TERM_UNKNOWN,
                  .op = {OP_LOAD, .index = (int32_t)stem - 1}};
}

/* The scene's own function, or else a built-in word. */
static Term function_term(const Logic *logic, const char *name) {
    const uint32_t stem = names_find(logic->function_names, name);
    return stem == 0 ? built_in_term(name)
                     : (Term){TERM_FUNCTION,
                              {OP_CALL, .index = (int32_t)stem - 1},
                              .arguments = logic->functions.items[stem - 1].parameter_count};
}

/* A scene's own names hide the built-in ones, so a name that a later release adds cannot break a
 * scene. A variable does not hide a function where that is called. */
static Term plain_term(const Scanner *scanner, const char *name, bool is_called) {
    const Term function = function_term(&scanner->reader->scene->logic, name);
    const Term variable = variable_term(scanner, name);
    if (variable.kind != TERM_UNKNOWN && !(is_called && function.kind == TERM_FUNCTION)) {
        return variable;
    }
    const Quantity quantity = function.kind == TERM_UNKNOWN ? quantity_named(name) : QUANTITY_COUNT;
    return quantity == QUANTITY_COUNT || quantity_info(quantity)->of_body
               ? function
               : (Term){TERM_VALUE, .op = {OP_MEASURE, .quantity = quantity}};
}

static const Word LINK_FIELDS[] = {
    {"motor", OP_MOTOR}, {"force", OP_LINK_FORCE}, {"torque", OP_LINK_TORQUE}, {0}};

bool is_link_field(const char *field) {
    return word_find(LINK_FIELDS, field) != NULL;
}

static Term term_of_link(const Logic *logic, const char *name, OpKind kind) {
    const Subject subject = {kind == OP_MOTOR ? SUBJECT_MOTOR : SUBJECT_LINK,
                             .number = names_find(logic->link_names, name)};
    const bool is_known = kind == OP_MOTOR ? names_find(logic->motor_names, name) : subject.number;
    return (Term){is_known ? TERM_VALUE : TERM_UNKNOWN, {.kind = kind}, .subject = subject};
}

static Term term_of_subject(const Scene *scene, const char *name, const char *field) {
    const Word *const of_link = word_find(LINK_FIELDS, field);
    if (of_link) {
        return term_of_link(&scene->logic, name, (OpKind)of_link->value);
    }
    Term term = {TERM_VALUE, .op = {OP_GET, .quantity = quantity_named(field)}};
    const bool is_known =
        quantity_info(term.op.quantity)->of_body &&
        (find_body(scene, name, &term.subject) ||
         (term.op.quantity <= QUANTITY_SPIN && find_emitter(scene, name, &term.subject)));
    return is_known ? term : (Term){.kind = TERM_UNKNOWN};
}

static Term term_between(const Scanner *scanner, const char *start, const char *end) {
    Identifier word = identifier_between(start, end);
    char *const dot = strrchr(word.text, '.');
    if (!dot) {
        return plain_term(scanner, word.text, *skip_spaces(end) == '(');
    }
    *dot = '\0';
    return term_of_subject(scanner->reader->scene, word.text, dot + 1);
}

/* The last - before `end`, or else `start`. */
static const char *previous_dash(const char *start, const char *end) {
    do {
        end--;
    } while (end > start && *end != '-');
    return end;
}

/* A - may be a part of a name or a minus sign, so this takes the longest name that is known. */
Term term_peek(const Scanner *scanner) {
    const char *const start = scanner->at;
    for (const char *end = scan_name_end(start); end > start; end = previous_dash(start, end)) {
        Term term = term_between(scanner, start, end);
        if (term.kind != TERM_UNKNOWN) {
            term.start = start;
            term.end = end;
            return term;
        }
    }
    return (Term){.kind = TERM_UNKNOWN};
}

bool term_take_keyword(Scanner *scanner, RuleWord keyword) {
    const Term term = term_peek(scanner);
    if (term.kind != TERM_KEYWORD || term.keyword != keyword) {
        return false;
    }
    scan_move_to(scanner, term.end);
    return true;
}

/* The name of a variable, or of a local that is in the scope. */
static const char *spelling_of(const Scanner *scanner, Op load) {
    if (load.kind == OP_LOAD) {
        return scene_variable_name(scanner->reader->scene, (size_t)load.index);
    }
    const Local *local = scanner->scope.items;
    while (local->index != load.index) {
        local++;
    }
    return local->name.text;
}

bool term_take_new_name(Scanner *scanner, const char *wanted, NameText *out) {
    Identifier word;
    ValueContext context;
    *out = (NameText){""};
    if (!scan_take_word(scanner, wanted, &word, &context)) {
        return false;
    }
    const char *const problem = built_in_term(word.text).kind == TERM_KEYWORD
                                    ? "it is a reserved word, with a meaning of its own"
                                    : term_name_problem(word.text);
    if (problem) {
        return value_error(&context, "'%.60s' cannot be a name: %s", word.text, problem);
    }
    const Term hidden = variable_term(scanner, word.text);
    const char *const spelling =
        hidden.kind == TERM_UNKNOWN ? word.text : spelling_of(scanner, hidden.op);
    if (strcmp(spelling, word.text) != 0) {
        return value_error(&context,
                           "'%s' is the same name as '%s', since letter case does not count",
                           word.text, spelling);
    }
    *out = name_numbered(word.text, 0);
    return true;
}
