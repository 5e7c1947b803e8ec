/* Questions about a lane, and the values of the quantities that a scene can name. */
#include "internal.h"

Instant lane_instant(const Lane *lane) {
    return (Instant){lane->state.tick, lane->state.time, lane->machine.last_end - lane->origin};
}

/* The machine plans the next frame only after this frame's cues. Until then, plan on a copy. */
Timing lane_timing(const Lane *lane) {
    Machine machine = lane->machine;
    if (lane->stage == STAGE_TICKING || lane->stage == STAGE_DRAWN) {
        machine_plan_next(&machine, &lane->loop.def, frame_work(&lane->loop.frame),
                          lane->loop.accumulator);
    }
    return machine.timing;
}

int64_t lane_oldest_tick(const Lane *lane) {
    const History *const history = &lane->history;
    return history->snapshots.count > 0 ? history->snapshots.items[0].tick : lane->state.tick;
}

const Body *lane_find_body(const Lane *lane, BodyRef body) {
    return world_find_body(lane->state.world, body);
}

BodyRef lane_selected_ref(const Lane *lane) {
    const Body *const body = lane_selected_body(lane);
    return body ? (BodyRef){body->name, (int32_t)(body - world_bodies(lane->state.world))}
                : NO_BODY_REF;
}

/* It skips static bodies, since a board of pegs would be in the way. The mouse can select those. */
BodyRef lane_neighbour(const Lane *lane, int direction) {
    const Body *const bodies = world_bodies(lane->state.world);
    const int32_t count = world_body_count(lane->state.world);
    BodyIndex index = lane_selected_ref(lane).hint;
    for (int32_t tries = 0; tries < count; tries++) {
        index = (index + count + direction) % count;
        if (bodies[index].type != BODY_STATIC) {
            return (BodyRef){bodies[index].name, index};
        }
    }
    return NO_BODY_REF;
}

InputRange lane_pending_inputs(const Lane *lane) {
    return lane_ticks_behind(lane) == 0 ? journal_inputs_at(&lane->journal, lane->state.tick)
                                        : (InputRange){0};
}

Settings lane_settings(const Lane *lane) {
    Settings settings = {.world = *world_def(lane->state.world)};
    apply_set_commands(&settings, lane_pending_inputs(lane));
    apply_set_commands(&settings, (InputRange){lane->pushes.items, lane->pushes.count});
    settings.loop = lane->loop.def;
    return settings;
}

size_t lane_pending(const Lane *lane, Command *commands, size_t most) {
    size_t count = 0;
    const InputRange pending = lane_pending_inputs(lane);
    for (size_t i = 0; i < pending.count && count < most; i++) {
        const Input *const input = &pending.items[i];
        if (input->source != FROM_SCENE && command_changes_world(&input->command) &&
            input->command.kind != COMMAND_BUTTON && lane_has_player(lane, input->player)) {
            commands[count++] = input->command;
        }
    }
    for (size_t i = 0; i < lane->pushes.count && count < most; i++) {
        commands[count++] = lane->pushes.items[i].command;
    }
    for (size_t i = 0; i < lane->inbox.count && count < most; i++) {
        if (command_changes_world(&lane->inbox.items[i].command)) {
            commands[count++] = lane->inbox.items[i].command;
        }
    }
    return count;
}

size_t lane_backlog(const Lane *lane) {
    return lane_pending_inputs(lane).count + lane->pushes.count + lane->inbox.count;
}

bool lane_passed_a_limit(const Lane *lane) {
    const WorldCondition condition = world_status(lane->state.world).condition;
    return (condition != WORLD_SOUND && condition != WORLD_BLOWN_UP) ||
           machine_is_too_fast(&lane->machine) || lane->has_lost_stepper || lane->has_lost_match;
}

bool lane_is_idle(const Lane *lane) {
    const Loop *const loop = &lane->loop;
    return lane->phase != LANE_RUNNING ||
           (loop->paused && !lane_is_resuming(lane) && loop->ticks_asked == 0 &&
            !loop->frame_asked && lane->inbox.count == 0 && lane->waiting_cues.count == 0 &&
            !schedule_awaits_real_time(&lane->cues));
}

World *lane_world_with_pending(const Lane *lane) {
    World *const world = world_copy(lane->state.world);
    const size_t most = lane_backlog(lane);
    Command *const pending = memory_alloc(most, sizeof *pending);
    const size_t count = lane_pending(lane, pending, most);
    for (size_t i = 0; i < count; i++) {
        command_apply(&pending[i], world);
    }
    world_sweep(world);
    free(pending);
    return world;
}

/* The numbers that a scene can name. */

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

static double world_value(const Lane *lane, Quantity quantity) {
    const World *const world = lane->state.world;
    switch (quantity) {
    case QUANTITY_ENERGY:
        return world_energy(world).total;
    case QUANTITY_ENERGY_RATIO:
        return world_energy(world).total / lane->energy_start;
    case QUANTITY_KINETIC:
        return world_kinetic_energy(world);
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
    case QUANTITY_DESYNCED:
        return lane->state.tick >= lane->peer.desync_tick;
    case QUANTITY_DESYNC_TICK:
        return lane->state.tick >= lane->peer.desync_tick ? (double)lane->peer.desync_tick
                                                          : (double)NAN;
    default:
        return 0; /* A hash does not fit a double, so its checks call world_hash. */
    }
}

static double lag_value(const Lag *lag, Quantity quantity) {
    RealTime sum = 0;
    for (LagStage stage = 0; stage < LAG_STAGES; stage++) {
        const bool counts = quantity == QUANTITY_LAG || quantity - QUANTITY_LAG_FRAME == stage;
        sum += counts ? lag->result[stage] : 0;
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
        [QUANTITY_TIMESCALE] = lane->loop.def.timescale.num > 0
                                   ? ratio_value(lane->loop.def.timescale)
                                   : lane->state.rules_timescale,
        [QUANTITY_PACE] = span_seconds(lane->state.time.elapsed) / (real + unpaid),
        [QUANTITY_STALLS] = (double)lane->totals.stalls,
        [QUANTITY_ROLLBACKS] = (double)lane->totals.rollbacks,
        [QUANTITY_ROLLBACK_DEPTH] = (double)lane->totals.deepest_rollback,
    };
    return values[quantity];
}

const ReportedValue *lane_reported_value(const Lane *lane, const char *name) {
    const GuestReport *const report = name ? lane_guest_report(lane) : NULL;
    return report ? guest_report_find(report, name) : NULL;
}

double lane_value(const Lane *lane, Quantity quantity) {
    return quantity_info(quantity)->per_frame ? loop_value(lane, quantity)
                                              : world_value(lane, quantity);
}
