#include "protocol.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

enum { KEYWORD_LENGTH = 6 };

static SayingKind kind_of(const char *line) {
    const SayingKind kind = strncasecmp(line, "update", KEYWORD_LENGTH) == 0   ? SAID_UPDATE
                            : strncasecmp(line, "render", KEYWORD_LENGTH) == 0 ? SAID_RENDER
                                                                               : SAID_REMARK;
    const bool is_whole_word = kind != SAID_REMARK && strchr(" ", line[KEYWORD_LENGTH]);
    return is_whole_word ? kind : *line ? SAID_REMARK : SAID_NOTHING;
}

/* In much of the world, Java and C# print a decimal comma unless they are told not to. */
static bool read_number(char *text, double *out) {
    char *const comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    const char *rest = skip_spaces(text);
    Decimal number;
    if (!decimal_scan(&rest, &number)) {
        return false;
    }
    *out = number.value;
    return !*rest && isfinite(*out);
}

static Saying understand(Listener *listener) {
    text_clear(&listener->plain);
    text_clear(&listener->printable);
    spelling_add_plain(&listener->plain, listener->line);
    text_add_printable(&listener->printable, listener->line);
    Saying saying = {kind_of(text_string(&listener->plain)), 0, text_string(&listener->printable)};
    if ((saying.kind == SAID_UPDATE || saying.kind == SAID_RENDER) &&
        (listener->was_cut ||
         !read_number(listener->plain.bytes + KEYWORD_LENGTH, &saying.value))) {
        saying.kind = SAID_NONSENSE;
    }
    return saying;
}

Saying listener_take(Listener *listener, const char **bytes, const char *end) {
    while (*bytes < end) {
        const char byte = *(*bytes)++;
        /* Both together make an empty line, which is nothing. */
        if (byte == '\n' || byte == '\r') {
            listener->line[listener->length] = '\0';
            const Saying saying = understand(listener);
            listener->length = 0;
            listener->was_cut = false;
            return saying;
        }
        if (listener->length == GUEST_LINE_BYTES) {
            listener->was_cut = true;
        } else {
            listener->line[listener->length++] = (char)(byte == '\0' ? '?' : byte);
        }
    }
    return (Saying){SAID_NOTHING, 0, ""};
}

void listener_free(Listener *listener) {
    text_free(&listener->plain);
    text_free(&listener->printable);
}
