#include "ticklab/text/lines.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { SAMPLE_BYTES = 128 };

/* Adds the bytes as UTF-8. Each `unit` of them that is no character becomes the mark for that,
 * and less than a unit at the end is left out. */
static void convert(Text *out, const char *encoding, size_t unit, const char *bytes, size_t left) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        text_add_character(out, REPLACEMENT_CHARACTER);
        return;
    }
    char *from = (char *)(uintptr_t)bytes; /* NOLINT(performance-no-int-to-ptr): iconv only reads */
    while (left >= unit) {
        char chunk[4096];
        char *end = chunk;
        size_t room = sizeof chunk;
        const bool stuck =
            iconv(converter, &from, &left, &end, &room) == SIZE_MAX && errno != E2BIG;
        text_add_bytes(out, chunk, (size_t)(end - chunk));
        if (stuck && left >= unit) {
            text_add_character(out, REPLACEMENT_CHARACTER);
            from += unit;
            left -= unit;
        }
    }
    iconv_close(converter);
}

static bool starts_with(Source source, const char *mark) {
    return source.length >= strlen(mark) && memcmp(source.bytes, mark, strlen(mark)) == 0;
}

/* Without a byte order mark, UTF-16 shows by the zero that each ASCII character has on one side. */
Lines lines_start(Source source, Text *storage) {
    const size_t sample = source.length < SAMPLE_BYTES ? source.length : SAMPLE_BYTES;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < sample; i++) {
        zeros[i % 2] += source.bytes[i] == 0;
    }
    const bool big = starts_with(source, "\xfe\xff") || zeros[0] > zeros[1] + sample / 16;
    const bool little = starts_with(source, "\xff\xfe") || zeros[1] > zeros[0] + sample / 16;
    if (little || big) {
        convert(storage, little ? "UTF-16LE" : "UTF-16BE", 2, source.bytes, source.length);
        source = (Source){source.name, text_string(storage), storage->length};
    }
    return (Lines){source, .offset = starts_with(source, "\xef\xbb\xbf") ? 3 : 0};
}

static bool is_utf8(const char *text) {
    while (*text) {
        const char *const start = text;
        if (utf8_next(&text) == REPLACEMENT_CHARACTER && text == start + 1) {
            return false;
        }
    }
    return true;
}

LineStatus lines_next(Lines *lines, Text *line) {
    text_clear(line);
    if (lines->offset >= lines->source.length) {
        return LINE_NONE;
    }
    const char *const start = lines->source.bytes + lines->offset;
    const size_t left = lines->source.length - lines->offset;
    size_t length = 0;
    unsigned bits = 0;
    while (length < left && start[length] != '\n' && start[length] != '\r') {
        bits |= (unsigned char)start[length++];
    }
    lines->offset += length + (left - length > 1 && memcmp(start + length, "\r\n", 2) == 0 ? 2 : 1);
    lines->number++;
    if (memchr(start, 0, length)) {
        return LINE_BINARY;
    }
    if (length > MAX_LINE_BYTES) {
        return LINE_TOO_LONG;
    }
    text_add_bytes(line, start, length);
    if (bits >= 0x80 && !is_utf8(line->bytes)) {
        text_clear(line);
        convert(line, "WINDOWS-1252", 1, start, length);
    }
    return LINE_READ;
}
