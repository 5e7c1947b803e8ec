/* Bytes from a terminal, turned into keys, mouse reports and answers. Pure: no I/O and no clock.
 * Any bytes are safe, split anywhere; pasted text and unknown sequences give nothing. */
#ifndef TERM_DECODER_H
#define TERM_DECODER_H

#include "ticklab/base/input.h"
#include "ticklab/base/text.h"
#include "ticklab/base/time.h"

typedef enum {
    TOKEN_EVENT,
    TOKEN_STATUS,   /* the answer to ESC [ 5 n */
    TOKEN_POSITION, /* the answer to ESC [ 6 n */
    TOKEN_DARK,     /* these two answer the question for the background colour */
    TOKEN_LIGHT,
    TOKEN_SUSPEND, /* Ctrl-Z */
    TOKEN_REDRAW,  /* Ctrl-L */
} TokenKind;

typedef struct {
    TokenKind kind;
    InputEvent event; /* a key or a mouse report, for TOKEN_EVENT */
} Token;

typedef enum {
    DECODER_GROUND,
    DECODER_UTF8,
    DECODER_ESCAPE,
    DECODER_SEQUENCE,     /* after ESC [ or ESC O */
    DECODER_LEGACY_MOUSE, /* after ESC [ M: three raw bytes */
    DECODER_LAST_BYTE,    /* of a sequence that means nothing to us */
    DECODER_STRING,       /* OSC, DCS and their kin */
} DecoderState;

enum { DECODER_PARAMETERS = 3 };

/* All zeros is the start. */
typedef struct {
    DecoderState state;
    RealTime last_byte_at;

    uint8_t introducer; /* '[' or 'O' */
    uint8_t marker;     /* a private sequence's first byte, such as '<' */
    bool foreign;       /* the sequence has parts that none of ours has */
    int parameters[DECODER_PARAMETERS];
    int count;     /* of the parameters begun, or of the bytes in `text` */
    char text[32]; /* a UTF-8 character, or a string */

    MouseButton held;    /* a legacy release does not name its button */
    bool has_had_status; /* until then, the background's colour may still be on its way */
    bool pasting;
    RealTime pasted_at;
} Decoder;

typedef struct {
    const uint8_t *next, *end;
} ByteRange;

/* Takes bytes that arrived at `now` up to the end of one token. Returns false when all are used. */
bool decoder_next(Decoder *decoder, ByteRange *bytes, RealTime now, Token *token);

/* When to call decoder_expire if no byte comes; END_OF_TIME if there is no need. While an answer is
 * expected, what has been begun may be that answer, so it is kept however long the rest takes. */
RealTime decoder_deadline(const Decoder *decoder, bool answer_expected);
/* Gives up on what has been begun. Returns true, with the key, if that was a lone Escape. */
bool decoder_expire(Decoder *decoder, Token *token);

#endif
