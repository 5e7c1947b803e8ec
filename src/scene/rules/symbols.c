/* Looks up the names in a rule: built-in words, variables, quantities, bodies and motors. */
#include "compiler.h"

#include <string.h>

#include "ticklab/base/trig.h"
#include "ticklab/text/spelling.h"

static const struct {
    const char *name;
    TermKind kind;
    int arguments;
    Op op;
} BUILT_IN[] = {
    {"and", TERM_KEYWORD, 0, {.kind = OP_AND}},
    {"or", TERM_KEYWORD, 0, {.kind = OP_OR}},
    {"not", TERM_KEYWORD, 0, {.kind = OP_NOT}},
    {"if", TERM_KEYWORD, 0, {.kind = OP_IF}},
    {"emit", TERM_KEYWORD, 0, {.kind = OP_EMIT}},
    {"dt", TERM_VALUE, 0, {.kind = OP_DT}},
    {"pi", TERM_VALUE, 0, {OP_NUMBER, .number = PI}},
    {"true", TERM_VALUE, 0, {OP_NUMBER, .number = 1}},
    {"false", TERM_VALUE, 0, {OP_NUMBER, .number = 0}},
    {"min", TERM_FUNCTION, TWO_OR_MORE, {.kind = OP_MIN}},
    {"max", TERM_FUNCTION, TWO_OR_MORE, {.kind = OP_MAX}},
    {"abs", TERM_FUNCTION, 1, {.kind = OP_ABS}},
    {"floor", TERM_FUNCTION, 1, {.kind = OP_FLOOR}},
    {"round", TERM_FUNCTION, 1, {.kind = OP_ROUND}},
    {"sqrt", TERM_FUNCTION, 1, {.kind = OP_SQRT}},
    {"exp", TERM_FUNCTION, 1, {.kind = OP_EXP}},
    {"pow", TERM_FUNCTION, 2, {.kind = OP_POW}},
    {"sin", TERM_FUNCTION, 1, {.kind = OP_SIN}},
    {"cos", TERM_FUNCTION, 1, {.kind = OP_COS}},
    {"lerp", TERM_FUNCTION, 3, {.kind = OP_LERP}},
    {"clamp", TERM_FUNCTION, 3, {.kind = OP_CLAMP}},
    {"pressed", TERM_FUNCTION, 0, {.kind = OP_PRESSED}},
    {"touching", TERM_FUNCTION, 0, {.kind = OP_TOUCHING}},
};

/* A name with its quantity, by value. */
typedef struct {
    char text[2 * NAME_MAX_BYTES + UTF8_MAX + 1];
} Identifier;

static Identifier identifier_between(const char *start, const char *end) {
    Identifier word;
    memcpy(word.text, start, (size_t)(end - start));
    word.text[end - start] = '\0';
    return word;
}

static Term built_in_term(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (spelling_is(name, BUILT_IN[i].name)) {
            return (Term){BUILT_IN[i].kind, BUILT_IN[i].op, .arguments = BUILT_IN[i].arguments};
        }
    }
    return (Term){.kind = TERM_UNKNOWN};
}

bool term_is_reserved(const char *name) {
    const Term term = built_in_term(name);
    return term.kind == TERM_KEYWORD || term.op.kind == OP_DT;
}

/* A variable hides a quantity or a function of the same name, except where the function is called.
 * So a name that a later release adds cannot break a scene. */
static Term plain_term(const Logic *logic, const char *name, bool is_called) {
    const Term built_in = built_in_term(name);
    const uint32_t variable = names_find(logic->variable_names, name);
    if (variable != 0 && !(is_called && built_in.kind == TERM_FUNCTION)) {
        return (Term){TERM_VALUE, .op = {OP_LOAD, .index = (int32_t)variable - 1}};
    }
    const Quantity quantity = quantity_named(name);
    return quantity == QUANTITY_COUNT || quantity_info(quantity)->of_body
               ? built_in
               : (Term){TERM_VALUE, .op = {OP_MEASURE, .quantity = quantity}};
}

static const NameEntry *entry_named(const Scene *scene, const char *name) {
    const uint32_t stem = names_find(scene->names, name);
    return stem != 0 ? names_entry(scene->names, stem) : NULL;
}

static bool find_emitter(const Scene *scene, const char *name, Subject *out) {
    const NameEntry *const entry = entry_named(scene, name);
    *out = (Subject){SUBJECT_EMITTER, .number = entry ? (uint32_t)entry->index : 0};
    return entry && entry->kind == NAME_EMITTER;
}

static bool find_body(const Scene *scene, const char *name, Subject *out) {
    *out = (Subject){.kind = SUBJECT_BODY};
    return scene_find_body(scene, name, &out->body);
}

static Term term_of_subject(const Scene *scene, const char *name, const char *field) {
    Term term = {TERM_VALUE, .op = {OP_GET, .quantity = quantity_named(field)}};
    bool is_known = false;
    if (spelling_is(field, "motor")) {
        term.subject =
            (Subject){SUBJECT_MOTOR, .number = names_find(scene->logic.motor_names, name)};
        is_known = term.subject.number != 0;
    } else if (quantity_info(term.op.quantity)->of_body) {
        is_known = find_body(scene, name, &term.subject) ||
                   (term.op.quantity <= QUANTITY_SPIN && find_emitter(scene, name, &term.subject));
    }
    return is_known ? term : (Term){.kind = TERM_UNKNOWN};
}

static Term term_between(const Scene *scene, const char *start, const char *end) {
    Identifier word = identifier_between(start, end);
    char *const dot = strrchr(word.text, '.');
    if (!dot) {
        return plain_term(&scene->logic, word.text, *skip_spaces(end) == '(');
    }
    *dot = '\0';
    return term_of_subject(scene, word.text, dot + 1);
}

/* The last - before `end`, or else `start`. */
static const char *previous_dash(const char *start, const char *end) {
    do {
        end--;
    } while (end > start && *end != '-');
    return end;
}

/* Finds the name that is next, without moving on or reporting. A - may be a part of a name or a
 * minus sign, so this takes the longest name that is known. */
static Term term_peek(const Scanner *scanner) {
    const char *const start = scanner->at;
    for (const char *end = scan_name_end(start); end > start; end = previous_dash(start, end)) {
        Term term = term_between(scanner->reader->scene, start, end);
        if (term.kind != TERM_UNKNOWN) {
            term.start = start;
            term.end = end;
            return term;
        }
    }
    return (Term){.kind = TERM_UNKNOWN};
}

bool term_take_keyword(Scanner *scanner, OpKind keyword) {
    const Term term = term_peek(scanner);
    if (term.kind != TERM_KEYWORD || term.op.kind != keyword) {
        return false;
    }
    scan_move_to(scanner, term.end);
    return true;
}

static bool report_plain(Scanner *scanner, const char *name) {
    const Names *const variables = scanner->reader->scene->logic.variable_names;
    if (spelling_is(name, "else") || spelling_is(name, "while") || spelling_is(name, "for")) {
        return scan_error(
            scanner, scanner->at,
            "there is no %s: a rule has no loops, and another case takes another line", name);
    }
    if (quantity_info(quantity_named(name))->of_body) {
        return scan_error(scanner, scanner->at,
                          "%s is a body's; write NAME.%s, or declare it with: var %s=0", name, name,
                          name);
    }
    if (entry_named(scanner->reader->scene, name)) {
        return scan_error(scanner, scanner->at, "%s needs a quantity, as in %s.x", name, name);
    }
    Advice advice = {.word = name};
    advise_of_lane_values(&advice, variables);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        advice_offer(&advice, BUILT_IN[i].name);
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
    if (spelling_is(field, "motor")) {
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
static bool report_unknown(Scanner *scanner) {
    Identifier word = identifier_between(scanner->at, scan_name_end(scanner->at));
    char *dash = strchr(word.text, '-');
    while (dash && is_letter(first_byte(dash + 1))) {
        dash = strchr(dash + 1, '-');
    }
    word.text[dash ? (size_t)(dash - word.text) : strlen(word.text)] = '\0';
    char *const dot = strrchr(word.text, '.');
    if (!dot) {
        return !reader_is_failed_word(scanner->reader, word.text) &&
               report_plain(scanner, word.text);
    }
    *dot = '\0';
    return report_field(scanner, word.text, dot + 1);
}

static bool check_quantity(Scanner *scanner, const Term *term) {
    const Quantity quantity = term->op.quantity;
    scanner->per_frame |= quantity_info(quantity)->per_frame;
    return (quantity != QUANTITY_HASH && quantity != QUANTITY_DRAWN_SPEED &&
            quantity != QUANTITY_DRAWN_SPIN) ||
           scan_error(scanner, term->start, "%s cannot be part of an expression",
                      quantity_info(quantity)->name);
}

bool term_take(Scanner *scanner, const char *wanted, Term *out) {
    *out = term_peek(scanner);
    if (out->kind == TERM_KEYWORD || scan_name_end(scanner->at) == scanner->at) {
        return scan_expected(scanner, wanted);
    }
    if (out->kind == TERM_UNKNOWN) {
        return report_unknown(scanner);
    }
    const OpKind kind = out->op.kind;
    if ((kind == OP_DT || kind == OP_PRESSED) && !scanner->in_rule) {
        return scan_error(scanner, out->start, "only a rule knows this; keep it in a var");
    }
    if (kind == OP_GET && !scan_add_subject(scanner, out->subject, &out->op.index)) {
        return false;
    }
    scan_move_to(scanner, out->end);
    return (kind != OP_GET && kind != OP_MEASURE) || check_quantity(scanner, out);
}

/* Finds each body's crowd from its name, since a saved world lists the bodies one by one. Automatic
 * names such as box_1 make no crowd, because the tools give such names to unrelated bodies. */
static void find_crowds(Scene *scene) {
    Logic *const logic = &scene->logic;
    ARRAY_PUSH(logic->crowds, 0);
    for (uint32_t stem = 1; stem <= names_count(scene->names); stem++) {
        const NameEntry *const entry = names_entry(scene->names, stem);
        uint32_t member = 0;
        const NameText crowd = entry->kind == NAME_EMITTER
                                   ? name_numbered(entry->text, 0)
                                   : name_without_number(entry->text, &member);
        const bool has_crowd = crowd.text[0] && !word_find(SHAPE_WORDS, crowd.text);
        const uint32_t number = has_crowd ? names_intern(logic->crowd_names, crowd.text) : 0;
        ARRAY_PUSH(logic->crowds, number);
    }
}

static bool find_crowd(Scene *scene, const char *name, Subject *out) {
    if (scene->logic.crowds.count == 0) {
        find_crowds(scene);
    }
    *out = (Subject){SUBJECT_CROWD, .number = names_find(scene->logic.crowd_names, name)};
    return out->number != 0;
}

static bool take_word(Scanner *scanner, const char *wanted, Identifier *word,
                      ValueContext *context) {
    const char *const end = scan_name_end(scanner->at);
    *word = identifier_between(scanner->at, end);
    *context = scan_context(scanner, scanner->at);
    if (end == scanner->at) {
        return scan_expected(scanner, wanted);
    }
    scan_move_to(scanner, end);
    return true;
}

bool term_take_touched(Scanner *scanner, int32_t *index) {
    Scene *const scene = scanner->reader->scene;
    Identifier word;
    ValueContext context;
    Subject subject;
    if (!take_word(scanner, "the name of a body", &word, &context)) {
        return false;
    }
    if (!find_body(scene, word.text, &subject) && !find_crowd(scene, word.text, &subject)) {
        if (!spelling_is(word.text, "walls")) {
            return reader_find_body(scanner->reader, &context, word.text, &subject.body);
        }
        subject = (Subject){.kind = SUBJECT_WALLS};
    }
    return scan_add_subject(scanner, subject, index);
}

bool term_take_emitter(Scanner *scanner, int32_t *index) {
    const Scene *const scene = scanner->reader->scene;
    Identifier word;
    ValueContext context;
    Subject subject;
    if (!take_word(scanner, "the name of an emitter", &word, &context)) {
        return false;
    }
    if (find_emitter(scene, word.text, &subject)) {
        return scan_add_subject(scanner, subject, index);
    }
    Advice advice = {.word = word.text};
    for (size_t i = 0; i < scene->emitters.count; i++) {
        advice_offer(&advice,
                     names_entry(scene->names, scene->emitters.items[i].body.name.stem)->text);
    }
    return !reader_is_failed_word(scanner->reader, word.text) &&
           value_error(&context, "no emitter is named '%.60s'; %s", word.text,
                       advice_text(&advice, "write one as: emitter gun rate=off"));
}

bool term_take_button(Scanner *scanner, int32_t *bit) {
    Identifier word;
    ValueContext context;
    int arrow = 0;
    if (!take_word(scanner, "left, right, up or down", &word, &context) ||
        !value_choice(&context, word.text, ARROW_WORDS, &arrow)) {
        return false;
    }
    double player = 1;
    if (scan_take(scanner, ",")) {
        const char *const at = scanner->at;
        if (!(scan_is_at_number(scanner) ? scan_number(scanner, &player)
                                         : scan_expected(scanner, "a player's number"))) {
            return false;
        }
        if (player < 1 || player > MAX_PLAYERS || player != floor(player)) {
            return scan_error(scanner, at, "the players are numbered from 1 to %d", MAX_PLAYERS);
        }
    }
    *bit = button_bit((int)player - 1, (Action)arrow);
    return true;
}
