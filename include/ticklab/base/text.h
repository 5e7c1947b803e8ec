/* UTF-8 strings, a string buffer, and number formatting, independent of the locale. */
#ifndef TICKLAB_BASE_TEXT_H
#define TICKLAB_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ticklab/base/memory.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(printf, format_index, 0)))

enum { REPLACEMENT_CHARACTER = 0xfffd, UTF8_MAX = 4 };

/* Reads one character of a terminated string and moves past it. Returns 0 at the end, and
 * REPLACEMENT_CHARACTER for a byte that is not UTF-8. */
uint32_t utf8_next(const char **text);
/* Returns the number of bytes written; adds no terminator. */
size_t utf8_encode(uint32_t code, char out[UTF8_MAX]);
/* True for control characters and for those that reorder or break a line. They must never be sent
 * to a terminal. */
bool character_is_control(uint32_t code);
/* The number of terminal cells that the character takes: 0, 1 or 2. */
int character_width(uint32_t code);
int text_width(const char *text);

static inline char ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Whether two strings are equal, ignoring the case of ASCII letters. */
bool text_same_word(const char *a, const char *b);
/* Returns what follows `prefix`, ignoring case. Without that prefix, returns the whole text. */
const char *text_after_prefix(const char *text, const char *prefix);

/* A growing string. All zeros is empty. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

/* The result is NUL-terminated, and never NULL. */
const char *text_string(const Text *text);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_character(Text *text, uint32_t code);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments) VPRINTF_LIKE(2);
/* Adds text that came from a user. Tabs become spaces, and other control characters and invalid
 * bytes become '?'. */
void text_add_printable(Text *text, const char *string);
/* The same, with `escape` before each of the `special` characters. */
void text_add_escaped(Text *text, const char *string, const char *special, char escape);
/* Lists the set bits, numbered from 1, as in "1, 2 and 4". `last` separates the last two. */
void text_add_numbers(Text *text, unsigned bits, const char *separator, const char *last);
/* Removes the last character, if there is one. */
void text_erase_last(Text *text);
/* Keeps only the first `length` bytes. */
void text_cut(Text *text, size_t length);
void text_clear(Text *text);
void text_free(Text *text);
/* Returns a copy of the text in the arena, and frees the original. */
const char *text_keep(Arena *arena, Text *text);

/* A short string that is returned by value, so that a call can be an argument of printf. */
typedef struct {
    char text[32];
} NumberText;

/* The fewest digits, from 15 to 17, that read back as exactly `value`. -0 is written as 0. */
NumberText number_exact(double value);
/* The double that is nearest to digits x 10^power. Returns false in the rare cases that need
 * strtod. */
bool number_from_digits(uint64_t digits, int power, double *out);
/* For display: `decimals` places, an exponent for a large number, or "-" if it is not finite. */
NumberText number_rounded(double value, int decimals);

#endif
