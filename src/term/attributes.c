/* Tracks the attributes that curses has asked for and those that the terminal has been sent, and
 * sends the difference just before it matters. */
#include "attributes.h"

#include <stdlib.h>
#include <string.h>

enum {
    SGR_RESET = 0,
    SGR_BOLD = 1,
    SGR_REVERSE = 7,
    SGR_PRIMARY_FONT = 10,
    SGR_NOT_REVERSE = 27,
    SGR_FOREGROUND = 30, /* 30 to 39 all set the foreground */
    SGR_BACKGROUND = 40, /* and 40 to 49 the background */
    SGR_DEFAULT = 9,     /* added to those two: the default colour */
};

/* Returns the end of the parameter at `at`. An extended colour counts as one parameter. */
static const char *parameter_end(const char *at) {
    const bool is_extended = strncmp(at, "38;", 3) == 0 || strncmp(at, "48;", 3) == 0;
    const int more = !is_extended ? 0 : at[3] == '5' ? 2 : 4; /* "5;NUMBER" or "2;R;G;B" */
    const char *end = at + strcspn(at, ";m");
    for (int i = 0; i < more && *end == ';'; i++) {
        end += 1 + strcspn(end + 1, ";m");
    }
    return end;
}

/* Applies the parameters of an SGR sequence. Returns false if one of them is not known here. */
static bool apply(Attributes *attributes, const char *at) {
    bool is_known = true;
    for (bool has_more = true; has_more;) {
        const long number = strtol(at, NULL, 10);
        const char *const end = parameter_end(at);
        ColorParameters color = {""};
        if (number % 10 != SGR_DEFAULT && (size_t)(end - at) < sizeof color.text) {
            memcpy(color.text, at, (size_t)(end - at));
        }
        if (number == SGR_RESET) {
            *attributes = (Attributes){0};
        } else if (number == SGR_BOLD) {
            attributes->bold = true;
        } else if (number == SGR_REVERSE || number == SGR_NOT_REVERSE) {
            attributes->reverse = number == SGR_REVERSE;
        } else if (number / 10 == SGR_FOREGROUND / 10) {
            attributes->foreground = color;
        } else if (number / 10 == SGR_BACKGROUND / 10) {
            attributes->background = color;
        } else if (number != SGR_PRIMARY_FONT) {
            is_known = false;
        }
        has_more = *end == ';';
        at = end + 1;
    }
    return is_known;
}

static void add_color(Text *out, const ColorParameters *sent, const ColorParameters *wanted,
                      const char *back_to_default) {
    if (strcmp(sent->text, wanted->text) != 0) {
        text_add(out, wanted->text[0] ? wanted->text : back_to_default);
        text_add(out, ";");
    }
}

static bool are_equal(const Attributes *a, const Attributes *b) {
    return a->bold == b->bold && a->reverse == b->reverse &&
           strcmp(a->foreground.text, b->foreground.text) == 0 &&
           strcmp(a->background.text, b->background.text) == 0;
}

/* A VT100 can turn bold and reverse off only by a reset. */
static void send(Text *out, Attributes *sent, const Attributes *wanted) {
    if (are_equal(sent, wanted)) {
        return;
    }
    text_add(out, "\033[");
    if ((sent->bold && !wanted->bold) || (sent->reverse && !wanted->reverse) ||
        are_equal(wanted, &(Attributes){0})) {
        text_add(out, "0;");
        *sent = (Attributes){0};
    }
    text_add(out, wanted->bold && !sent->bold ? "1;" : "");
    text_add(out, wanted->reverse && !sent->reverse ? "7;" : "");
    add_color(out, &sent->foreground, &wanted->foreground, "39");
    if (strchr(wanted->background.text, ':') && out->bytes[out->length - 1] == ';' &&
        strcmp(sent->background.text, wanted->background.text) != 0) {
        /* xterm ignores a sequence that has two colours in the form 38:2::R:G:B. */
        out->bytes[out->length - 1] = 'm';
        text_add(out, "\033[");
    }
    add_color(out, &sent->background, &wanted->background, "49");
    out->bytes[out->length - 1] = 'm';
    *sent = *wanted;
}

/* Sends only what shows in blank cells, before a space or anything that erases or scrolls. That is
 * the background or, in reverse video, every attribute. */
static void send_background(Text *out, Attributes *sent, const Attributes *wanted) {
    const Attributes enough = {sent->foreground, wanted->background, sent->bold, false};
    send(out, sent, wanted->reverse || sent->reverse ? wanted : &enough);
}

/* Returns the length of the escape sequence, control character or run of text at `at`. */
static size_t piece_length(const char *at) {
    size_t length = 1;
    if (at[0] == '\033') {
        const bool is_csi = at[1] == '[';
        for (length += is_csi; at[length] >= ' ' && at[length] < (is_csi ? '@' : '0');) {
            length++;
        }
        return length + (at[length] != '\0');
    }
    while ((unsigned char)at[0] > ' ' && (unsigned char)at[length] >= ' ') {
        length++;
    }
    return length;
}

/* Curses selects the ordinary character set with each reset, but we never leave that set. */
static bool selects_character_set(const char *at) {
    return *at == '\017' || strncmp(at, "\033(B", 3) == 0;
}

void attribute_filter_run(AttributeFilter *filter, const Text *frame, Text *out) {
    const char *const start = text_string(frame);
    size_t length = 0;
    for (const char *at = start; at < start + frame->length; at += length) {
        length = piece_length(at);
        const bool is_csi = at[0] == '\033' && at[1] == '[';
        if (selects_character_set(at)) {
            continue;
        }
        if (is_csi && at[length - 1] == 'm') {
            const Attributes before = filter->wanted;
            if (apply(&filter->wanted, at + 2)) {
                continue;
            }
            /* A sequence with an unknown parameter is passed on as it is. */
            send(out, &filter->sent, &before);
            filter->sent = filter->wanted;
        } else if ((unsigned char)*at > ' ') {
            send(out, &filter->sent, &filter->wanted);
        } else if (!(is_csi && strchr("ABCDGHd", at[length - 1])) && *at != '\r' && *at != '\b') {
            /* It does more than move the cursor. */
            send_background(out, &filter->sent, &filter->wanted);
        }
        text_add_bytes(out, at, length);
    }
    send(out, &filter->sent, &filter->wanted);
}
