#include "ticklab/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ticklab/base/memory.h"

const char *text_after_prefix(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncasecmp(text, prefix, length) == 0 ? text + length : text;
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

void text_clear(Text *text) {
    text->length = 0;
    if (text->bytes) {
        text->bytes[0] = '\0';
    }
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

void text_erase_last(Text *text) {
    while (text->length > 0) {
        const bool was_lead = (text->bytes[--text->length] & 0xc0) != 0x80;
        text->bytes[text->length] = '\0';
        if (was_lead) {
            return;
        }
    }
}
