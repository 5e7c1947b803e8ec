#include "ticklab/base/memory.h"
#include "ticklab/base/text.h"

typedef struct {
    uint32_t first, last;
} CodeRange;

static const CodeRange CONTROLS[] = {
    {0x00, 0x1f},     {0x7f, 0x9f},     {0x61c, 0x61c},
    {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},
};

/* The common blocks only. wcwidth knows more, but its answer depends on the locale, and a headless
 * screen must not. */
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
