#include "ticklab/measure/checks.h"

/* In the agenda: the time of another lane's check, which only keeps this lane running. */
#define ANOTHER_LANES (SIZE_MAX - 1)
#define NOT_YET INT64_MAX

static bool is_watched(const Check *check) {
    return check->when.kind == WHEN_ALWAYS || gauge_needs_history(check->probe);
}

static bool is_per_frame(const Trial *trial) {
    return quantity_info(trial->result.check->probe.quantity)->per_frame;
}

static void add_trial(Checks *checks, const Check *check, bool other_physics) {
    const bool skipped = other_physics && check->probe.quantity == QUANTITY_HASH;
    const size_t index = checks->trials.count;
    ARRAY_PUSH(checks->trials,
               (Trial){.result = {.check = check,
                                  .verdict = skipped ? VERDICT_SKIPPED : VERDICT_UNREACHED},
                       .gauge.probe = check->probe,
                       .held_since = NOT_YET});
    agenda_add(&checks->agenda, &check->when, index);
    if (is_watched(check)) {
        ARRAY_PUSH(checks->watched, index);
    }
}

void checks_init(Checks *checks, const Lane *lane) {
    const Scene *const scene = lane->scene;
    const bool other_physics = scene_is_of_other_physics(scene);
    *checks = (Checks){.lane = lane};
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        if (check->lane == EVERY_LANE || check->lane == lane->index) {
            add_trial(checks, check, other_physics);
        }
    }
    const bool has_own_times = !agenda_is_done(&checks->agenda);
    for (size_t i = 0; i < scene->checks.count && !has_own_times; i++) {
        agenda_add(&checks->agenda, &scene->checks.items[i].when, ANOTHER_LANES);
    }
    agenda_sort(&checks->agenda);
    checks->sets_an_end = !agenda_is_done(&checks->agenda);
}

void checks_free(Checks *checks) {
    for (size_t i = 0; i < checks->trials.count; i++) {
        gauge_clear(&checks->trials.items[i].gauge);
    }
    agenda_free(&checks->agenda);
    FREE_ALL(checks->failures.items, checks->trials.items, checks->watched.items,
             checks->awaiting_frame.items);
}

static bool holds(const CheckResult *result) {
    const Check *const check = result->check;
    if (check->probe.quantity == QUANTITY_HASH) {
        return result->hash == check->hash;
    }
    switch (check->relation) {
    case RELATION_LESS:
        return result->value < check->value + check->within;
    case RELATION_GREATER:
        return result->value > check->value - check->within;
    default:
        return fabs(result->value - check->value) <= check->within;
    }
}

/* Reads the gauge into the result, and returns whether the check holds. */
static bool measure(Trial *trial, const Lane *lane) {
    CheckResult *const result = &trial->result;
    result->tick = lane->state.tick;
    result->has_value = gauge_read(&trial->gauge, lane->state.tick, &result->value);
    if (result->check->probe.quantity == QUANTITY_HASH) {
        result->hash = world_hash(lane->state.world);
    }
    return result->has_value && holds(result);
}

static void conclude(Checks *checks, size_t index, bool held) {
    checks->trials.items[index].result.verdict = held ? VERDICT_PASSED : VERDICT_FAILED;
    if (!held) {
        ARRAY_PUSH(checks->failures, index);
    }
}

static void judge(Checks *checks, size_t index) {
    Trial *const trial = &checks->trials.items[index];
    if (trial->result.verdict != VERDICT_UNREACHED) {
        return;
    }
    if (!is_watched(trial->result.check)) {
        gauge_sample(&trial->gauge, checks->lane, true);
    }
    conclude(checks, index, measure(trial, checks->lane));
}

static void watch(Checks *checks, bool per_frame) {
    const Lane *const lane = checks->lane;
    const Instant now = lane_instant(lane);
    for (size_t i = 0; i < checks->watched.count; i++) {
        Trial *const trial = &checks->trials.items[checks->watched.items[i]];
        const Check *const check = trial->result.check;
        if (trial->result.verdict != VERDICT_UNREACHED || is_per_frame(trial) != per_frame) {
            continue;
        }
        const bool sampled = gauge_sample(&trial->gauge, lane, when_has_come(check->from, now));
        if (!sampled || check->when.kind != WHEN_ALWAYS) {
            continue;
        }
        if (!measure(trial, lane)) {
            conclude(checks, checks->watched.items[i], false);
        } else if (trial->held_since > now.tick) {
            trial->held_since = now.tick;
        }
    }
}

static void judge_those_awaiting(Checks *checks) {
    for (size_t i = 0; i < checks->awaiting_frame.count; i++) {
        judge(checks, checks->awaiting_frame.items[i]);
    }
    checks->awaiting_frame.count = 0;
}

void checks_start(Checks *checks) {
    agenda_restart(&checks->agenda);
    for (size_t i = 0; i < checks->trials.count; i++) {
        gauge_clear(&checks->trials.items[i].gauge);
    }
    checks_after_tick(checks);
    judge_those_awaiting(checks);
}

void checks_follow_branch(Checks *checks) {
    const Instant branch = checks->lane->last_branch;
    agenda_reopen(&checks->agenda, branch);
    for (size_t i = 0; i < checks->trials.count; i++) {
        Trial *const trial = &checks->trials.items[i];
        CheckResult *const result = &trial->result;
        gauge_forget_after(&trial->gauge, branch.tick);
        trial->held_since = trial->held_since > branch.tick ? NOT_YET : trial->held_since;
        if (result->verdict != VERDICT_SKIPPED && result->check->when.kind != WHEN_REAL &&
            result->tick > branch.tick) {
            result->verdict = VERDICT_UNREACHED;
        }
    }
}

void checks_after_tick(Checks *checks) {
    const Instant now = lane_instant(checks->lane);
    watch(checks, false);
    for (size_t index = 0; agenda_take_at_tick(&checks->agenda, now, &index);) {
        if (index == ANOTHER_LANES) {
            continue;
        }
        if (is_per_frame(&checks->trials.items[index])) {
            ARRAY_PUSH(checks->awaiting_frame, index);
        } else {
            judge(checks, index);
        }
    }
}

void checks_after_frame(Checks *checks) {
    const Instant now = lane_instant(checks->lane);
    watch(checks, true);
    judge_those_awaiting(checks);
    for (size_t index = 0; agenda_take_at_frame(&checks->agenda, now, &index);) {
        if (index != ANOTHER_LANES) {
            judge(checks, index);
        }
    }
}

void checks_finish(Checks *checks) {
    const bool blown_up = world_status(checks->lane->state.world).condition == WORLD_BLOWN_UP;
    for (size_t i = 0; i < checks->trials.count; i++) {
        const Trial *const trial = &checks->trials.items[i];
        const Check *const check = trial->result.check;
        /* A lane that has blown up stays so at every later time. */
        const bool settled_early = blown_up && check->probe.quantity == QUANTITY_BLOWN_UP;
        if (check->when.kind == WHEN_END || settled_early) {
            judge(checks, i);
        } else if (trial->held_since != NOT_YET && trial->result.verdict == VERDICT_UNREACHED) {
            conclude(checks, i, true);
        }
    }
}

const CheckResult *checks_take_failure(Checks *checks) {
    TrialList *const failures = &checks->failures;
    return failures->count > 0 ? &checks->trials.items[failures->items[--failures->count]].result
                               : NULL;
}

bool checks_end_is_reached(const Checks *checks) {
    return agenda_is_done(&checks->agenda) && checks->awaiting_frame.count == 0;
}
