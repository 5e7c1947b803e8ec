/* Finds, in a running loop, the value that belongs beside each line of its listing. */
#include "ticklab/listing/listing.h"

static LineValue time_value(const char *name, Span time) {
    return (LineValue){name, span_seconds(time) * 1000, VALUE_MILLISECONDS};
}

LineValue line_value(const LoopListing *listing, LineRole role, const Loop *loop, Span step) {
    const Frame *const frame = &loop->frame;
    const bool is_fixed = loop->def.step == STEP_FIXED;
    /* In a pause, a fault may keep time in `debt`. The listing counts that as accumulator. */
    const Span owed = loop->paused ? span_add(frame->owed, loop->debt) : frame->owed;
    const char *const store = is_fixed ? "accumulator" : "left";
    const LineValue steps = {"", (double)frame->steps, VALUE_STEPS};
    switch (role) {
    case LINE_CLOCK:
        return (LineValue){"now", real_seconds(loop_clock_reading(loop)), VALUE_SECONDS};
    case LINE_DELTA:
        return time_value("delta", span_from_ns(frame->delta));
    case LINE_FEED:
        return time_value(store, owed);
    case LINE_WHILE:
        return listing_has(listing, LINE_COUNT_STEP) ? (LineValue){0} : steps;
    case LINE_STEP:
        return time_value("dt", step);
    case LINE_SUBTRACT:
        return time_value(store, is_fixed ? span_sub(owed, span_times(loop->dt, frame->steps))
                                          : frame->unspent);
    case LINE_COUNT_STEP:
        return steps;
    case LINE_DROP:
        return time_value(store, span_add(loop->accumulator, loop->debt));
    case LINE_ALPHA:
        return (LineValue){"alpha", frame->alpha, VALUE_FRACTION};
    default:
        return (LineValue){0};
    }
}
