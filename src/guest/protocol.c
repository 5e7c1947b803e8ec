/* Parses the lines that a guest writes, however the pipe cuts them up. */
#include "protocol.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "ticklab/text/decimal.h"
#include "ticklab/text/spelling.h"

enum { KEYWORD_LENGTH = 6 };

static ReplyKind kind_of(const char *line) {
    const ReplyKind kind = strncasecmp(line, "update", KEYWORD_LENGTH) == 0   ? REPLY_UPDATE
                           : strncasecmp(line, "render", KEYWORD_LENGTH) == 0 ? REPLY_RENDER
                                                                              : REPLY_REMARK;
    const bool is_whole_word = kind != REPLY_REMARK && strchr(" ", line[KEYWORD_LENGTH]);
    return is_whole_word ? kind : *line ? REPLY_REMARK : REPLY_NONE;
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

static Reply parse_line(ReplyReader *reader) {
    text_clear(&reader->plain);
    text_clear(&reader->printable);
    spelling_add_plain(&reader->plain, reader->line);
    text_add_printable(&reader->printable, reader->line);
    Reply reply = {kind_of(text_string(&reader->plain)), 0, text_string(&reader->printable)};
    if ((reply.kind == REPLY_UPDATE || reply.kind == REPLY_RENDER) &&
        (reader->was_cut || !read_number(reader->plain.bytes + KEYWORD_LENGTH, &reply.value))) {
        reply.kind = REPLY_MALFORMED;
    }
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
    return (Reply){REPLY_NONE, 0, ""};
}

void reply_reader_free(ReplyReader *reader) {
    text_free(&reader->plain);
    text_free(&reader->printable);
}
