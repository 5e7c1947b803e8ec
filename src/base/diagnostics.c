/* Formats errors and warnings with their place in a file, and suggests corrections for typos. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ticklab/base/diagnostics.h"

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
        text_add(&diagnostics->text, "there are more errors; fix the ones above first\n");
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

/* Suggestions for unknown words. */

enum { LONGEST_SUGGESTED = 128 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Counts the insertions, deletions, replacements and swaps of neighbours that turn a into b. Only
 * the last three rows of the usual table are kept. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_SUGGESTED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *const row = rows[i % 3];
        const size_t *const above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const bool differ = ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]);
            row[j] = smaller(above[j - 1] + differ, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && ascii_lower(a[i - 1]) == ascii_lower(b[j - 2]) &&
                ascii_lower(a[i - 2]) == ascii_lower(b[j - 1])) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void advice_offer(Advice *advice, const char *candidate) {
    const size_t length = strlen(advice->word);
    const size_t candidate_length = strlen(candidate);
    if (length > LONGEST_SUGGESTED || candidate_length > LONGEST_SUGGESTED) {
        return;
    }
    const size_t distance = edit_distance(advice->word, length, candidate, candidate_length);
    const bool near = distance <= 1 + length / 4 && distance < length;
    if (near && (!advice->best || distance < advice->distance)) {
        advice->best = candidate;
        advice->distance = distance;
    }
}

void advice_list(Advice *advice, const char *candidate) {
    const size_t used = strlen(advice->list);
    snprintf(advice->list + used, sizeof advice->list - used, "%s %s", used ? "," : "", candidate);
    advice_offer(advice, candidate);
}

const char *advice_text(Advice *advice, const char *otherwise) {
    if (advice->best) {
        snprintf(advice->text, sizeof advice->text, "did you mean '%s'?", advice->best);
    } else {
        snprintf(advice->text, sizeof advice->text, "%s%s", otherwise, advice->list);
    }
    return advice->text;
}
