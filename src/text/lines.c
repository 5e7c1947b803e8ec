#include "ticklab/text/lines.h"

#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, UNITS_SAMPLED = 64 };

/* Bytes 0x80 to 0x9f. The others are the Unicode characters of the same number. */
static const uint16_t WINDOWS_1252[] = {
    0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
};

static bool has_unit_at(const Lines *lines, size_t offset) {
    return offset + lines->unit <= lines->source->length;
}

static uint32_t unit_at(const Lines *lines, size_t offset) {
    const unsigned char *const bytes = (const unsigned char *)lines->source->bytes + offset;
    uint32_t unit = 0;
    for (size_t i = 0; i < lines->unit; i++) {
        unit = unit << 8 | bytes[lines->big_endian ? i : lines->unit - 1 - i];
    }
    return unit;
}

/* Without a byte order mark, wide text shows by starting mostly with ASCII characters. */
static bool reads_as_text(const Lines *lines) {
    if (has_unit_at(lines, 0) && unit_at(lines, 0) == BYTE_ORDER_MARK) {
        return true;
    }
    size_t units = 0;
    size_t ascii = 0;
    for (; units < UNITS_SAMPLED && has_unit_at(lines, units * lines->unit); units++) {
        const uint32_t unit = unit_at(lines, units * lines->unit);
        ascii += unit >= '\t' && unit < 0x7f;
    }
    return 2 * ascii > units;
}

Lines lines_start(const Source *source) {
    for (size_t unit = 4; unit > 1; unit /= 2) {
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            Lines wide = {.source = source, .unit = unit, .big_endian = big_endian};
            if (reads_as_text(&wide)) {
                wide.offset = unit_at(&wide, 0) == BYTE_ORDER_MARK ? unit : 0;
                return wide;
            }
        }
    }
    const bool marked = source->length >= 3 && memcmp(source->bytes, "\xef\xbb\xbf", 3) == 0;
    return (Lines){.source = source, .unit = 1, .offset = marked ? 3 : 0};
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

static void decode_bytes(const char *bytes, size_t length, bool is_ascii, Text *line) {
    text_add_bytes(line, bytes, length);
    if (is_ascii || is_utf8(line->bytes)) {
        return;
    }
    text_clear(line);
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        text_add_character(line, byte >= 0x80 && byte < 0xa0 ? WINDOWS_1252[byte - 0x80] : byte);
    }
}

static void decode_wide(const Lines *lines, size_t start, size_t end, Text *line) {
    for (size_t offset = start; offset < end; offset += lines->unit) {
        uint32_t code = unit_at(lines, offset);
        const uint32_t next = offset + lines->unit < end ? unit_at(lines, offset + lines->unit) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            offset += lines->unit;
        }
        const bool valid = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
        text_add_character(line, valid ? code : REPLACEMENT_CHARACTER);
    }
}

typedef struct {
    size_t end;
    bool is_ascii, has_zero;
} Extent;

/* Most lines are all printable ASCII, which this passes over in a tight loop. */
static size_t past_printable(const Source *source, size_t offset) {
    while (offset < source->length && (signed char)source->bytes[offset] >= ' ') {
        offset++;
    }
    return offset;
}

static Extent measure_line(const Lines *lines) {
    size_t end = lines->unit == 1 ? past_printable(lines->source, lines->offset) : lines->offset;
    uint32_t bits = 0;
    bool has_zero = false;
    for (; has_unit_at(lines, end); end += lines->unit) {
        const uint32_t unit = unit_at(lines, end);
        if (unit <= '\r') {
            if (unit == '\n' || unit == '\r') {
                break;
            }
            has_zero |= unit == 0;
        }
        bits |= unit;
    }
    return (Extent){end, bits < 0x80, has_zero};
}

static void pass_ending(Lines *lines, size_t end) {
    lines->offset = end + lines->unit;
    if (has_unit_at(lines, lines->offset) && unit_at(lines, end) == '\r' &&
        unit_at(lines, lines->offset) == '\n') {
        lines->offset += lines->unit;
    }
    lines->number++;
}

LineStatus lines_next(Lines *lines, Text *line) {
    text_clear(line);
    const size_t start = lines->offset;
    if (!has_unit_at(lines, start)) {
        return LINE_NONE;
    }
    const Extent extent = measure_line(lines);
    pass_ending(lines, extent.end);
    if (extent.has_zero) {
        return LINE_BINARY;
    }
    if (extent.end - start > SCENE_MAX_LINE_BYTES * lines->unit) {
        return LINE_TOO_LONG;
    }
    if (lines->unit == 1) {
        decode_bytes(lines->source->bytes + start, extent.end - start, extent.is_ascii, line);
    } else {
        decode_wide(lines, start, extent.end, line);
    }
    return LINE_READ;
}
