/* The many ways to type the same thing: letter case, and the spaces, dashes and quotes that slides
 * and word processors put in place of ASCII ones. Text is in "plain characters" once those have
 * been turned back into ASCII. */
#ifndef TICKLAB_TEXT_SPELLING_H
#define TICKLAB_TEXT_SPELLING_H

#include "ticklab/base/text.h"

/* What spelling_plain gives for a character that takes no room and means nothing. */
enum { INVISIBLE = 0xfeff };

/* The ASCII character that `code` stands for, or INVISIBLE, or else `code`. All spaces give ' '. */
uint32_t spelling_plain(uint32_t code);
/* Adds `text` in plain characters, without the spaces around it. */
void spelling_add_plain(Text *out, const char *text);
/* Lower case for the Latin, Greek and Cyrillic alphabets. */
uint32_t spelling_lower(uint32_t code);
/* The small Latin-1 letter that a small ASCII `letter` and a combining `accent` make, or 0. */
uint32_t spelling_compose(uint32_t letter, uint32_t accent);
/* Whether `typed` is the lower-case `word` of the format, in any case and with _ for -. */
bool spelling_is(const char *typed, const char *word);

static inline bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

static inline bool is_letter(uint32_t code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

static inline uint32_t first_byte(const char *text) {
    return (unsigned char)*text;
}

static inline const char *skip_spaces(const char *text) {
    while (*text == ' ') {
        text++;
    }
    return text;
}

/* Whether the line starts with ```, as it may in text copied from a Markdown page. */
static inline bool is_code_fence(const char *line) {
    return line[0] == '`' && line[1] == '`' && line[2] == '`';
}

#endif
