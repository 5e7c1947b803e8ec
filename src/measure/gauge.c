#include "ticklab/measure/gauge.h"

#include <stdlib.h>

void gauge_clear(Gauge *gauge) {
    free(gauge->earlier.items);
    *gauge = (Gauge){.probe = gauge->probe};
}

bool gauge_needs_history(Probe probe) {
    return probe.summary != SUMMARY_NONE || probe.quantity == QUANTITY_DRAWN_SPEED ||
           probe.quantity == QUANTITY_DRAWN_SPIN;
}

static double simulated_value(const Body *body, Quantity quantity) {
    const double values[] = {
        [QUANTITY_X] = body->pose.pos.x,
        [QUANTITY_Y] = body->pose.pos.y,
        [QUANTITY_VX] = body->vel.x,
        [QUANTITY_VY] = body->vel.y,
        [QUANTITY_ANGLE] = body->pose.angle,
        [QUANTITY_SPIN] = body->spin,
        [QUANTITY_SPEED] = vec_length(body->vel),
        [QUANTITY_ASLEEP] = body->asleep,
    };
    return values[quantity];
}

static double drawn_value(Gauge *gauge, Picture picture, const Body *body) {
    const Pose drawn = picture_pose(&picture, body);
    const Pose before = gauge->pose;
    const double seconds = gauge->has_pose ? real_seconds(picture.length) : (double)NAN;
    gauge->pose = drawn;
    gauge->has_pose = true;
    const double values[] = {
        [QUANTITY_DRAWN_X] = drawn.pos.x,
        [QUANTITY_DRAWN_Y] = drawn.pos.y,
        [QUANTITY_DRAWN_ANGLE] = drawn.angle,
        [QUANTITY_DRAWN_SPEED] = vec_distance(drawn.pos, before.pos) / seconds,
        [QUANTITY_DRAWN_SPIN] = remainder(drawn.angle - before.angle, 360) / seconds,
        [QUANTITY_SCREEN_X] = drawn.pos.x - picture.camera.x,
        [QUANTITY_SCREEN_Y] = drawn.pos.y - picture.camera.y,
    };
    return values[gauge->probe.quantity];
}

static double body_value(Gauge *gauge, const Lane *lane) {
    const World *const world = lane->state.world;
    const BodyIndex index = world_find(world, gauge->probe.body);
    if (index == NO_BODY) {
        return (double)NAN;
    }
    gauge->probe.body.hint = index;
    const Body *const body = &world_bodies(world)[index];
    return quantity_info(gauge->probe.quantity)->per_frame
               ? drawn_value(gauge, lane_picture(lane), body)
               : simulated_value(body, gauge->probe.quantity);
}

static double kinetic_energy(const World *world) {
    const Energy energy = world_energy(world);
    return energy.kinetic + energy.rotational;
}

static double world_value(const Lane *lane, Quantity quantity) {
    const World *const world = lane->state.world;
    switch (quantity) {
    case QUANTITY_ENERGY:
        return world_energy(world).total;
    case QUANTITY_ENERGY_RATIO:
        return world_energy(world).total / lane->energy_start;
    case QUANTITY_KINETIC:
        return kinetic_energy(world);
    case QUANTITY_MOMENTUM_X:
        return world_momentum(world).linear.x;
    case QUANTITY_MOMENTUM_Y:
        return world_momentum(world).linear.y;
    case QUANTITY_ANGULAR_MOMENTUM:
        return world_momentum(world).angular;
    case QUANTITY_BODIES:
        return world_body_count(world);
    case QUANTITY_BLOWN_UP:
        return world_status(world).condition == WORLD_BLOWN_UP;
    case QUANTITY_TICKS:
        return (double)lane->state.tick;
    case QUANTITY_GAME_TIME:
        return span_seconds(lane->state.time.elapsed);
    case QUANTITY_PUSHES:
        return (double)lane->state.pushes;
    default:
        return 0; /* A hash is no number: the gauge keeps it apart. */
    }
}

static double loop_value(const Lane *lane, Quantity quantity) {
    const double real = real_seconds(lane_instant(lane).real);
    const double values[] = {
        [QUANTITY_FRAMES] = (double)lane->totals.frames,
        [QUANTITY_REAL_TIME] = real,
        [QUANTITY_DELTA] = real_seconds(lane->loop.frame.delta),
        [QUANTITY_STEPS] = (double)lane->loop.frame.steps,
        [QUANTITY_ALPHA] = lane->loop.frame.alpha,
        [QUANTITY_CAP_HITS] = (double)lane->totals.cap_hits,
        [QUANTITY_DROPPED] = span_seconds(lane->totals.dropped),
        [QUANTITY_PACE] = span_seconds(lane->state.time.elapsed) / real,
    };
    return values[quantity];
}

/* Samples of a replay are filed under the newest tick, which keeps the records in order. */
static void widen(Gauge *gauge, const Lane *lane, double value) {
    const Extremes old = gauge->has_value ? gauge->latest : (Extremes){-1, HUGE_VAL, -HUGE_VAL};
    if (value >= old.lowest && value <= old.highest) {
        return;
    }
    const int64_t tick = lane->journal.end_tick;
    if (gauge->has_value && old.tick < tick && lane_oldest_tick(lane) < tick) {
        ARRAY_PUSH(gauge->earlier, old);
        DROP_OUTDATED(gauge->earlier, lane_oldest_tick(lane));
    }
    gauge->latest = (Extremes){tick, min_of(old.lowest, value), max_of(old.highest, value)};
}

bool gauge_sample(Gauge *gauge, const Lane *lane, bool counts) {
    const Quantity quantity = gauge->probe.quantity;
    const QuantityInfo *const info = quantity_info(quantity);
    const double value = info->of_body     ? body_value(gauge, lane)
                         : info->per_frame ? loop_value(lane, quantity)
                                           : world_value(lane, quantity);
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

bool gauge_read(const Gauge *gauge, int64_t tick, double *value) {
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
    gauge->has_pose = false; /* The leap back is no motion. */
    gauge->has_value = kept != NULL;
    gauge->latest = kept ? *kept : gauge->latest;
    gauge->earlier.count = kept ? COUNT_BEFORE(gauge->earlier, gauge->latest.tick) : 0;
}
