#include "deltas.h"

#include "godot.h"

#define SNAP_DISTANCE (200 * MICROSECOND)
#define PHASER_TARGET span_period((Ratio){60, 1})
#define PHASER_LONGEST span_from_ns(200 * MILLISECOND)
enum { PHASER_COOLDOWN_FRAMES = 120 };

static Span snapped(Span delta, Span period) {
    const Span near = span_from_ns(SNAP_DISTANCE);
    const Span whole =
        span_times(period, span_count(span_add(delta, span_scale(period, (Ratio){1, 2})), period));
    const bool is_near =
        span_compare(span_max(span_sub(delta, whole), span_sub(whole, delta)), near) <= 0;
    return is_near && span_is_positive(whole) ? whole : delta;
}

/* A frame of just that length may have been rounded up to a nanosecond, and is not too long. */
static Span at_most(Span delta, Span longest) {
    return delta.ns > span_ceil(longest) ? longest : delta;
}

/* Phaser trusts neither its first frames nor a long one. */
static Span as_phaser_takes_it(DeltaHistory *history, Span delta) {
    while (history->count < DELTAS_KEPT) {
        history->recent[history->count++] = PHASER_TARGET;
    }
    if (history->count - DELTAS_KEPT < PHASER_COOLDOWN_FRAMES) {
        return at_most(delta, PHASER_TARGET);
    }
    return span_compare(delta, PHASER_LONGEST) > 0 ? history->recent[history->count % DELTAS_KEPT]
                                                   : delta;
}

static Span clamped(Loop *loop, Span delta) {
    const LoopDef *const def = &loop->def;
    if (def->engine == ENGINE_PHASER) {
        delta = as_phaser_takes_it(&loop->history, delta);
    }
    if (!span_is_positive(def->max_delta)) {
        return delta;
    }
    if (def->engine != ENGINE_MONOGAME) {
        return at_most(delta, def->max_delta);
    }
    /* Its limit is on the accumulator, and may not be less than a step. */
    const Span room = span_sub(span_max(def->max_delta, loop->dt), loop->accumulator);
    return at_most(delta, span_max(room, (Span){0}));
}

static Span mean_of(const DeltaHistory *history) {
    const int64_t count = int64_min(history->count, DELTAS_KEPT);
    Span sum = {0};
    for (int64_t i = 0; i < count; i++) {
        sum = span_add(sum, history->recent[i]);
    }
    return span_scale(sum, (Ratio){1, count});
}

Span deltas_filter(Loop *loop, Span *excess) {
    const LoopDef *const def = &loop->def;
    DeltaHistory *const history = &loop->history;
    const Span read = span_from_ns(loop->frame.delta);
    const Span whole = def->deltas == DELTAS_SNAP ? snapped(read, display_period(def)) : read;
    const Span kept = clamped(loop, whole);
    *excess = span_sub(whole, kept);
    if (loop->paused) {
        return kept; /* Remembered, a pause's time would be fed after it. */
    }
    history->recent[history->count++ % DELTAS_KEPT] = kept;
    const Span delta = def->deltas == DELTAS_MEAN ? mean_of(history) : kept;
    const bool is_bent = def->engine == ENGINE_GODOT && def->step == STEP_FIXED;
    return is_bent ? godot_bend(loop, delta) : delta;
}
