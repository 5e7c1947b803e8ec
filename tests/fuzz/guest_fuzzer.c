/* A program's output means the same however the pipe cuts it up, and its lines stay text. */
#include <math.h>
#include <string.h>

#include "fuzz.h"
#include "guest/protocol.h"

static void require_printable(const char *text) {
    while (*text) {
        require(!character_is_control(utf8_next(&text)), "a line holds no control character");
    }
}

static void transcribe(Text *out, const uint8_t *data, size_t size, size_t chunk) {
    ReplyReader reader = {0};
    const char *rest = (const char *)data;
    for (const char *const end = rest + size; rest < end;) {
        const Reply reply =
            reply_read(&reader, &rest, (size_t)(end - rest) < chunk ? end : rest + chunk);
        const bool has_number = reply.kind == REPLY_UPDATE || reply.kind == REPLY_RENDER;
        require(!has_number || isfinite(reply.value), "a number is finite");
        require(reply.kind != REPLY_VALUE || (*reply.name && !isinf(reply.value)),
                "a value has a name, and is finite or none");
        require_printable(reply.name);
        require_printable(reply.text);
        require(strlen(reply.text) <= GUEST_LINE_BYTES, "a line is cut to its limit");
        if (reply.kind != REPLY_NONE) {
            text_format(out, "%d %a %s %s\n", (int)reply.kind, reply.value, reply.name, reply.text);
        }
    }
    reply_reader_free(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text whole = {0};
    Text cut = {0};
    transcribe(&whole, data, size, size);
    transcribe(&cut, data, size, 1 + size % 7);
    require(strcmp(text_string(&whole), text_string(&cut)) == 0, "the cuts make no difference");
    text_free(&whole);
    text_free(&cut);
    return 0;
}
