#include "windows.h"

#define NOT_YET INT64_MAX

static const char *excuse_for(const Check *check, const Scene *scene, CheckPolicy policy) {
    const bool is_stale_hash = check->probe.quantity == QUANTITY_HASH &&
                               (check->lane == LANE_GONE || scene_is_of_other_physics(scene));
    return policy.ignores_own && check->part == 0         ? "--no-checks"
           : policy.ignores_stale_hashes && is_stale_hash ? "--allow-physics-change"
                                                          : NULL;
}

/* The first lane answers for the checks of lanes that are gone. */
void checks_init(Checks *checks, const Lane *lane, CheckPolicy policy) {
    const Scene *const scene = lane->scene;
    *checks = (Checks){.lane = lane, .policy = policy};
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        const bool is_gone = check->lane == LANE_GONE;
        if (is_for_lane(check->lane, lane->index)) {
            agenda_add(&checks->agenda, &check->when, checks->trials.count);
        } else if (!is_gone || lane->index > 0) {
            continue;
        }
        const char *const excuse = excuse_for(check, scene, policy);
        const Verdict verdict = is_gone || excuse ? VERDICT_SKIPPED : VERDICT_UNREACHED;
        ARRAY_PUSH(checks->trials,
                   (Trial){{check, verdict, .excuse = excuse}, .held_since = NOT_YET});
    }
    agenda_sort(&checks->agenda);
    windows_init(&checks->windows, checks->trials.items, checks->trials.count);
}

void checks_free(Checks *checks) {
    windows_free(&checks->windows);
    agenda_free(&checks->agenda);
    FREE_ALL(checks->failures.items, checks->trials.items, checks->awaiting_frame.items);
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

/* Reads the trial's gauge into its result, and returns whether the check holds. */
static bool measure(const Checks *checks, Trial *trial) {
    CheckResult *const result = &trial->result;
    Gauge fresh = {.probe = result->check->probe};
    const Gauge *gauge = &fresh;
    if (trial->window == NO_WINDOW) {
        gauge_sample(&fresh, checks->lane, true);
    } else {
        gauge = &checks->windows.list.items[trial->window].gauge;
    }
    result->tick = checks->lane->state.tick;
    result->is_undefined = gauge_is_undefined(gauge, result->tick);
    result->undefined_at = gauge->undefined_at;
    result->has_value = gauge_read(gauge, result->tick, &result->value);
    result->hash = result->check->when.kind == WHEN_TAPE ? checks->lane->tape_hash : gauge->hash;
    return result->has_value && holds(result);
}

static void conclude(Checks *checks, size_t index, bool held) {
    Trial *const trial = &checks->trials.items[index];
    trial->result.verdict = held ? VERDICT_PASSED : VERDICT_FAILED;
    windows_count_user(&checks->windows, trial->window, -1);
    if (!held) {
        ARRAY_PUSH(checks->failures, index);
    }
}

static void judge(Checks *checks, size_t index) {
    Trial *const trial = &checks->trials.items[index];
    if (trial->result.verdict == VERDICT_UNREACHED) {
        const bool is_renewed =
            checks->policy.renews_hashes && check_is_renewable(trial->result.check);
        conclude(checks, index, measure(checks, trial) || is_renewed);
    }
}

/* To values that lie between its bounds by more than rounding. */
static void narrow(Range *safe, const Check *check) {
    const double reach = check->within - 2 * DBL_EPSILON * (fabs(check->value) + check->within);
    if (check->relation != RELATION_GREATER) {
        safe->high = min_of(safe->high, check->value + reach);
    }
    if (check->relation != RELATION_LESS) {
        safe->low = max_of(safe->low, check->value - reach);
    }
}

static bool is_known_to_hold(Window *window, int64_t tick) {
    const double before = window->last_value;
    const bool has_value = gauge_read(&window->gauge, tick, &window->last_value);
    const double value = window->last_value;
    return has_value && !window->gauge.is_undefined &&
           window->gauge.probe.quantity != QUANTITY_HASH &&
           (value == before || (value > window->safe.low && value < window->safe.high));
}

/* Most samples need only be held against the narrowest bounds, however many checks there are. */
static void test_standing(Checks *checks, Window *window) {
    Indices *const standing = &window->standing;
    if (!is_known_to_hold(window, checks->lane->state.tick) || window->tested == 0) {
        window->tested = 0;
        window->safe = (Range){-HUGE_VAL, HUGE_VAL};
    }
    for (size_t i = window->tested; i < standing->count; i++) {
        Trial *const trial = &checks->trials.items[standing->items[i]];
        if (trial->result.verdict != VERDICT_UNREACHED) {
            continue;
        }
        if (measure(checks, trial)) {
            trial->held_since = int64_min(trial->held_since, trial->result.tick);
            narrow(&window->safe, trial->result.check);
            standing->items[window->tested++] = standing->items[i];
        } else {
            conclude(checks, standing->items[i], false);
        }
    }
    standing->count = window->tested;
}

static void sample_windows(Checks *checks, Instant now, bool after_frame) {
    Windows *const windows = &checks->windows;
    if (windows->list.count > 0) {
        windows_update(windows, now, checks->trials.items);
    }
    for (size_t i = 0; i < windows->open.count; i++) {
        Window *const window = &windows->list.items[windows->open.items[i]];
        if (gauge_is_due(window->gauge.probe, checks->lane, after_frame) &&
            (gauge_sample(&window->gauge, checks->lane, when_has_come(*window->from, now)) ||
             window->gauge.is_undefined)) {
            test_standing(checks, window);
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
    windows_go_back(&checks->windows, -1, checks->trials.items, checks->trials.count);
    checks_after_tick(checks);
    judge_those_awaiting(checks);
}

void checks_follow_branch(Checks *checks) {
    const Instant branch = checks->lane->last_branch;
    agenda_reopen(&checks->agenda, branch);
    for (size_t i = 0; i < checks->trials.count; i++) {
        Trial *const trial = &checks->trials.items[i];
        CheckResult *const result = &trial->result;
        trial->held_since = trial->held_since > branch.tick ? NOT_YET : trial->held_since;
        if (result->verdict != VERDICT_SKIPPED && result->check->when.kind != WHEN_REAL &&
            result->tick > branch.tick) {
            result->verdict = VERDICT_UNREACHED;
        }
    }
    windows_go_back(&checks->windows, branch.tick, checks->trials.items, checks->trials.count);
}

void checks_follow_rewind(Checks *checks) {
    windows_rejoin(&checks->windows);
}

void checks_after_tick(Checks *checks) {
    const Instant now = lane_instant(checks->lane);
    sample_windows(checks, now, false);
    for (size_t index = 0; agenda_take_at_tick(&checks->agenda, now, &index);) {
        if (probe_is_per_frame(checks->trials.items[index].result.check->probe)) {
            ARRAY_PUSH(checks->awaiting_frame, index);
        } else {
            judge(checks, index);
        }
    }
}

void checks_after_frame(Checks *checks) {
    const Instant now = lane_instant(checks->lane);
    sample_windows(checks, now, true);
    judge_those_awaiting(checks);
    for (size_t index = 0; agenda_take_at_frame(&checks->agenda, now, &index);) {
        judge(checks, index);
    }
}

void checks_finish(Checks *checks) {
    const bool blown_up = world_status(checks->lane->state.world).condition == WORLD_BLOWN_UP;
    for (size_t i = 0; i < checks->trials.count; i++) {
        const Trial *const trial = &checks->trials.items[i];
        const Check *const check = trial->result.check;
        /* A lane that has blown up stays so at every later time. */
        const bool settled_early = blown_up && check->probe.quantity == QUANTITY_BLOWN_UP;
        const bool is_played = check->when.kind == WHEN_TAPE && checks->lane->has_played_tape;
        if (check->when.kind == WHEN_END || settled_early || is_played) {
            judge(checks, i);
        } else if (trial->held_since != NOT_YET && trial->result.verdict == VERDICT_UNREACHED) {
            conclude(checks, i, true);
        }
    }
}

const CheckResult *checks_take_failure(Checks *checks) {
    Indices *const failures = &checks->failures;
    return failures->count > 0 ? &checks->trials.items[failures->items[--failures->count]].result
                               : NULL;
}
