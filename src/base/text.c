/* UTF-8 decoding and encoding, character widths, and the string buffer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ticklab/base/text.h"

typedef struct {
    uint32_t first, last;
} CodeRange;

static const CodeRange CONTROLS[] = {
    {0x00, 0x1f},     {0x7f, 0x9f},     {0x61c, 0x61c},
    {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},
};

/* These tables have only the common Unicode blocks. wcwidth knows more, but its answer depends on
 * the locale, and a headless screen must be the same everywhere. */
static const CodeRange ZERO_WIDTH[] = {
    {0x300, 0x36f},   {0x483, 0x489},   {0x591, 0x5bd},   {0x64b, 0x65f},     {0x1ab0, 0x1aff},
    {0x1dc0, 0x1dff}, {0x200b, 0x200d}, {0x2060, 0x2064}, {0x20d0, 0x20ff},   {0x3099, 0x309a},
    {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}, {0xfeff, 0xfeff}, {0xe0000, 0xe01ef},
};

static const CodeRange DOUBLE_WIDTH[] = {
    {0x1100, 0x115f},   {0x231a, 0x231b},   {0x26aa, 0x26ab},   {0x26bd, 0x26be},
    {0x2b50, 0x2b50},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},   {0xac00, 0xd7a3},
    {0xf900, 0xfaff},   {0xfe30, 0xfe6f},   {0xff00, 0xff60},   {0xffe0, 0xffe6},
    {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f7e0, 0x1f7eb}, {0x1f90c, 0x1f9ff},
    {0x1fa70, 0x1faff}, {0x20000, 0x3fffd},
};

static bool in_ranges(uint32_t code, const CodeRange *ranges, size_t count) {
    for (size_t i = 0; i < count && ranges[i].first <= code; i++) {
        if (code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

uint32_t utf8_next(const char **text) {
    static const uint32_t least_for_length[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *const bytes = (const unsigned char *)*text;
    *text += bytes[0] != 0;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return REPLACEMENT_CHARACTER;
    }
    const int more = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return REPLACEMENT_CHARACTER;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < least_for_length[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return REPLACEMENT_CHARACTER;
    }
    *text += more;
    return code;
}

size_t utf8_encode(uint32_t code, char out[UTF8_MAX]) {
    static const uint32_t lead_for_length[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = more; i > 0; i--) {
        out[i] = (char)(0x80 | (code & 0x3f));
        code >>= 6;
    }
    out[0] = (char)(lead_for_length[more] | code);
    return more + 1;
}

bool character_is_control(uint32_t code) {
    return in_ranges(code, CONTROLS, COUNT_OF(CONTROLS));
}

int character_width(uint32_t code) {
    if (in_ranges(code, ZERO_WIDTH, COUNT_OF(ZERO_WIDTH))) {
        return 0;
    }
    return in_ranges(code, DOUBLE_WIDTH, COUNT_OF(DOUBLE_WIDTH)) ? 2 : 1;
}

int text_width(const char *text) {
    int width = 0;
    while (*text) {
        width += character_width(utf8_next(&text));
    }
    return width;
}

const char *text_after_prefix(const char *text, const char *prefix) {
    size_t length = 0;
    while (prefix[length] && ascii_lower(text[length]) == ascii_lower(prefix[length])) {
        length++;
    }
    return prefix[length] ? text : text + length;
}

bool text_same_word(const char *a, const char *b) {
    for (; ascii_lower(*a) == ascii_lower(*b); a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return false;
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

static char *room_for(Text *text, size_t length) {
    text->bytes = memory_reserve(text->bytes, &text->capacity, text->length + length + 1, 1);
    return text->bytes + text->length;
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    char *const end = room_for(text, length);
    if (length > 0) {
        memcpy(end, bytes, length);
    }
    end[length] = '\0';
    text->length += length;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_character(Text *text, uint32_t code) {
    char bytes[UTF8_MAX];
    text_add_bytes(text, bytes, utf8_encode(code, bytes));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length > 0) {
        vsnprintf(room_for(text, (size_t)length), (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_add_escaped(Text *text, const char *string, const char *special, char escape) {
    while (*string) {
        const uint32_t code = utf8_next(&string);
        if (character_is_control(code) || code == REPLACEMENT_CHARACTER) {
            text_add(text, code == '\t' ? " " : "?");
        } else {
            text_add_bytes(text, &escape, code < 0x80 && strchr(special, (int)code));
            text_add_character(text, code);
        }
    }
}

void text_add_printable(Text *text, const char *string) {
    text_add_escaped(text, string, "", 0);
}

void text_cut(Text *text, size_t length) {
    text->length = length;
    if (text->bytes) {
        text->bytes[length] = '\0';
    }
}

void text_clear(Text *text) {
    text_cut(text, 0);
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

const char *text_keep(Arena *arena, Text *text) {
    const char *const kept = arena_string(arena, text_string(text), text->length);
    text_free(text);
    return kept;
}

void text_add_numbers(Text *text, unsigned bits, const char *separator, const char *last) {
    for (; bits != 0; bits &= bits - 1) {
        const int later = __builtin_popcount(bits) - 1;
        text_format(text, "%d%s", __builtin_ctz(bits) + 1,
                    later > 1    ? separator
                    : later == 1 ? last
                                 : "");
    }
}

void text_erase_last(Text *text) {
    while (text->length > 0) {
        const bool was_lead = (text->bytes[--text->length] & 0xc0) != 0x80;
        text->bytes[text->length] = '\0';
        if (was_lead) {
            return;
        }
    }
}
