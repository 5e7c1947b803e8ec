/* A quantity, a variable or an expression, as `expect`, `readout` and `view` name it. */
#include <string.h>

#include "scene/rules/compile.h"
#include "scene/value/words.h"
#include "ticklab/text/spelling.h"

/* Of a body, unless there are `variables`. */
static bool read_quantity(const ValueContext *context, const char *text, const Names *variables,
                          Quantity *out) {
    const Quantity quantity = quantity_spelt(text);
    if (quantity == QUANTITY_COUNT) {
        *out = QUANTITY_ENERGY;
        return report_unknown_quantity(context, text, variables);
    }
    const QuantityInfo *const info = quantity_info(quantity);
    *out = quantity;
    return info->of_body == !variables ||
           value_error(context,
                       variables ? "%s is a body's; write NAME.%s"
                                 : "%s is the whole world's; write %s without a name",
                       info->name, info->name);
}

/* `text` is cut up here. */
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

static bool is_formula(const Logic *logic, const char *text) {
    const char *const dot = strrchr(text, '.');
    return names_find(logic->variable_names, text) || strpbrk(text, "(+*/%") ||
           strstr(text, " - ") || (dot && spelling_is(dot + 1, "motor"));
}

static bool read_value(Reader *reader, const ValueContext *context, char *text, Probe *out) {
    if (!is_formula(&reader->scene->logic, text)) {
        return read_plain(reader, context, text, out);
    }
    Code *const formula = arena_alloc(&reader->scene->arena, 1, sizeof *formula);
    out->quantity = QUANTITY_FORMULA;
    out->formula = formula;
    return compile_formula(reader, context, text, formula);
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
            &context, "'%.60s' is no summary; %s", text,
            advice_text(&advice, "an expression needs brackets, and the choices are"));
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
