/* Reports a name in a rule that means nothing, and guesses what the author meant to write. */
#include "compiler.h"

#include <string.h>

#include "ticklab/text/spelling.h"

enum { MOST_FUNCTIONS_OFFERED = 500 };

/* For Math.floor and the like, the advice is about the last part. */
static bool report_function(Scanner *scanner, const char *name) {
    const char *const dot = strrchr(name, '.');
    Advice advice = {.word = dot ? dot + 1 : name};
    const Names *const functions = scanner->reader->scene->logic.function_names;
    for (uint32_t stem = 1; stem <= names_count(functions) && stem <= MOST_FUNCTIONS_OFFERED;
         stem++) {
        advice_offer(&advice, names_entry(functions, stem)->text);
    }
    advise_of_built_ins(&advice, TERM_FUNCTION);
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
            return scan_error(scanner, scanner->at,
                              "the local '%s' is out of scope, since it has ended with its block; "
                              "put its let above that block",
                              name);
        }
    }
    if (quantity_info(quantity_named(name))->of_body) {
        return scan_error(scanner, scanner->at,
                          "%s belongs to a body; write NAME.%s, or declare it with: var %s=0", name,
                          name, name);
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
    advise_of_built_ins(&advice, may_be_keyword ? TERM_KEYWORD : TERM_VALUE);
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
bool report_unknown_name(Scanner *scanner, bool starts_statement) {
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
