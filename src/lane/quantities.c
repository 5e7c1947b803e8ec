/* The numbers that a scene can name. */
#include "ticklab/lane/lane.h"

static double drawn_value(Picture picture, const Body *body, Quantity quantity) {
    const Pose drawn = picture_pose(&picture, body);
    const double values[] = {
        [QUANTITY_DRAWN_X] = drawn.pos.x,
        [QUANTITY_DRAWN_Y] = drawn.pos.y,
        [QUANTITY_DRAWN_ANGLE] = drawn.angle,
        [QUANTITY_SCREEN_X] = drawn.pos.x - picture.camera.x,
        [QUANTITY_SCREEN_Y] = drawn.pos.y - picture.camera.y,
    };
    return values[quantity];
}

double lane_body_value(const Lane *lane, BodyIndex index, Quantity quantity) {
    const Body *const body = &world_bodies(lane->state.world)[index];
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
    case QUANTITY_FX:
        return world_force(lane->state.world, index).x;
    case QUANTITY_FY:
        return world_force(lane->state.world, index).y;
    case QUANTITY_SPEED:
        return vec_length(body->vel);
    case QUANTITY_ASLEEP:
        return body->asleep;
    default:
        return drawn_value(lane_picture(lane), body, quantity);
    }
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
    case QUANTITY_LINKS:
        return world_link_count(world);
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

static double lag_value(const Lag *lag, Quantity quantity) {
    RealTime sum = 0;
    for (LagLeg leg = 0; leg < LAG_LEGS; leg++) {
        const bool counts = quantity == QUANTITY_LAG || quantity - QUANTITY_LAG_FRAME == leg;
        sum += counts ? lag->result[leg] : 0;
    }
    return lag->has_result ? real_seconds(sum) : (double)NAN;
}

static double loop_value(const Lane *lane, Quantity quantity) {
    if (quantity >= QUANTITY_LAG) {
        return lag_value(&lane->lag, quantity);
    }
    const double real = real_seconds(lane_instant(lane).real);
    const double unpaid = span_seconds(loop_cost(&lane->loop));
    const double values[] = {
        [QUANTITY_FRAMES] = (double)lane->totals.frames,
        [QUANTITY_REAL_TIME] = real,
        [QUANTITY_DELTA] = real_seconds(lane->loop.frame.delta),
        [QUANTITY_STEPS] = (double)lane->loop.frame.steps,
        [QUANTITY_ALPHA] = lane->loop.frame.alpha,
        [QUANTITY_CAP_HITS] = (double)lane->totals.cap_hits,
        [QUANTITY_DROPPED] = span_seconds(lane->totals.dropped),
        [QUANTITY_PACE] = span_seconds(lane->state.time.elapsed) / (real + unpaid),
    };
    return values[quantity];
}

double lane_value(const Lane *lane, Quantity quantity) {
    return quantity_info(quantity)->per_frame ? loop_value(lane, quantity)
                                              : world_value(lane, quantity);
}
