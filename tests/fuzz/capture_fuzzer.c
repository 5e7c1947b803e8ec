/* A capture that reads gives at least one frame, and each frame takes time. */
#include "fuzz.h"
#include "ticklab/capture/capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Source source = source_of(data, size);
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    Pattern frames = {0};
    static const CaptureOptions ways[] = {{0},
                                          {.swap_chain = "game"},
                                          {0},
                                          {.column = "t", .stamps = true},
                                          {.unit = SECOND, .lengths = true}};
    const bool good =
        capture_parse(&source, &ways[size % COUNT_OF(ways)], &arena, &frames, &diagnostics);
    require_fair_messages(&diagnostics, good);
    require(good == (frames.count > 0), "a capture has frames");
    for (size_t i = 0; i < frames.count; i++) {
        const RealTime length = frames.items[i].length.ns;
        require(length > 0 && length <= LONGEST_DURATION, "frames take time");
    }
    arena_free(&arena);
    return 0;
}
