/* Replaces characters by the ASCII ones that they look like, and compares words in any case. */
#include "ticklab/text/spelling.h"

#include "ticklab/base/memory.h"

static const struct {
    uint32_t first, last, plain;
} LOOKALIKES[] = {
    {0x85, 0x85, ' '},       {0xa0, 0xa0, ' '},           {0xab, 0xab, '"'},
    {0xad, 0xad, INVISIBLE}, {0xbb, 0xbb, '"'},           {0x200b, 0x200f, INVISIBLE},
    {0x2000, 0x200a, ' '},   {0x2010, 0x2015, '-'},       {0x2018, 0x201b, '\''},
    {0x201c, 0x201f, '"'},   {0x2028, 0x2029, ' '},       {0x202a, 0x202e, INVISIBLE},
    {0x202f, 0x202f, ' '},   {0x2033, 0x2033, '"'},       {0x2044, 0x2044, '/'},
    {0x205f, 0x205f, ' '},   {0x2060, 0x2069, INVISIBLE}, {0x2212, 0x2212, '-'},
    {0x3000, 0x3000, ' '},   {0xfe63, 0xfe63, '-'},
};

enum { FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e, DOS_END_OF_FILE = 0x1a };

uint32_t spelling_plain(uint32_t code) {
    if (code < 0x80) {
        return (code >= '\t' && code <= '\r') || code == DOS_END_OF_FILE ? ' ' : code;
    }
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST) {
        return code - FULL_WIDTH_FIRST + '!';
    }
    for (size_t i = 0; i < COUNT_OF(LOOKALIKES); i++) {
        if (code >= LOOKALIKES[i].first && code <= LOOKALIKES[i].last) {
            return LOOKALIKES[i].plain;
        }
    }
    return code;
}

void spelling_add_plain(Text *out, const char *text) {
    const size_t start = out->length;
    size_t ordinary = 0;
    while (first_byte(text + ordinary) > ' ' && first_byte(text + ordinary) < 0x80) {
        ordinary++;
    }
    text_add_bytes(out, text, ordinary);
    for (text += ordinary; *text;) {
        const uint32_t code = spelling_plain(utf8_next(&text));
        if (code != INVISIBLE && (code != ' ' || out->length > start)) {
            text_add_character(out, code);
        }
    }
    while (out->length > start && out->bytes[out->length - 1] == ' ') {
        out->bytes[--out->length] = '\0';
    }
}

/* Adding `shift` to a capital gives its small letter. Where `stride` is 2, the two alternate. */
static const struct {
    uint32_t first, last, stride, shift;
} CAPITALS[] = {
    {'A', 'Z', 1, 32},      {0xc0, 0xd6, 1, 32},   {0xd8, 0xde, 1, 32},   {0x100, 0x12e, 2, 1},
    {0x132, 0x136, 2, 1},   {0x139, 0x147, 2, 1},  {0x14a, 0x176, 2, 1},  {0x179, 0x17d, 2, 1},
    {0x386, 0x386, 1, 38},  {0x388, 0x38a, 1, 37}, {0x38c, 0x38c, 1, 64}, {0x38e, 0x38f, 1, 63},
    {0x391, 0x3ab, 1, 32},  {0x3c2, 0x3c2, 1, 1},  {0x400, 0x40f, 1, 80}, {0x410, 0x42f, 1, 32},
    {0x1ea0, 0x1ef8, 2, 1},
};

uint32_t spelling_lower(uint32_t code) {
    for (size_t i = 0; i < COUNT_OF(CAPITALS) && code >= CAPITALS[i].first; i++) {
        if (code <= CAPITALS[i].last && (code - CAPITALS[i].first) % CAPITALS[i].stride == 0) {
            return code + CAPITALS[i].shift;
        }
    }
    return code;
}

uint32_t spelling_compose(uint32_t letter, uint32_t accent) {
    /* From U+00E0 on: each letter without its accent, and the code of that accent minus 0x300. */
    static const char bases[] = "aaaaaa ceeeeiiii nooooo  uuuuy y";
    static const uint8_t accents[] = {0, 1, 2, 3, 8, 10, 0, 39, 0, 1, 2, 8, 0, 1, 2, 8,
                                      0, 3, 0, 1, 2, 3,  8, 0,  0, 0, 1, 2, 8, 1, 0, 8};
    for (uint32_t i = 0; i < COUNT_OF(accents) && is_letter(letter); i++) {
        if ((uint32_t)bases[i] == letter && 0x300U + accents[i] == accent) {
            return 0xe0 + i;
        }
    }
    return 0;
}

bool spelling_is(const char *typed, const char *word) {
    for (; ascii_lower(*typed) == *word || (*typed == '_' && *word == '-'); typed++, word++) {
        if (*word == '\0') {
            return true;
        }
    }
    return false;
}
