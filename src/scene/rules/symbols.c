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

const char *term_name_problem(const char *name) {
    const Term term = built_in_term(name);
    if ((term.kind == TERM_KEYWORD && term.keyword <= WORD_EMIT) || term.op.kind == OP_DT) {
        return "that word has a meaning of its own";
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

enum { MOST_FUNCTIONS_OFFERED = 500 };

static void advise_of_functions(Advice *advice, const Logic *logic) {
    for (size_t i = 0; i < logic->functions.count && i < MOST_FUNCTIONS_OFFERED; i++) {
        advice_offer(advice, names_entry(logic->function_names, (uint32_t)i + 1)->text);
    }
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (BUILT_IN[i].term.kind == TERM_FUNCTION) {
            advice_list(advice, BUILT_IN[i].name);
        }
    }
}

/* For Math.floor and the like, the advice is about the last part. */
static bool report_function(Scanner *scanner, const char *name) {
    const char *const dot = strrchr(name, '.');
    Advice advice = {.word = dot ? dot + 1 : name};
    advise_of_functions(&advice, &scanner->reader->scene->logic);
    return scan_error(scanner, scanner->at, "unknown function '%.60s'; %s", name,
                      advice_text(&advice, "write it with def, or use one of"));
}

/* For a word from another language or an engine, says what to write in a rule. */
static const char *advice_on_word(const char *name) {
    static const char *const advice[][2] = {
        {"for", "a loop is written with while"},
        {"elseif", "write elif"},
        {"elsif", "write elif"},
        {"end", "a block ends where its indentation does"},
        {"local", "write let"},
        {"const", "write let"},
        {"int", "write let"},
        {"double", "write let"},
        {"var", "var cannot be used inside a rule; for a local variable, write let"},
        {"deltatime", "write dt"},
        {"delta-time", "write dt"},
        {"time.deltatime", "write dt"},
        {"time.fixeddeltatime", "write dt, in a tick rule"},
        {"time.unscaleddeltatime", "write delta"},
        {"time.timescale", "write timescale"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        if (spelling_is(name, advice[i][0])) {
            return advice[i][1];
        }
    }
    return NULL;
}

static bool report_plain(Scanner *scanner, const char *name) {
    const Logic *const logic = &scanner->reader->scene->logic;
    const char *const start = text_string(&scanner->plain);
    const char *const dashes = strstr(start, "--");
    if (dashes && skip_spaces(dashes + 2) == scanner->at) {
        return scan_error(scanner, dashes, "a comment starts with #");
    }
    if (scanner->at == start && scanner->reader->keyword_named(name) &&
        !strchr("=+-*/%", *skip_spaces(start + strlen(name)))) {
        return scan_error(scanner, scanner->at,
                          "%s starts a line of the scene itself, which is not indented under a "
                          "rule; remove the indentation",
                          name);
    }
    if (word_find(BUTTON_WORDS, name)) {
        return scan_error(scanner, scanner->at,
                          "unknown name '%s'; for the button, write held(%s) or pressed(%s)", name,
                          name, name);
    }
    for (size_t i = 0; i < scanner->ended.count; i++) {
        if (names_compare(scanner->ended.items[i].name.text, name) == 0) {
            return scan_error(
                scanner, scanner->at,
                "the local '%s' has ended with its block; put its let above that block", name);
        }
    }
    if (quantity_info(quantity_named(name))->of_body) {
        return scan_error(scanner, scanner->at,
                          "%s is a body's; write NAME.%s, or declare it with: var %s=0", name, name,
                          name);
    }
    if (entry_named(scanner->reader->scene, name)) {
        return scan_error(scanner, scanner->at, "%s needs a quantity, as in %s.x", name, name);
    }
    if (names_find(logic->link_names, name)) {
        return scan_error(scanner, scanner->at, "%s needs a quantity, as in %s.force", name, name);
    }
    Advice advice = {.word = name};
    for (size_t i = 0; i < scanner->scope.count; i++) {
        advice_offer(&advice, scanner->scope.items[i].name.text);
    }
    advise_of_lane_values(&advice, logic->variable_names);
    const bool may_be_keyword = !strchr("=+-*/%<>),;#", *skip_spaces(scanner->at + strlen(name)));
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (BUILT_IN[i].term.kind == (may_be_keyword ? TERM_KEYWORD : TERM_VALUE)) {
            advice_offer(&advice, BUILT_IN[i].name);
        }
    }
    if (advice.best) {
        return scan_error(scanner, scanner->at, "unknown name '%.60s'; did you mean '%s'?", name,
                          advice.best);
    }
    return scan_error(scanner, scanner->at, "unknown name '%.60s'; declare it with: var %.60s=0",
                      name, name);
}

static bool report_field(Scanner *scanner, const char *name, const char *field) {
    const Scene *const scene = scanner->reader->scene;
    const ValueContext of_name = scan_context(scanner, scanner->at);
    const ValueContext of_field = scan_context(scanner, scanner->at + strlen(name) + 1);
    Subject subject;
    const NameEntry *const entry = entry_named(scene, name);
    if (!is_link_field(field) && names_find(scene->logic.link_names, name) && !entry) {
        return value_error(&of_field, "a link has force, torque and motor, and no '%.60s'", field);
    }
    if (is_link_field(field) && entry && entry->kind == NAME_GROUP) {
        return value_error(&of_name, "the links of a chain or a grid have no name; write the one "
                                     "that you need on a line of its own, with a name");
    }
    if (is_link_field(field) && !spelling_is(field, "motor")) {
        return value_error(&of_name,
                           "no link is named '%.60s'; a name follows its keyword, as in: rope "
                           "%.60s a=...",
                           name, name);
    }
    if (is_link_field(field)) {
        return value_error(&of_name,
                           "no motor is named '%.60s'; write it as: hinge %.60s motor=0 ...", name,
                           name);
    }
    if (find_emitter(scene, name, &subject)) {
        return value_error(&of_field, "an emitter has x, y, vx, vy, angle and spin, and no '%.60s'",
                           field);
    }
    return reader_find_body(scanner->reader, &of_name, name, &subject.body) &&
           report_unknown_quantity(&of_field, field, NULL);
}

/* In gap-1, the unknown name is probably gap. So the name is cut at a - that no letter follows. */
static bool report_unknown(Scanner *scanner, bool starts_statement) {
    Identifier word = identifier_between(scanner->at, scan_name_end(scanner->at));
    char *dash = strchr(word.text, '-');
    while (dash && is_letter(first_byte(dash + 1))) {
        dash = strchr(dash + 1, '-');
    }
    word.text[dash ? (size_t)(dash - word.text) : strlen(word.text)] = '\0';
    char *const dot = strrchr(word.text, '.');
    const char after = *skip_spaces(scanner->at + strlen(word.text));
    const bool stands_alone = starts_statement && !dot && strchr(";#", after);
    if (reader_is_failed_word(scanner->reader, word.text)) {
        return false;
    }
    const char *const advice = advice_on_word(word.text);
    if (advice && (after != '(' || starts_statement)) {
        return scan_error(scanner, scanner->at, "unexpected '%s'; %s", word.text, advice);
    }
    if (after == '(' || stands_alone) {
        return report_function(scanner, word.text);
    }
    if (!dot) {
        return report_plain(scanner, word.text);
    }
    /* In ball.velocity.x, the body is ball. */
    char *const first_dot = strchr(word.text, '.');
    const Identifier first_part = identifier_between(word.text, first_dot);
    char *const split = entry_named(scanner->reader->scene, first_part.text) ? first_dot : dot;
    *split = '\0';
    return report_field(scanner, word.text, split + 1);
}

static bool check_quantity(Scanner *scanner, const Term *term) {
    const Quantity quantity = term->op.quantity;
    scanner->per_frame |= quantity_info(quantity)->per_frame;
    return (quantity != QUANTITY_HASH && quantity != QUANTITY_DRAWN_SPEED &&
            quantity != QUANTITY_DRAWN_SPIN) ||
           scan_error(scanner, term->start, "%s cannot be part of an expression",
                      quantity_info(quantity)->name);
}

bool term_take(Scanner *scanner, bool starts_statement, Term *out) {
    *out = term_peek(scanner);
    if (out->kind == TERM_KEYWORD || scan_name_end(scanner->at) == scanner->at) {
        return scan_expected(scanner,
                             starts_statement ? "a statement, such as ball.vx *= 0.99" : "a value");
    }
    if (out->kind == TERM_UNKNOWN) {
        return report_unknown(scanner, starts_statement);
    }
    const OpKind kind = out->op.kind;
    if ((kind == OP_DT || kind == OP_BUTTON || kind == OP_RANDOM || kind == OP_CALL) &&
        !scanner->in_rule) {
        return scan_error(scanner, out->start, "only a rule knows this; keep it in a var");
    }
    if (kind >= OP_GET && kind <= OP_LINK_TORQUE &&
        !scan_add_subject(scanner, out->subject, &out->op.index)) {
        return false;
    }
    scan_move_to(scanner, out->end);
    return (kind != OP_GET && kind != OP_MEASURE) || check_quantity(scanner, out);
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
                                    ? "that word has a meaning of its own"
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
