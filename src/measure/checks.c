#include "windows.h"

/* In the agenda: a time that only keeps the lane running. */
#define NO_TRIAL (SIZE_MAX - 1)
#define NOT_YET INT64_MAX

enum { ALL_PARTS = -1, TICKS_WITHOUT_CHECKS = 600 };

/* Returns false for a check without a time. */
static bool postpone(Deadline *deadline, When when) {
    When *const latest = when.kind == WHEN_TICK   ? &deadline->tick
                         : when.kind == WHEN_GAME ? &deadline->game
                         : when.kind == WHEN_REAL ? &deadline->real
                                                  : NULL;
    if (latest && when_compare(&when, latest) > 0) {
        *latest = when;
    }
    return latest != NULL;
}

/* With the scene's checks and that part's, a lane ends after its own last timed one, or if it has
 * none, any lane's. */
static Deadline deadline_for(const Lane *lane, int part) {
    Deadline own = {0};
    Deadline any = {0};
    bool has_own = false;
    bool has_any = false;
    for (size_t i = 0; i < lane->scene->checks.count; i++) {
        const Check *const check = &lane->scene->checks.items[i];
        if (check->lane != LANE_GONE &&
            (part == ALL_PARTS || check->part == 0 || check->part == part)) {
            has_any = postpone(&any, check->when) || has_any;
            has_own =
                (is_for_lane(check->lane, lane->index) && postpone(&own, check->when)) || has_own;
        }
    }
    const Deadline usual = {.tick = {.kind = WHEN_TICK, .tick = TICKS_WITHOUT_CHECKS}};
    return has_own ? own : has_any ? any : usual;
}

static bool is_same_time(const Deadline *a, const Deadline *b) {
    return when_compare(&a->tick, &b->tick) == 0 && when_compare(&a->game, &b->game) == 0 &&
           when_compare(&a->real, &b->real) == 0;
}

static void await(Checks *checks, const Deadline *deadline, size_t index) {
    agenda_add(&checks->agenda, &deadline->tick, index);
    agenda_add(&checks->agenda, &deadline->game, index);
    agenda_add(&checks->agenda, &deadline->real, index);
}

/* Another file's checks must not hide a failure, by ending the run sooner or later. So `always` and
 * `end` are also due where the run would have ended without them. */
static void set_deadlines(Checks *checks) {
    const Scene *const scene = checks->lane->scene;
    const size_t count = scene->checks.count;
    const int parts = count > 0 ? scene->checks.items[count - 1].part + 1 : 1;
    checks->deadlines = memory_alloc((size_t)parts + 1, sizeof *checks->deadlines);
    for (int part = 0; part <= parts; part++) {
        checks->deadlines[part] = deadline_for(checks->lane, part < parts ? part : ALL_PARTS);
    }
    await(checks, &checks->deadlines[parts], NO_TRIAL);
    for (size_t i = 0; i < checks->trials.count; i++) {
        const Check *const check = checks->trials.items[i].result.check;
        const Deadline *const own = &checks->deadlines[check->part];
        if (check->when.kind >= WHEN_END && check->lane != LANE_GONE &&
            !is_same_time(own, &checks->deadlines[parts])) {
            await(checks, own, check->when.kind == WHEN_END ? i : NO_TRIAL);
        }
    }
}

/* The first lane answers for the checks of lanes that are gone. */
void checks_init(Checks *checks, const Lane *lane, bool set_the_end) {
    const Scene *const scene = lane->scene;
    const bool other_physics = scene_is_of_other_physics(scene);
    *checks = (Checks){.lane = lane};
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        const bool is_gone = check->lane == LANE_GONE;
        const bool skipped = is_gone || (other_physics && check->probe.quantity == QUANTITY_HASH);
        if (is_for_lane(check->lane, lane->index)) {
            agenda_add(&checks->agenda, &check->when, checks->trials.count);
        } else if (!is_gone || lane->index > 0) {
            continue;
        }
        ARRAY_PUSH(checks->trials,
                   (Trial){{check, .verdict = skipped ? VERDICT_SKIPPED : VERDICT_UNREACHED},
                           .held_since = NOT_YET});
    }
    if (set_the_end) {
        set_deadlines(checks);
    }
    agenda_sort(&checks->agenda);
    windows_init(&checks->windows, checks->trials.items, checks->trials.count);
}

void checks_free(Checks *checks) {
    windows_free(&checks->windows);
    agenda_free(&checks->agenda);
    FREE_ALL(checks->failures.items, checks->trials.items, checks->deadlines,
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
    result->hash = gauge->hash;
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
        conclude(checks, index, measure(checks, trial));
    }
}

/* Before the run is over, an `end` check can only fail. */
static void judge_when_due(Checks *checks, size_t index) {
    Trial *const trial = &checks->trials.items[index];
    if (trial->result.check->when.kind != WHEN_END) {
        judge(checks, index);
        return;
    }
    const Deadline *const deadline = &checks->deadlines[trial->result.check->part];
    const Lane *const lane = checks->lane;
    if (trial->result.verdict == VERDICT_UNREACHED && lane_has_reached(lane, deadline->tick) &&
        lane_has_reached(lane, deadline->game) && lane_has_reached(lane, deadline->real) &&
        !measure(checks, trial)) {
        conclude(checks, index, false);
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
        judge_when_due(checks, checks->awaiting_frame.items[i]);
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
        if (index == NO_TRIAL) {
            continue;
        }
        if (probe_is_per_frame(checks->trials.items[index].result.check->probe)) {
            ARRAY_PUSH(checks->awaiting_frame, index);
        } else {
            judge_when_due(checks, index);
        }
    }
}

void checks_after_frame(Checks *checks) {
    const Instant now = lane_instant(checks->lane);
    sample_windows(checks, now, true);
    judge_those_awaiting(checks);
    for (size_t index = 0; agenda_take_at_frame(&checks->agenda, now, &index);) {
        if (index != NO_TRIAL) {
            judge_when_due(checks, index);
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
    Indices *const failures = &checks->failures;
    return failures->count > 0 ? &checks->trials.items[failures->items[--failures->count]].result
                               : NULL;
}

bool checks_end_is_reached(const Checks *checks) {
    return agenda_is_done(&checks->agenda) && checks->awaiting_frame.count == 0;
}
