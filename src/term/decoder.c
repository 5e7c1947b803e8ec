/* A state machine that reads escape sequences and UTF-8 from a terminal, one byte at a time. */
#include "decoder.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes of one escape sequence arrive closer together than this. Two key presses do not. */
#define ESCAPE_DELAY (50 * MILLISECOND)
#define SEQUENCE_DELAY SECOND
/* A paste whose end was lost must not lock the keyboard. */
#define PASTE_DELAY (2 * SECOND)

#define CONTROL(letter) ((letter) - '@')

enum { ESC = 0x1b, PARAMETER_MAX = 9999999, PASTE_BEGIN = 200, PASTE_END = 201 };

/* A key's second parameter is 1 plus these bits. Its subparameter is the kind of event. */
enum { MODIFIER_SHIFT = 1, MODIFIER_CONTROL = 4, MODIFIER_LOCKS = 64 | 128, EVENT_RELEASE = 3 };

/* In the kitty keyboard protocol, keys that type nothing have numbers in the private use area. */
enum { FIRST_PRIVATE = 0xe000, LAST_PRIVATE = 0xf8ff, KEYPAD_ENTER = 57414, KEYPAD_LEFT = 57417 };

/* A mouse report's first number. */
enum { BUTTON_MASK = 3, NO_BUTTON = 3, MOUSE_MOVED = 32, MOUSE_WHEEL = 64, MOUSE_EXTRA = 128 };

/* The result of reading one byte. After AGAIN, the same byte is read again in the new state. */
typedef enum { TAKEN, TAKEN_WITH_TOKEN, AGAIN, AGAIN_WITH_TOKEN } Outcome;

typedef struct {
    uint8_t final;
    int number; /* before a final '~' */
    uint32_t key, shifted;
} KeySequence;

/* xterm, the VT220, the Linux console and rxvt between them cover the terminals in use. */
static const KeySequence KEY_SEQUENCES[] = {
    {'A', 0, INPUT_KEY_UP, INPUT_KEY_SHIFT_UP},
    {'B', 0, INPUT_KEY_DOWN, INPUT_KEY_SHIFT_DOWN},
    {'C', 0, INPUT_KEY_RIGHT, INPUT_KEY_SHIFT_RIGHT},
    {'D', 0, INPUT_KEY_LEFT, INPUT_KEY_SHIFT_LEFT},
    {'a', 0, INPUT_KEY_SHIFT_UP, 0},
    {'b', 0, INPUT_KEY_SHIFT_DOWN, 0},
    {'c', 0, INPUT_KEY_SHIFT_RIGHT, 0},
    {'d', 0, INPUT_KEY_SHIFT_LEFT, 0},
    {'H', 0, INPUT_KEY_HOME, 0},
    {'F', 0, INPUT_KEY_END, 0},
    {'~', 1, INPUT_KEY_HOME, 0},
    {'~', 3, INPUT_KEY_DELETE, 0},
    {'~', 4, INPUT_KEY_END, 0},
    {'~', 5, INPUT_KEY_PAGE_UP, 0},
    {'~', 6, INPUT_KEY_PAGE_DOWN, 0},
    {'~', 7, INPUT_KEY_HOME, 0},
    {'~', 8, INPUT_KEY_END, 0},
};

static Outcome emit(Token *token, TokenKind kind) {
    *token = (Token){.kind = kind};
    return TAKEN_WITH_TOKEN;
}

static Outcome emit_key(Token *token, uint32_t key) {
    *token = (Token){.kind = TOKEN_EVENT, .event = {.kind = INPUT_KEY, .key = key}};
    return TAKEN_WITH_TOKEN;
}

static Outcome enter(Decoder *decoder, DecoderState state) {
    decoder->state = state;
    decoder->count = 0;
    return TAKEN;
}

static Outcome abandon(Decoder *decoder) {
    decoder->state = DECODER_GROUND;
    return AGAIN;
}

/* The terminal counts columns and rows from 1. */
static Outcome emit_mouse(Decoder *decoder, int code, bool released, Token *token) {
    const int button = code & BUTTON_MASK;
    InputEvent event = {.col = decoder->parameters[1] - 1, .row = decoder->parameters[2] - 1};
    if (code < 0 || code >= MOUSE_EXTRA || event.col < 0 || event.row < 0) {
        return TAKEN;
    }
    if (code & MOUSE_WHEEL) {
        if (released || button > 1) {
            return TAKEN;
        }
        event.kind = button == 0 ? INPUT_WHEEL_UP : INPUT_WHEEL_DOWN;
    } else if (button == NO_BUTTON) {
        if (code & MOUSE_MOVED) {
            return TAKEN;
        }
        event.kind = INPUT_MOUSE_RELEASE;
        event.button = decoder->held;
    } else {
        const InputKind down = code & MOUSE_MOVED ? INPUT_MOUSE_DRAG : INPUT_MOUSE_PRESS;
        event.kind = released ? INPUT_MOUSE_RELEASE : down;
        event.button = decoder->held = (MouseButton)button;
    }
    *token = (Token){.kind = TOKEN_EVENT, .event = event};
    return TAKEN_WITH_TOKEN;
}

static int modifiers_of(int parameter) {
    return parameter > 0 ? (parameter - 1) & ~MODIFIER_LOCKS : 0;
}

static bool is_release(const Decoder *decoder) {
    return decoder->subparameters[1][0] == EVENT_RELEASE;
}

static Outcome emit_release(Token *token, uint32_t key) {
    *token = (Token){TOKEN_EVENT, .event = {INPUT_KEY_RELEASE, .key = key}};
    return TAKEN_WITH_TOKEN;
}

static Outcome finish_key(const Decoder *decoder, uint8_t final, Token *token) {
    const int number = final == '~' ? decoder->parameters[0] : 0;
    const int modifiers =
        modifiers_of(decoder->parameters[decoder->count == 1 && final != '~' ? 0 : 1]);
    /* rxvt's keys that end in a small letter have no parameters. With parameters, the same letters
     * mean other things, such as a report of the terminal's attributes. */
    const bool is_unknown =
        decoder->count > 2 || (final >= 'a' && final != '~' && decoder->count > 0);
    for (size_t i = 0; i < COUNT_OF(KEY_SEQUENCES) && !is_unknown; i++) {
        const KeySequence *const known = &KEY_SEQUENCES[i];
        if (known->final == final && known->number == number) {
            const bool shifted = modifiers == MODIFIER_SHIFT && known->shifted != 0;
            return is_release(decoder) ? emit_release(token, known->key)
                                       : emit_key(token, shifted ? known->shifted : known->key);
        }
    }
    return TAKEN;
}

/* What a control character means, if it is not the start of a sequence. */
static Outcome finish_control(int code, Token *token) {
    switch (code) {
    case '\r':
    case '\n':
        return emit_key(token, INPUT_KEY_ENTER);
    case '\b':
    case INPUT_KEY_BACKSPACE:
        return emit_key(token, INPUT_KEY_BACKSPACE);
    case '\t':
    case CONTROL('U'):
    case ESC:
        return emit_key(token, (uint32_t)code);
    case CONTROL('Z'):
        return emit(token, TOKEN_SUSPEND);
    case CONTROL('L'):
        return emit(token, TOKEN_REDRAW);
    default:
        return TAKEN;
    }
}

/* The key that has this number in the kitty keyboard protocol, or 0 if we have no use for it. */
static uint32_t key_numbered(int number) {
    static const uint32_t keypad[] = {INPUT_KEY_LEFT,  INPUT_KEY_RIGHT,   INPUT_KEY_UP,
                                      INPUT_KEY_DOWN,  INPUT_KEY_PAGE_UP, INPUT_KEY_PAGE_DOWN,
                                      INPUT_KEY_HOME,  INPUT_KEY_END,     0,
                                      INPUT_KEY_DELETE};
    const uint32_t code = (uint32_t)number;
    if (code - KEYPAD_LEFT < COUNT_OF(keypad)) {
        return keypad[code - KEYPAD_LEFT];
    }
    const bool is_private = code >= FIRST_PRIVATE && code <= LAST_PRIVATE;
    const bool is_surrogate = code >= 0xd800 && code < FIRST_PRIVATE;
    return code == KEYPAD_ENTER ? INPUT_KEY_ENTER
           : is_private || is_surrogate || code >= INPUT_KEY_LEFT || character_is_control(code)
               ? 0
               : code;
}

/* CSI key:shifted:latin ; modifiers:event ; text u, where `latin` is the key in a US layout. */
static Outcome finish_kitty_key(const Decoder *decoder, Token *token) {
    const int code = decoder->parameters[0];
    const int shifted = decoder->subparameters[0][0];
    const int latin =
        code >= 0x80 && decoder->subparameters[0][1] ? decoder->subparameters[0][1] : code;
    const int modifiers = modifiers_of(decoder->parameters[1]);
    const int text = decoder->parameters[2];
    if (is_release(decoder)) {
        return key_numbered(code) ? emit_release(token, key_numbered(code)) : TAKEN;
    }
    if (modifiers == MODIFIER_CONTROL && (latin == 'c' || latin == '\\')) {
        *token = (Token){TOKEN_SIGNAL, .number = latin == 'c' ? SIGINT : SIGQUIT};
        return TAKEN_WITH_TOKEN;
    }
    if (modifiers == MODIFIER_CONTROL && latin >= '[' && latin <= 'z') {
        return finish_control(latin % ' ', token);
    }
    if (text == 0 && (code < ' ' || code == INPUT_KEY_BACKSPACE)) {
        return finish_control(code, token);
    }
    const uint32_t key = key_numbered(text != 0                     ? text
                                      : modifiers == MODIFIER_SHIFT ? shifted
                                      : modifiers == 0              ? code
                                                                    : 0);
    return key != 0 ? emit_key(token, key) : TAKEN;
}

/* A terminal answers a query for a mode with the mode's number and its state. */
enum { SYNCHRONIZED_MODE = 2026, MODE_SET = 1, MODE_RESET = 2 };

static Outcome finish_private_sequence(Decoder *decoder, uint8_t final, Token *token) {
    const int first = decoder->parameters[0];
    if (decoder->marker == '<' && decoder->count == 3 && (final == 'M' || final == 'm')) {
        return emit_mouse(decoder, first, final == 'm', token);
    }
    if (decoder->marker == '?' && final == 'u') {
        *token = (Token){TOKEN_KEYBOARD, .number = first};
        return TAKEN_WITH_TOKEN;
    }
    if (decoder->marker == '?' && final == 'y' && first == SYNCHRONIZED_MODE) {
        const int state = decoder->parameters[1];
        return state == MODE_SET || state == MODE_RESET ? emit(token, TOKEN_SYNCHRONIZED) : TAKEN;
    }
    return TAKEN;
}

static Outcome finish_sequence(Decoder *decoder, uint8_t final, Token *token) {
    const int first = decoder->parameters[0];
    decoder->state = DECODER_GROUND;
    if (decoder->marker != 0) {
        return finish_private_sequence(decoder, final, token);
    }
    if (decoder->introducer == 'O') {
        return final == 'M' ? emit_key(token, INPUT_KEY_ENTER) : finish_key(decoder, final, token);
    }
    if (decoder->count == 0 && (final == 'M' || final == '[')) {
        return enter(decoder, final == 'M' ? DECODER_LEGACY_MOUSE : DECODER_LAST_BYTE);
    }
    if (final == 'O' && decoder->count == 0) {
        *token = (Token){TOKEN_EVENT, .event.kind = INPUT_ALL_RELEASED}; /* The focus has left. */
        return TAKEN_WITH_TOKEN;
    }
    if (final == 'u') {
        return finish_kitty_key(decoder, token);
    }
    if (final == 'n' && decoder->count == 1) {
        return emit(token, TOKEN_STATUS);
    }
    if (final == 'R' && decoder->count == 2) {
        return emit(token, TOKEN_POSITION);
    }
    if (final == '~' && (first == PASTE_BEGIN || first == PASTE_END)) {
        decoder->pasting = first == PASTE_BEGIN;
        decoder->pasted_at = decoder->last_byte_at;
        return TAKEN;
    }
    return finish_key(decoder, final, token);
}

static void add_to_parameters(Decoder *decoder, uint8_t byte) {
    if (decoder->count == 0) {
        decoder->count = 1;
    }
    const int last = decoder->count - 1;
    if (byte == ':') {
        decoder->is_unknown |= decoder->colons == DECODER_SUBPARAMETERS;
        decoder->colons += decoder->colons < DECODER_SUBPARAMETERS;
    } else if (byte != ';') {
        int *const parameter = decoder->colons > 0
                                   ? &decoder->subparameters[last][decoder->colons - 1]
                                   : &decoder->parameters[last];
        *parameter =
            *parameter <= PARAMETER_MAX / 10 ? *parameter * 10 + byte - '0' : PARAMETER_MAX;
    } else if (decoder->count < DECODER_PARAMETERS) {
        decoder->count++;
        decoder->colons = 0;
    } else {
        decoder->is_unknown = true;
    }
}

static Outcome read_sequence(Decoder *decoder, uint8_t byte, Token *token) {
    if (byte < ' ' || byte > '~') {
        return abandon(decoder);
    }
    /* Against the standard, rxvt ends some shifted keys with '$'. */
    if (byte >= '@' || (byte == '$' && decoder->marker == 0 && decoder->count == 1)) {
        return decoder->is_unknown ? enter(decoder, DECODER_GROUND)
                                   : finish_sequence(decoder, byte, token);
    }
    if (byte >= '0' && byte <= ';') {
        add_to_parameters(decoder, byte);
    } else if (byte >= '<' && decoder->count == 0 && decoder->marker == 0) {
        decoder->marker = byte;
    } else if (byte != '$' || decoder->marker != '?') { /* A mode's report ends in "$y". */
        decoder->is_unknown = true;
    }
    return TAKEN;
}

static Outcome read_legacy_mouse(Decoder *decoder, uint8_t byte, Token *token) {
    if (byte == ESC) {
        return abandon(decoder);
    }
    decoder->parameters[decoder->count++] = byte - ' ';
    if (decoder->count < DECODER_PARAMETERS) {
        return TAKEN;
    }
    decoder->state = DECODER_GROUND;
    return emit_mouse(decoder, decoder->parameters[0], false, token);
}

static Outcome read_utf8(Decoder *decoder, uint8_t byte, Token *token) {
    if (decoder->count > 0 && (byte & 0xc0) != 0x80) {
        return abandon(decoder);
    }
    decoder->text[decoder->count++] = (char)byte;
    decoder->text[decoder->count] = '\0';
    const uint8_t lead = (uint8_t)decoder->text[0];
    if (decoder->count < 2 + (lead >= 0xe0) + (lead >= 0xf0)) {
        return TAKEN;
    }
    decoder->state = DECODER_GROUND;
    const char *text = decoder->text;
    const uint32_t code = utf8_next(&text);
    const bool usable = code != REPLACEMENT_CHARACTER && !character_is_control(code);
    return usable ? emit_key(token, code) : TAKEN;
}

/* Reads the byte after an ESC. `late` means that it came after ESCAPE_DELAY. */
static Outcome read_escape(Decoder *decoder, uint8_t byte, bool late, Token *token) {
    if (byte == '[' || (byte == 'O' && !late)) {
        decoder->introducer = byte;
        decoder->marker = 0;
        decoder->is_unknown = false;
        decoder->colons = 0;
        memset(decoder->parameters, 0, sizeof decoder->parameters);
        memset(decoder->subparameters, 0, sizeof decoder->subparameters);
        return enter(decoder, DECODER_SEQUENCE);
    }
    late = late && (byte != ']' || decoder->has_had_status);
    if (!late && byte != '\0' && strchr("]PX^_()", byte)) {
        /* This starts a control string, or the name of a character set. */
        return enter(decoder, strchr("()", byte) ? DECODER_LAST_BYTE : DECODER_STRING);
    }
    if (!late && byte == '\\') {
        return enter(decoder, DECODER_GROUND); /* The end of a string. */
    }
    /* This is either Alt with a key, which we do not use, or Escape and another key that a slow
     * link delivered together. Report both keys, so that neither is lost. */
    decoder->state = DECODER_GROUND;
    emit_key(token, INPUT_KEY_ESCAPE);
    return AGAIN_WITH_TOKEN;
}

/* Parses an answer such as 11;rgb:ffff/ffff/dddd. The first hex digit of each colour is enough to
 * tell dark from light. */
static bool read_background(const char *text, Token *token) {
    char red[2];
    char green[2];
    char blue[2];
    if (sscanf(text, "11;%*[rgba]:%1[0-9a-fA-F]%*[^/]/%1[0-9a-fA-F]%*[^/]/%1[0-9a-fA-F]", red,
               green, blue) != 3) {
        return false;
    }
    const long luma =
        2 * strtol(red, NULL, 16) + 7 * strtol(green, NULL, 16) + strtol(blue, NULL, 16);
    emit(token, luma >= 10 * 0x8 ? TOKEN_LIGHT : TOKEN_DARK);
    return true;
}

/* A control string usually ends with ESC \, which is then read as a sequence of its own. */
static Outcome read_string(Decoder *decoder, uint8_t byte, Token *token) {
    if (byte != ESC && byte != '\a') {
        decoder->text[decoder->count] = (char)byte;
        decoder->count += decoder->count + 1 < (int)sizeof decoder->text;
        return TAKEN;
    }
    decoder->text[decoder->count] = '\0';
    decoder->state = DECODER_GROUND;
    return read_background(decoder->text, token) ? AGAIN_WITH_TOKEN : AGAIN;
}

static Outcome read_ground(Decoder *decoder, uint8_t byte, Token *token) {
    if (byte < ' ') {
        return byte == ESC ? enter(decoder, DECODER_ESCAPE) : finish_control(byte, token);
    }
    if (byte >= 0xc0) {
        enter(decoder, DECODER_UTF8);
        return AGAIN;
    }
    return byte < 0x80 ? emit_key(token, byte) : TAKEN;
}

static Outcome read_byte(Decoder *decoder, uint8_t byte, bool late, Token *token) {
    switch (decoder->state) {
    case DECODER_GROUND:
        return read_ground(decoder, byte, token);
    case DECODER_UTF8:
        return read_utf8(decoder, byte, token);
    case DECODER_ESCAPE:
        return read_escape(decoder, byte, late, token);
    case DECODER_SEQUENCE:
        return read_sequence(decoder, byte, token);
    case DECODER_LEGACY_MOUSE:
        return read_legacy_mouse(decoder, byte, token);
    case DECODER_STRING:
        return read_string(decoder, byte, token);
    case DECODER_LAST_BYTE:
        break;
    }
    return byte == ESC ? abandon(decoder) : enter(decoder, DECODER_GROUND);
}

static bool is_pasted(Decoder *decoder, const Token *token, RealTime now) {
    const bool lets_go = token->kind == TOKEN_EVENT && (token->event.kind == INPUT_KEY_RELEASE ||
                                                        token->event.kind == INPUT_ALL_RELEASED);
    if (token->kind == TOKEN_STATUS || token->kind == TOKEN_POSITION || lets_go ||
        !decoder->pasting) {
        return false;
    }
    decoder->pasting = now - decoder->pasted_at < PASTE_DELAY;
    decoder->pasted_at = now;
    return decoder->pasting;
}

bool decoder_next(Decoder *decoder, ByteRange *bytes, RealTime now, Token *token) {
    while (bytes->next < bytes->end) {
        const bool late = now - decoder->last_byte_at >= ESCAPE_DELAY;
        decoder->last_byte_at = now;
        const Outcome outcome = read_byte(decoder, *bytes->next, late, token);
        if (outcome == TAKEN || outcome == TAKEN_WITH_TOKEN) {
            bytes->next++;
        }
        if ((outcome == TAKEN_WITH_TOKEN || outcome == AGAIN_WITH_TOKEN) &&
            !is_pasted(decoder, token, now)) {
            decoder->has_had_status |= token->kind == TOKEN_STATUS;
            return true;
        }
    }
    return false;
}

RealTime decoder_deadline(const Decoder *decoder, bool answer_expected) {
    const bool may_be_answer =
        decoder->state == DECODER_ESCAPE || decoder->state == DECODER_SEQUENCE;
    if (decoder->state == DECODER_GROUND || (answer_expected && may_be_answer)) {
        return END_OF_TIME;
    }
    const bool may_be_key = decoder->state == DECODER_ESCAPE && !decoder->pasting;
    return decoder->last_byte_at + (may_be_key ? ESCAPE_DELAY : SEQUENCE_DELAY);
}

bool decoder_expire(Decoder *decoder, Token *token) {
    const bool lone_escape = decoder->state == DECODER_ESCAPE && !decoder->pasting;
    decoder->state = DECODER_GROUND;
    emit_key(token, INPUT_KEY_ESCAPE);
    return lone_escape;
}
