/* Collects the figures of a finished lane. */
#include "ticklab/sim/summary.h"

#include <inttypes.h>
#include <stdio.h>

const char *summary_number_name(SummaryNumber number) {
    static const char *const names[SUMMARY_NUMBER_COUNT] = {
        "ticks",      "frames",           "game_time",    "real_time",      "cap_hits",
        "dropped",    "bodies",           "energy_start", "energy",         "momentum_x",
        "momentum_y", "angular_momentum", "physics",      "passed",         "failed",
        "skipped",    "stalls",           "rollbacks",    "rollback_depth", "desync_tick"};
    return names[number];
}

Summary sim_summary(const Sim *sim, int index) {
    const Lane *const lane = &sim->lanes[index];
    const LaneMonitor *const monitor = &sim->monitors[index];
    const World *const world = lane->state.world;
    const CheckCounts checks = checks_tally(&monitor->measurements);
    const Momentum momentum = world_momentum(world);
    Summary summary = {
        .numbers =
            {
                [SUMMARY_TICKS] = (double)lane->state.tick,
                [SUMMARY_FRAMES] = (double)lane->totals.frames,
                [SUMMARY_GAME_TIME] = span_seconds(lane->state.time.elapsed),
                [SUMMARY_REAL_TIME] = real_seconds(lane->machine.last_end),
                [SUMMARY_CAP_HITS] = (double)lane->totals.cap_hits,
                [SUMMARY_DROPPED] = span_seconds(lane->totals.dropped),
                [SUMMARY_BODIES] = world_body_count(world),
                [SUMMARY_ENERGY_START] = lane->energy_start,
                [SUMMARY_ENERGY] = world_energy(world).total,
                [SUMMARY_MOMENTUM_X] = momentum.linear.x,
                [SUMMARY_MOMENTUM_Y] = momentum.linear.y,
                [SUMMARY_ANGULAR_MOMENTUM] = momentum.angular,
                [SUMMARY_PHYSICS] = PHYSICS_REVISION,
                [SUMMARY_PASSED] = (double)checks.passed,
                [SUMMARY_FAILED] =
                    (double)(checks.failed + checks.unreached + monitor->omissions.count),
                [SUMMARY_SKIPPED] = (double)checks.skipped,
                [SUMMARY_STALLS] = lane_value(lane, QUANTITY_STALLS),
                [SUMMARY_ROLLBACKS] = lane_value(lane, QUANTITY_ROLLBACKS),
                [SUMMARY_ROLLBACK_DEPTH] = lane_value(lane, QUANTITY_ROLLBACK_DEPTH),
                [SUMMARY_DESYNC_TICK] = lane_value(lane, QUANTITY_DESYNC_TICK),
            },
        .blown_up = world_status(world).condition == WORLD_BLOWN_UP,
        .pace = lane_value(lane, QUANTITY_PACE),
    };
    for (int i = 0; i < sim->lane_count; i++) {
        summary.has_match |= sim->seats[i].members != 0;
    }
    snprintf(summary.hash.text, sizeof summary.hash.text, "%016" PRIx64, world_hash(world));
    for (int i = 0; i < sim->scene->readout_count; i++) {
        summary.readouts[i] = readout_value(&monitor->measurements, i);
        summary.readout_texts[i] = readout_text(&monitor->measurements, i);
    }
    return summary;
}
