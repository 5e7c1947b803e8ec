/* Detects a file's encoding, and reads the file line by line as UTF-8. */
#include "ticklab/text/lines.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "ticklab/base/memory.h"

enum { SAMPLE_BYTES = 128, READ_AHEAD = 8 << 10 };

/* Adds the bytes up to the first that cannot be converted, and returns how many are left. */
static size_t convert(Text *out, iconv_t converter, const char *bytes, size_t left) {
    char *from = (char *)(uintptr_t)bytes; /* NOLINT(performance-no-int-to-ptr): iconv only reads */
    for (bool stuck = (intptr_t)converter == -1; left > 0 && !stuck;) {
        char chunk[4096];
        char *end = chunk;
        size_t room = sizeof chunk;
        stuck = iconv(converter, &from, &left, &end, &room) == SIZE_MAX && errno != E2BIG;
        text_add_bytes(out, chunk, (size_t)(end - chunk));
    }
    return left;
}

static void close_converter(iconv_t converter) {
    if ((intptr_t)converter != -1) {
        iconv_close(converter);
    }
}

/* Converts the bytes to UTF-8 and adds them. Each `unit` bytes that are no character become a
 * REPLACEMENT_CHARACTER. An incomplete unit at the end is left out. */
static void decode(Text *out, const char *encoding, size_t unit, const char *bytes, size_t length) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    size_t left = convert(out, converter, bytes, length);
    while (left >= unit) {
        text_add_character(out, REPLACEMENT_CHARACTER);
        left = convert(out, converter, bytes + length - left + unit, left - unit);
    }
    close_converter(converter);
}

bool lines_encode(Text *out, const char *encoding, const Text *utf8) {
    iconv_t converter = iconv_open(encoding, "UTF-8");
    const size_t left = convert(out, converter, text_string(utf8), utf8->length);
    close_converter(converter);
    return left == 0;
}

typedef struct {
    const char *start;
    size_t length;
} Bytes;

static void fill_window(Lines *lines, size_t wanted) {
    Text *const window = &lines->window;
    window->bytes = memory_reserve(window->bytes, &window->capacity, wanted + 1, 1);
    lines->window_offset = lines->next.offset;
    const bool found = fseeko(lines->source.stream, (off_t)lines->next.offset, SEEK_SET) == 0;
    window->length = found ? fread(window->bytes, 1, wanted, lines->source.stream) : 0;
}

/* What follows the position: at least `wanted` bytes of it, unless there are no more. */
static Bytes look_ahead(Lines *lines, size_t wanted) {
    const size_t offset = lines->next.offset;
    const size_t left = lines->source.length - offset;
    if (!lines->source.stream) {
        return (Bytes){lines->source.bytes + offset, left};
    }
    wanted = wanted < left ? wanted : left;
    if (offset < lines->window_offset ||
        offset + wanted > lines->window_offset + lines->window.length) {
        fill_window(lines, wanted + READ_AHEAD < left ? wanted + READ_AHEAD : left);
    }
    const size_t passed = offset - lines->window_offset;
    return (Bytes){text_string(&lines->window) + passed, lines->window.length - passed};
}

static bool starts_with(Bytes bytes, const char *mark) {
    return bytes.length >= strlen(mark) && memcmp(bytes.start, mark, strlen(mark)) == 0;
}

/* UTF-16 without a byte order mark is recognised by the zero byte in each ASCII character. */
Lines lines_open(Source source) {
    Lines lines = {.source = source};
    const Bytes head = look_ahead(&lines, SAMPLE_BYTES);
    const size_t sample = head.length < SAMPLE_BYTES ? head.length : SAMPLE_BYTES;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < sample; i++) {
        zeros[i % 2] += head.start[i] == 0;
    }
    const bool big = starts_with(head, "\xfe\xff") || zeros[0] > zeros[1] + sample / 16;
    const bool little = starts_with(head, "\xff\xfe") || zeros[1] > zeros[0] + sample / 16;
    if (little || big) {
        const Bytes all = look_ahead(&lines, source.length);
        Text converted = {0};
        const char *const encoding = little ? "UTF-16LE" : "UTF-16BE";
        decode(&converted, encoding, 2, all.start, all.length);
        lines_close(&lines);
        lines = (Lines){{source.name, text_string(&converted), converted.length, NULL},
                        .window = converted,
                        .wide_encoding = encoding};
    }
    lines.longest = MAX_LINE_BYTES;
    lines.next.offset = starts_with(look_ahead(&lines, 3), "\xef\xbb\xbf") ? 3 : 0;
    return lines;
}

void lines_close(Lines *lines) {
    text_free(&lines->window);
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
    if (lines->next.offset >= lines->source.length) {
        return LINE_NONE;
    }
    /* Look two bytes past the end of the line, to tell \r\n from \r. */
    Bytes ahead = {"", 0};
    size_t length = 0;
    unsigned bits = 0; /* of all its bytes together, to see whether any is outside ASCII */
    while (length + 2 > ahead.length && ahead.length < lines->source.length - lines->next.offset &&
           length <= lines->longest) {
        const size_t seen = ahead.length;
        ahead = look_ahead(lines, 2 * seen + 1);
        if (ahead.length <= seen) {
            return LINE_LOST;
        }
        while (length < ahead.length && ahead.start[length] != '\n' &&
               ahead.start[length] != '\r') {
            bits |= (unsigned char)ahead.start[length++];
        }
    }
    const char *const start = ahead.start;
    const bool has_two = starts_with((Bytes){start + length, ahead.length - length}, "\r\n");
    lines->ending = has_two ? "\r\n" : "\n";
    lines->next = (LinePosition){lines->next.offset + length + 1 + has_two, lines->next.number + 1};
    if (memchr(start, 0, length)) {
        return LINE_BINARY;
    }
    if (length > lines->longest) {
        return LINE_TOO_LONG;
    }
    text_add_bytes(line, start, length);
    if (bits >= 0x80 && !is_utf8(line->bytes)) {
        text_clear(line);
        decode(line, NARROW_ENCODING, 1, start, length);
    }
    return LINE_READ;
}
