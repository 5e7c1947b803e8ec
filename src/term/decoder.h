/* Decodes the bytes from a terminal into keys, mouse reports and answers to our queries. It does no
 * I/O and reads no clock. Any bytes are safe, however they are split between calls. Pasted text and
 * unknown sequences are ignored. */
#ifndef TERM_DECODER_H
#define TERM_DECODER_H

#include "ticklab/base/input.h"
#include "ticklab/base/text.h"
#include "ticklab/base/time.h"

typedef enum {
    TOKEN_EVENT,
    TOKEN_STATUS,   /* the answer to ESC [ 5 n */
    TOKEN_POSITION, /* the answer to ESC [ 6 n */
    TOKEN_DARK,     /* these two answer the query for the background colour */
    TOKEN_LIGHT,
    TOKEN_KEYBOARD,     /* the answer to ESC [ ? u */
    TOKEN_SYNCHRONIZED, /* the terminal says that it has synchronized output */
    TOKEN_SIGNAL,       /* Ctrl-C or Ctrl-\, which are only keys in the kitty keyboard protocol */
    TOKEN_SUSPEND,      /* Ctrl-Z */
    TOKEN_REDRAW,       /* Ctrl-L */
} TokenKind;

typedef struct {
    TokenKind kind;
    InputEvent event; /* a key or a mouse report, for TOKEN_EVENT */
    int number;       /* the keyboard protocol's flags, or the signal */
} Token;

typedef enum {
    DECODER_GROUND,
    DECODER_UTF8,
    DECODER_ESCAPE,
    DECODER_SEQUENCE,     /* after ESC [ or ESC O */
    DECODER_LEGACY_MOUSE, /* after ESC [ M: three raw bytes */
    DECODER_LAST_BYTE,    /* one byte is left of a sequence that we ignore */
    DECODER_STRING,       /* inside a control string, such as OSC or DCS */
} DecoderState;

enum { DECODER_PARAMETERS = 3, DECODER_SUBPARAMETERS = 2 };

/* All zeros is the start. */
typedef struct {
    DecoderState state;
    RealTime last_byte_at;

    uint8_t introducer; /* '[' or 'O' */
    uint8_t marker;     /* a private sequence's first byte, such as '<' */
    bool is_unknown;    /* the sequence has parts that no sequence we know has */
    int parameters[DECODER_PARAMETERS];
    int subparameters[DECODER_PARAMETERS][DECODER_SUBPARAMETERS]; /* those that follow a ':' */
    int colons;                                                   /* in the last parameter */
    int count;     /* of the parameters begun, or of the bytes in `text` */
    char text[32]; /* a UTF-8 character, or a string */

    MouseButton held;    /* a legacy release does not name its button */
    bool has_had_status; /* until the first status, the background colour may still arrive */
    bool pasting;
    RealTime pasted_at;
} Decoder;

typedef struct {
    const uint8_t *next, *end;
} ByteRange;

/* Consumes bytes, which arrived at `now`, until it has a token. Returns false if they run out. */
bool decoder_next(Decoder *decoder, ByteRange *bytes, RealTime now, Token *token);

/* When to call decoder_expire if no more bytes arrive, or END_OF_TIME if there is no need. While an
 * answer is expected, an unfinished sequence may be that answer, so it never expires. */
RealTime decoder_deadline(const Decoder *decoder, bool answer_expected);
/* Discards an unfinished sequence. Returns true, with the key, if that was a lone Escape. */
bool decoder_expire(Decoder *decoder, Token *token);

#endif
