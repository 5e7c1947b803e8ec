/* Parses the lines that a guest writes, however the pipe cuts them up. */
#include "protocol.h"

#include <math.h>
#include <string.h>

#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

static const struct {
    const char *word;
    ReplyKind kind;
} KEYWORDS[] = {{"update", REPLY_UPDATE}, {"render", REPLY_RENDER}, {"value", REPLY_VALUE}};

static ReplyKind kind_of(const char *line) {
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        const char *const rest = text_after_prefix(line, KEYWORDS[i].word);
        if (rest > line && strchr(" ", *rest)) {
            return KEYWORDS[i].kind;
        }
    }
    return text_same_word(line, "keys") ? REPLY_KEYS : *line ? REPLY_REMARK : REPLY_NONE;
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

/* Reads what follows `value`. The number is the last word, so a name may hold spaces. */
static ReplyKind read_value(char *text, Text *name, double *out) {
    char *const space = strrchr(text, ' ');
    if (!space || space < skip_spaces(text)) {
        return REPLY_MALFORMED_VALUE;
    }
    for (char *end = space; *end == ' '; end--) {
        *end = '\0';
    }
    text_add_printable(name, skip_spaces(text));
    char *const word = space + 1;
    if (text_same_word(word, "none")) {
        *out = (double)NAN;
    } else if (text_same_word(word, "true") || text_same_word(word, "false")) {
        *out = text_same_word(word, "true");
    } else if (!read_number(word, out)) {
        char *end = word;
        return !isfinite(strtod(word, &end)) && !*end ? REPLY_VALUE_NOT_FINITE
                                                      : REPLY_MALFORMED_VALUE;
    }
    return REPLY_VALUE;
}

static Reply parse_line(ReplyReader *reader) {
    text_clear(&reader->plain);
    text_clear(&reader->printable);
    text_clear(&reader->name);
    spelling_add_plain(&reader->plain, reader->line);
    Reply reply = {.kind = kind_of(text_string(&reader->plain))};
    reply.kind = reader->has_only_remarks && reply.kind != REPLY_NONE ? REPLY_REMARK : reply.kind;
    char *const rest = reader->plain.bytes + strcspn(reader->plain.bytes, " ");
    if (reply.kind == REPLY_VALUE) {
        reply.kind =
            reader->was_cut ? REPLY_MALFORMED_VALUE : read_value(rest, &reader->name, &reply.value);
    } else if ((reply.kind == REPLY_UPDATE || reply.kind == REPLY_RENDER) &&
               (reader->was_cut || !read_number(rest, &reply.value))) {
        reply.kind = REPLY_MALFORMED;
    }
    if (reply.kind != REPLY_UPDATE && reply.kind != REPLY_RENDER && reply.kind != REPLY_VALUE) {
        text_add_printable(&reader->printable, reader->line);
    }
    reply.text = text_string(&reader->printable);
    reply.name = text_string(&reader->name);
    return reply;
}

Reply reply_read(ReplyReader *reader, const char **bytes, const char *end) {
    while (*bytes < end) {
        const char byte = *(*bytes)++;
        /* "\r\n" ends a line and then an empty one, which is ignored. */
        if (byte == '\n' || byte == '\r') {
            reader->line[reader->length] = '\0';
            const Reply reply = parse_line(reader);
            reader->length = 0;
            reader->was_cut = false;
            return reply;
        }
        if (reader->length == GUEST_LINE_BYTES) {
            reader->was_cut = true;
        } else {
            reader->line[reader->length++] = (char)(byte == '\0' ? '?' : byte);
        }
    }
    return (Reply){REPLY_NONE, 0, "", ""};
}

void reply_reader_free(ReplyReader *reader) {
    text_free(&reader->plain);
    text_free(&reader->printable);
    text_free(&reader->name);
}
