#include "ticklab/measure/gauge.h"

bool gauge_needs_history(Probe probe) {
    return probe.summary != SUMMARY_NONE || probe.quantity == QUANTITY_DRAWN_SPEED ||
           probe.quantity == QUANTITY_DRAWN_SPIN;
}

static double simulated_value(const Body *body, Quantity quantity) {
    switch (quantity) {
    case QUANTITY_X:
        return body->pose.pos.x;
    case QUANTITY_Y:
        return body->pose.pos.y;
    case QUANTITY_VX:
        return body->vel.x;
    case QUANTITY_VY:
        return body->vel.y;
    case QUANTITY_ANGLE:
        return body->pose.angle;
    case QUANTITY_SPIN:
        return body->spin;
    case QUANTITY_SPEED:
        return vec_length(body->vel);
    default:
        return body->asleep;
    }
}

static double drawn_value(Gauge *gauge, const Lane *lane, const Body *body) {
    const Pose drawn = lane_drawn_pose(lane, body);
    const Pose before = gauge->pose;
    const double seconds = gauge->has_pose ? real_seconds(lane->machine.last_length) : (double)NAN;
    gauge->pose = drawn;
    gauge->has_pose = true;
    switch (gauge->probe.quantity) {
    case QUANTITY_DRAWN_X:
        return drawn.pos.x;
    case QUANTITY_DRAWN_Y:
        return drawn.pos.y;
    case QUANTITY_DRAWN_ANGLE:
        return drawn.angle;
    case QUANTITY_DRAWN_SPEED:
        return vec_distance(drawn.pos, before.pos) / seconds;
    case QUANTITY_DRAWN_SPIN:
        return remainder(drawn.angle - before.angle, 360) / seconds;
    case QUANTITY_SCREEN_X:
        return drawn.pos.x - lane_camera(lane).x;
    default:
        return drawn.pos.y - lane_camera(lane).y;
    }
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
               ? drawn_value(gauge, lane, body)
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
        return 0; /* A hash is no number: checks read it themselves. */
    }
}

static double loop_value(const Lane *lane, Quantity quantity) {
    const double real = real_seconds(lane->machine.last_end - lane->origin);
    switch (quantity) {
    case QUANTITY_FRAMES:
        return (double)lane->totals.frames;
    case QUANTITY_REAL_TIME:
        return real;
    case QUANTITY_DELTA:
        return real_seconds(lane->loop.frame.delta);
    case QUANTITY_STEPS:
        return (double)lane->loop.frame.steps;
    case QUANTITY_ALPHA:
        return lane->loop.frame.alpha;
    case QUANTITY_CAP_HITS:
        return (double)lane->totals.cap_hits;
    case QUANTITY_DROPPED:
        return span_seconds(lane->totals.dropped);
    default:
        return span_seconds(lane->state.time.elapsed) / real;
    }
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
    gauge->lowest = gauge->has_value ? min_of(gauge->lowest, value) : value;
    gauge->highest = gauge->has_value ? max_of(gauge->highest, value) : value;
    gauge->value = value;
    gauge->has_value = true;
    return true;
}

bool gauge_read(const Gauge *gauge, double *value) {
    switch (gauge->probe.summary) {
    case SUMMARY_NONE:
        *value = gauge->value;
        break;
    case SUMMARY_MIN:
        *value = gauge->lowest;
        break;
    case SUMMARY_MAX:
        *value = gauge->highest;
        break;
    case SUMMARY_RANGE:
        *value = gauge->highest - gauge->lowest;
        break;
    }
    return gauge->has_value;
}
