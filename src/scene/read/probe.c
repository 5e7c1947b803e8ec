/* A quantity, as `expect`, `readout` and `view` name it. */
#include <string.h>

#include "reader.h"
#include "scene/value/words.h"
#include "ticklab/text/spelling.h"

static bool report_unknown(const ValueContext *context, const char *text, bool of_body) {
    Advice advice = {.word = text};
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (quantity_info(quantity)->of_body == of_body) {
            advice_list(&advice, quantity_info(quantity)->name);
        }
    }
    return value_error(
        context, "unknown quantity '%.60s'; %s", text,
        advice_text(&advice, of_body ? "a body has" : "there are NAME.x and the like, and"));
}

static bool read_quantity(const ValueContext *context, const char *text, bool of_body,
                          Quantity *out) {
    for (*out = 0; *out < QUANTITY_COUNT; ++*out) {
        const char *const name = quantity_info(*out)->name;
        if (spelling_is(text, name)) {
            return quantity_info(*out)->of_body == of_body ||
                   value_error(context,
                               of_body ? "%s is the whole world's; write %s without a name"
                                       : "%s is a body's; write NAME.%s",
                               name, name);
        }
    }
    *out = QUANTITY_ENERGY;
    return report_unknown(context, text, of_body);
}

/* `text` has no spaces, and is cut up here. */
static bool read_parts(Reader *reader, const ValueContext *context, char *text, Probe *out) {
    char *const bracket = strchr(text, '(');
    if (bracket) {
        char *const last = bracket + strlen(bracket) - 1;
        if (*last != ')') {
            return value_error(context, "the bracket in '%.60s' is never closed", text);
        }
        *bracket = *last = '\0';
        int summary = 0;
        if (!value_choice(context, text, SUMMARY_WORDS, &summary)) {
            return false;
        }
        out->summary = (ProbeSummary)summary;
        text = bracket + 1;
    }
    char *const dot = strrchr(text, '.');
    if (!dot) {
        return read_quantity(context, text, false, &out->quantity);
    }
    *dot = '\0';
    const bool found = reader_find_body(reader, context, text, &out->body);
    return read_quantity(context, dot + 1, true, &out->quantity) && found;
}

bool probe_read(Reader *reader, const ValueContext *context, const char *text, Probe *out) {
    Text tight = {0};
    text_add(&tight, "");
    for (; *text; text++) {
        text_add_bytes(&tight, text, *text != ' ');
    }
    *out = (Probe){0};
    const bool good = read_parts(reader, context, tight.bytes, out);
    text_free(&tight);
    if (good && out->quantity == QUANTITY_HASH && out->summary != SUMMARY_NONE) {
        return value_error(context, "a hash has no min, max or range");
    }
    return good;
}
