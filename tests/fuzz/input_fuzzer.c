/* A terminal's bytes give the same tokens however they are split, and only sound ones. */
#include "fuzz.h"
#include "term/decoder.h"
#include "ticklab/base/hash.h"

static uint64_t add_token(uint64_t hash, Token token) {
    hash = hash_double(hash, token.kind);
    if (token.kind != TOKEN_EVENT) {
        return hash;
    }
    const InputEvent event = token.event;
    require(event.kind <= INPUT_WHEEL_DOWN, "bytes give only keys and mouse reports");
    require(event.key <= INPUT_KEY_DELETE, "a key is a character or a named key");
    require(event.col >= 0 && event.row >= 0, "the mouse is on the screen");
    const double parts[] = {event.kind, event.key, event.button, event.col, event.row};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hash = hash_double(hash, parts[i]);
    }
    return hash;
}

/* Pieces of `piece` bytes arrive `gap` apart. Returns a hash of the tokens. */
static uint64_t decode(const uint8_t *data, size_t size, size_t piece, RealTime gap) {
    Decoder decoder = {0};
    uint64_t hash = HASH_START;
    RealTime now = SECOND;
    Token token = {0};
    for (size_t at = 0; at < size; at += piece, now += gap) {
        if (decoder_deadline(&decoder, false) <= now && decoder_expire(&decoder, &token)) {
            hash = add_token(hash, token);
        }
        ByteRange bytes = {data + at, data + (size - at < piece ? size : at + piece)};
        while (decoder_next(&decoder, &bytes, now, &token)) {
            hash = add_token(hash, token);
        }
        require(bytes.next == bytes.end, "all bytes are used");
    }
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    require(decode(data, size, size, 0) == decode(data, size, 1, 0), "splitting changes nothing");
    decode(data, size, 1 + size % 5, (RealTime)(size % 7) * 200 * MILLISECOND);
    return 0;
}
