/* Makes a whole Python program of a listing: the parts that it uses, and then the loop. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ticklab/listing/listing.h"

enum { COMMENT_COLUMN = 48 };

static const char HEAD[] =
    "\"\"\"A game loop, as `ticklab --print-loop` writes it. The loop is at the end of this file.\n"
    "\n"
    "Watch it:  ticklab track --loop 'python3 THIS.py'\n"
    "Mark it:   ticklab --mark 'python3 THIS.py'\n"
    "\"\"\"\n";

/* Two empty lines end each top-level piece of a Python file. */
static const char GAP[] = "\n\n\n";

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool has_word(const char *text, const char *word, size_t length) {
    for (const char *at = text; *at; at++) {
        if (strncmp(at, word, length) == 0 && !is_name_character(at[length]) &&
            (at == text || !is_name_character(at[-1]))) {
            return true;
        }
    }
    return false;
}

static void write_lines(Text *out, const LoopListing *listing, LineSet lines) {
    static const char *const comments[] = {
        [ACTS_ON_WORLD] = "world", [ACTS_ON_MACHINE] = "machine"};
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
        if (!(lines & LINE_BIT(role)) || !listing_has(listing, role)) {
            continue;
        }
        const LoopLine *const line = &listing->lines[role];
        const char *const comment = comments[line_effect(role)];
        const int indent = 4 * ((role >= FIRST_FRAME_LINE) + line->is_indented);
        if (comment) {
            text_format(out, "%*s%-*s  # %s\n", indent, "", COMMENT_COLUMN - indent, line->text,
                        comment);
        } else {
            text_format(out, "%*s%s\n", indent, "", line->text);
        }
    }
}

static void write_loop(Text *out, const LoopListing *listing, LineSet shown) {
    static const char *const times[] = {"accumulator", "left", "rest"};
    Text frame = {0};
    write_lines(&frame, listing, shown & ~SETUP_LINES);
    text_add(out, "# The loop. Lines marked world or machine do not affect the timing.\n");
    write_lines(out, listing, SETUP_LINES);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (has_word(text_string(&frame), times[i], strlen(times[i]))) {
            text_format(out, "%s = Fraction(0)\n", times[i]);
        }
    }
    text_add(out, shown & LINE_BIT(LINE_POLL) ? "keys = []\n" : "");
    text_format(out, "prev = curr = Ball()\nstart()\nlast%s\n",
                listing->lines[LINE_CLOCK].text + strlen("now"));
    /* The first frame comes one period after the start. */
    text_add(out, listing_has(listing, LINE_DEADLINE) ? "due = monotonic() + period\n" : "");
    text_format(out, "for scale, paused in frames():\n%s", text_string(&frame));
    text_free(&frame);
}

/* Whether `code` uses the function or class that the piece defines. Any other piece is needed. */
static bool is_needed(const char *piece, const char *code) {
    const char *const line = *piece == '@' ? strchr(piece, '\n') + 1 : piece;
    const char *const name = text_after_prefix(text_after_prefix(line, "def "), "class ");
    return name == line || has_word(code, name, strcspn(name, "(:"));
}

/* A piece uses only those above it, so one pass from the bottom finds all that are needed. */
void listing_write_program(Text *out, const LoopListing *listing, LineSet shown,
                           const char *parts) {
    ARRAY_OF(const char *) starts = {0};
    const char *const imports = strstr(parts, "\nimport ");
    for (const char *gap = imports; (gap = strstr(gap, GAP)); gap += strlen(GAP)) {
        ARRAY_PUSH(starts, gap + strlen(GAP));
    }
    Text code = {0};
    write_loop(&code, listing, shown);
    const char *end = parts + strlen(parts) - 1;
    for (size_t i = starts.count; i > 0; i--) {
        const char *const piece = starts.items[i - 1];
        if (is_needed(piece, text_string(&code))) {
            Text longer = {0};
            text_format(&longer, "%.*s%s%s", (int)(end - piece), piece, GAP, text_string(&code));
            text_free(&code);
            code = longer;
        }
        end = piece - strlen(GAP);
    }
    text_format(out, "%s%.*s%s%s", HEAD, (int)(end - imports), imports, GAP, text_string(&code));
    text_free(&code);
    free(starts.items);
}
