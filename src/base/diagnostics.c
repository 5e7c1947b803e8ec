#include "ticklab/base/diagnostics.h"

#include <inttypes.h>

/* A long line is quoted only around the column. */
enum { QUOTE_BEFORE = 60, QUOTE_LENGTH = 100 };

static void add_place(Text *text, Place place) {
    text_add_printable(text, place.file ? place.file : "ticklab");
    if (place.line > 0) {
        text_format(text, ":%" PRIu32, place.line);
    }
    if (place.line > 0 && place.column > 0) {
        text_format(text, ":%" PRIu32, place.column);
    }
    text_add(text, ": ");
}

static void add_quoted_line(Text *text, Place place) {
    const uint32_t first = place.column > QUOTE_BEFORE ? place.column - QUOTE_BEFORE : 1;
    Text quote = {0};
    text_add(&quote, first > 1 ? "    ..." : "    ");
    int indent = 0;
    const char *rest = place.line_text;
    for (uint32_t column = 1; *rest && column < first + QUOTE_LENGTH; column++) {
        const uint32_t code = utf8_next(&rest);
        if (column >= first) {
            indent += column < place.column ? character_width(code) : 0;
            text_add_character(&quote, code);
        }
    }
    text_add_printable(text, text_string(&quote));
    text_format(text, "%s\n%*s^\n", *rest ? "..." : "", indent + (first > 1 ? 7 : 4), "");
    text_free(&quote);
}

VPRINTF_LIKE(4)
static void add_message(Text *text, Place place, const char *kind, const char *format,
                        va_list arguments) {
    Text message = {0};
    text_vformat(&message, format, arguments);
    add_place(text, place);
    text_add(text, kind);
    text_add_printable(text, text_string(&message));
    text_add(text, "\n");
    text_free(&message);
    if (place.line_text) {
        add_quoted_line(text, place);
    }
}

void diagnostics_verror(Diagnostics *diagnostics, Place place, const char *format,
                        va_list arguments) {
    if (diagnostics->errors++ < DIAGNOSTICS_MAX_SHOWN) {
        add_message(&diagnostics->text, place, "", format, arguments);
    } else if (diagnostics->errors == DIAGNOSTICS_MAX_SHOWN + 1) {
        add_place(&diagnostics->text, (Place){.file = place.file});
        text_add(&diagnostics->text, "there are more mistakes; mend these first\n");
    }
}

bool diagnostics_error(Diagnostics *diagnostics, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_verror(diagnostics, place, format, arguments);
    va_end(arguments);
    return false;
}

void diagnostics_warning(Diagnostics *diagnostics, Place place, const char *format, ...) {
    if (diagnostics->warnings++ < DIAGNOSTICS_MAX_SHOWN) {
        va_list arguments;
        va_start(arguments, format);
        add_message(&diagnostics->text, place, "warning: ", format, arguments);
        va_end(arguments);
    }
}

void diagnostics_free(Diagnostics *diagnostics) {
    text_free(&diagnostics->text);
    *diagnostics = (Diagnostics){0};
}
