/* Samples one quantity of a lane, and keeps its extremes in a form that can be rewound. */
#include "ticklab/measure/gauge.h"

#include <stdlib.h>

void gauge_clear(Gauge *gauge) {
    free(gauge->earlier.items);
    *gauge = (Gauge){.probe = gauge->probe};
}

static bool is_rate(Quantity quantity) {
    return quantity == QUANTITY_DRAWN_SPEED || quantity == QUANTITY_DRAWN_SPIN;
}

bool gauge_needs_history(Probe probe) {
    return probe.summary != SUMMARY_NONE || is_rate(probe.quantity);
}

bool gauge_is_due(Probe probe, const Lane *lane, bool after_frame) {
    return probe_is_per_frame(probe) ? after_frame : !after_frame || lane->has_rules[EACH_FRAME];
}

static double drawn_rate(Gauge *gauge, Picture picture, BodyIndex body) {
    const Pose drawn = picture_pose(&picture, &world_bodies(picture.world)[body]);
    const Pose before = gauge->pose;
    const double seconds = gauge->has_pose && gauge->jumps == picture.jumps
                               ? real_seconds(picture.length)
                               : (double)NAN;
    gauge->pose = drawn;
    gauge->has_pose = true;
    gauge->jumps = picture.jumps;
    return gauge->probe.quantity == QUANTITY_DRAWN_SPEED
               ? vec_distance(drawn.pos, before.pos) / seconds
               : remainder(drawn.angle - before.angle, 360) / seconds;
}

static double body_value(Gauge *gauge, const Lane *lane) {
    const BodyIndex body = world_find(lane->state.world, gauge->probe.body);
    if (body == NO_BODY) {
        return (double)NAN;
    }
    gauge->probe.body.hint = body;
    return is_rate(gauge->probe.quantity) ? drawn_rate(gauge, lane_picture(lane), body)
                                          : lane_body_value(lane, body, gauge->probe.quantity);
}

static double present_value(Gauge *gauge, const Lane *lane) {
    const Probe *const probe = &gauge->probe;
    const ReportedValue *const reported = lane_reported_value(lane, probe->name);
    if (reported || probe->quantity == QUANTITY_REPORTED) {
        return reported ? reported->number : (double)NAN;
    }
    return probe->formula                            ? lane_evaluate(lane, probe->formula)
           : quantity_info(probe->quantity)->of_body ? body_value(gauge, lane)
                                                     : lane_value(lane, probe->quantity);
}

/* Widens the extremes to include the value. While old ticks are being replayed, a sample is
 * recorded under the newest final tick, which keeps the records in order. */
static void widen(Gauge *gauge, const Lane *lane, double value) {
    const Extremes old = gauge->has_value ? gauge->latest : (Extremes){-1, HUGE_VAL, -HUGE_VAL};
    if (value >= old.lowest && value <= old.highest) {
        return;
    }
    const int64_t tick = int64_min(lane->journal.end_tick, lane->peer.final_tick);
    if (gauge->has_value && old.tick < tick && lane_oldest_tick(lane) < tick) {
        ARRAY_PUSH(gauge->earlier, old);
        DROP_OUTDATED(gauge->earlier, lane_oldest_tick(lane));
    }
    gauge->latest = (Extremes){tick, min_of(old.lowest, value), max_of(old.highest, value)};
}

static void note_undefined(Gauge *gauge, bool is_undefined, int64_t tick) {
    if (!gauge->is_undefined || gauge->probe.summary == SUMMARY_NONE) {
        gauge->is_undefined = is_undefined;
        gauge->undefined_at = tick;
    }
}

bool gauge_sample(Gauge *gauge, const Lane *lane, bool counts) {
    const Quantity quantity = gauge->probe.quantity;
    const double value = present_value(gauge, lane);
    if (gauge->probe.formula) {
        note_undefined(gauge, counts && isinf(value), lane->state.tick);
    }
    if (!counts || !isfinite(value)) {
        gauge->has_value = gauge->has_value && gauge->probe.summary != SUMMARY_NONE;
        return false;
    }
    if (gauge->probe.summary != SUMMARY_NONE) {
        widen(gauge, lane, value);
    }
    gauge->value = value;
    gauge->hash = quantity == QUANTITY_HASH ? world_hash(lane->state.world) : 0;
    gauge->has_value = true;
    return true;
}

/* NULL if there was no sample by then. */
static const Extremes *extremes_at(const Gauge *gauge, int64_t tick) {
    if (gauge->has_value && gauge->latest.tick <= tick) {
        return &gauge->latest;
    }
    const size_t count = COUNT_BEFORE(gauge->earlier, tick + 1);
    return count > 0 ? &gauge->earlier.items[count - 1] : NULL;
}

bool gauge_is_undefined(const Gauge *gauge, int64_t tick) {
    return gauge->is_undefined && gauge->undefined_at <= tick;
}

bool gauge_read(const Gauge *gauge, int64_t tick, double *value) {
    if (gauge_is_undefined(gauge, tick)) {
        return false;
    }
    const ProbeSummary summary = gauge->probe.summary;
    if (summary == SUMMARY_NONE) {
        *value = gauge->value;
        return gauge->has_value;
    }
    const Extremes *const extremes = extremes_at(gauge, tick);
    if (extremes) {
        const double spread = extremes->highest - extremes->lowest;
        const double end = summary == SUMMARY_MIN ? extremes->lowest : extremes->highest;
        *value = summary == SUMMARY_RANGE ? spread : end;
    }
    return extremes != NULL;
}

void gauge_forget_after(Gauge *gauge, int64_t tick) {
    const Extremes *const kept = extremes_at(gauge, tick);
    gauge->is_undefined = gauge_is_undefined(gauge, tick);
    gauge->has_value = kept != NULL;
    gauge->latest = kept ? *kept : gauge->latest;
    gauge->earlier.count = kept ? COUNT_BEFORE(gauge->earlier, gauge->latest.tick) : 0;
}
