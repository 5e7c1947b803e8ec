/* Finds where a replay parts from its recording. The recording's hashes decide whether it has. Its
 * checksums then give the first tick and the body, and its states give the values. */
#include "internal.h"

static bool is_own_hash(const Check *check, const Lane *lane) {
    return check->probe.quantity == QUANTITY_HASH && check->part == 0 &&
           is_for_lane(check->lane, lane->index);
}

static bool has_current_checksums(const Lane *lane) {
    const Scene *const scene = lane->scene;
    bool has = false;
    for (size_t i = 0; i < scene->checks.count && lane_def(lane)->recorded.checksums.count > 0;
         i++) {
        const Check *const check = &scene->checks.items[i];
        has = has || (is_own_hash(check, lane) && check->hash == lane_def(lane)->checksums_hash);
    }
    return has;
}

/* The number of the one item that accounts for both sums, or 0 if none or several do. */
static size_t find_item(ShortChecksum own, ShortChecksum recorded, size_t item_count) {
    const uint32_t change = own.sum - recorded.sum;
    const uint32_t weighted_change = own.weighted_sum - recorded.weighted_sum;
    size_t found = 0;
    for (uint32_t item = 1; item <= item_count; item++) {
        if (((item * change - weighted_change) & CHECKSUM_MASK) == 0) {
            if (found != 0) {
                return 0;
            }
            found = item;
        }
    }
    return found;
}

static void compare_checksums(Divergence *divergence, const Lane *lane) {
    const World *const world = lane->state.world;
    const int64_t tick = lane->state.tick;
    const ShortChecksum recorded = lane_def(lane)->recorded.checksums.items[tick];
    const ShortChecksum own = short_checksum(world);
    if (own.sum == recorded.sum && own.weighted_sum == recorded.weighted_sum) {
        return;
    }
    const size_t item = find_item(
        own, recorded, (size_t)world_body_count(world) + lane->scene->logic.variables.count + 1);
    *divergence = (Divergence){DIVERGENCE_FROM_RECORDING, tick, .values_tick = NEVER, .item = item,
                               .last_same = tick - 1};
    if (item > 0) {
        divergence->difference = difference_in_item(lane->scene, world, item);
    }
}

static void compare_state(Divergence *divergence, const Lane *lane) {
    const StateValues states = lane_def(lane)->recorded.states;
    const int64_t tick = lane->state.tick;
    const size_t first = COUNT_BEFORE(states, tick);
    const size_t count = COUNT_BEFORE(states, tick + 1) - first;
    if (count == 0) {
        return;
    }
    const Difference difference = difference_from_values(
        lane->scene, lane->state.world, states.items + first, count, divergence->item);
    if (*difference.what) {
        const BodyRef first_body = divergence->difference.body;
        divergence->difference = difference;
        divergence->difference.body = first_body.name.stem != 0 ? first_body : difference.body;
        divergence->values_tick = tick;
    }
}

void replay_follow_tick(Sim *sim, const Lane *lane) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    Divergence *const divergence = &monitor->divergence;
    const int64_t tick = lane->state.tick;
    if (tick == 0) {
        monitor->compares_checksums = has_current_checksums(lane);
    }
    if (!monitor->compares_checksums) {
        return;
    }
    if (divergence->kind == DIVERGENCE_NONE &&
        tick < (int64_t)lane_def(lane)->recorded.checksums.count) {
        compare_checksums(divergence, lane);
    }
    if (divergence->kind == DIVERGENCE_FROM_RECORDING && divergence->values_tick == NEVER &&
        tick >= divergence->tick) {
        compare_state(divergence, lane);
    }
}

static int64_t last_hash_that_held(const Measurements *all, const Lane *lane, int64_t before) {
    int64_t last = -1;
    for (size_t i = 0; i < all->check_count; i++) {
        const Measurement *const result = &all->list.items[i];
        if (is_own_hash(result->check, lane) && result->verdict == VERDICT_PASSED &&
            result->tick < before) {
            last = int64_max(last, result->tick);
        }
    }
    return last;
}

/* If the checksum of the failed tick is the same, then only the hash has been changed, or the last
 * frames' rules have run differently. The check's own message says all that is known of that. */
bool replay_note_failure(Sim *sim, const Lane *lane, const Measurement *result) {
    LaneMonitor *const monitor = &sim->monitors[lane->index];
    Divergence *const divergence = &monitor->divergence;
    const bool has_checksum = monitor->compares_checksums &&
                              result->tick < (int64_t)lane_def(lane)->recorded.checksums.count;
    if (!sim->is_recording || !is_own_hash(result->check, lane) ||
        (has_checksum && divergence->kind == DIVERGENCE_NONE) ||
        (sim->interference == RUN_CHANGED && !sim_has_an_end(sim))) {
        return false;
    }
    if (divergence->kind == DIVERGENCE_NONE) {
        *divergence = (Divergence){
            DIVERGENCE_FROM_RECORDING, result->tick, .values_tick = NEVER,
            .last_same = last_hash_that_held(&monitor->measurements, lane, result->tick)};
    }
    if (!divergence->is_certain) {
        divergence->is_certain = true;
        monitor->must_show_divergence = !sim_has_an_end(sim);
        events_note_divergence(sim, lane);
    }
    return true;
}
