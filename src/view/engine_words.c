/* An engine's loop as its own users know it. */
#include <inttypes.h>

#include "parts.h"
#include "ticklab/loop/engine.h"

static void add_if_room(Text *out, size_t end, const char *format, ...) PRINTF_LIKE(3);

static void add_if_room(Text *out, size_t end, const char *format, ...) {
    const size_t before = out->length;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, format, arguments);
    va_end(arguments);
    if (out->length > end) {
        out->bytes[out->length = before] = '\0';
    }
}

void describe_engine(Text *out, const LoopDef *def, int cols) {
    const EngineWords *const words = &engine_info(def->engine)->words;
    const size_t start = out->length;
    const size_t end = start + (size_t)int_max(0, cols - 1);
    add_if_room(out, end, " %s", words->tick);
    if (out->length == start) {
        return;
    }
    if (def->step != STEP_VARIABLE) {
        add_if_room(out, end, " %.5g Hz", ratio_value(def->hz));
    }
    if (words->cap && def->max_steps > 0) {
        add_if_room(out, end, ", %s %" PRId64, words->cap, def->max_steps);
    }
    if (words->clamp && span_is_positive(def->max_delta)) {
        add_if_room(out, end, ", %s %.3g s", words->clamp, span_seconds(def->max_delta));
    }
    if (words->interp && def->interp == INTERP_ON) {
        add_if_room(out, end, ", %s", words->interp);
    }
    text_add(out, " ");
}
