#include <inttypes.h>
#include <stdlib.h>

#include "checking.h"
#include "ticklab/lane/agenda.h"
#include "ticklab/measure/gauge.h"
#include "ticklab/sim/sim.h"

/* In the agenda: the time of another lane's check, which only keeps this lane running. */
#define ANOTHER_LANES (SIZE_MAX - 1)

typedef struct {
    CheckResult result;
    Gauge gauge;
    bool has_held; /* an `always` check, at least once */
} Trial;

typedef ARRAY_OF(size_t) TrialList;

struct Checks {
    ARRAY_OF(Trial) trials;
    Agenda agenda;

    TrialList watched;        /* sampled after every tick or frame */
    TrialList awaiting_frame; /* due at a tick, but about what its frame does */
};

static bool is_watched(const Check *check) {
    return check->when.kind == WHEN_ALWAYS || gauge_needs_history(check->probe);
}

static bool is_per_frame(const Trial *trial) {
    return quantity_info(trial->result.check->probe.quantity)->per_frame;
}

static void add_trial(Checks *checks, const Scene *scene, const Check *check) {
    const bool other_physics = scene->physics != 0 && scene->physics != PHYSICS_REVISION;
    const bool skipped = other_physics && check->probe.quantity == QUANTITY_HASH;
    const size_t index = checks->trials.count;
    ARRAY_PUSH(checks->trials,
               (Trial){.result = {.check = check,
                                  .verdict = skipped ? VERDICT_SKIPPED : VERDICT_UNREACHED}});
    agenda_add(&checks->agenda, &check->when, index);
    if (is_watched(check)) {
        ARRAY_PUSH(checks->watched, index);
    }
}

Checks *checks_create(const Scene *scene, int lane) {
    Checks *const checks = memory_alloc(1, sizeof *checks);
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        if (check->lane == EVERY_LANE || check->lane == lane) {
            add_trial(checks, scene, check);
        }
    }
    const bool has_own_times = !agenda_is_empty(&checks->agenda);
    for (size_t i = 0; i < scene->checks.count && !has_own_times; i++) {
        agenda_add(&checks->agenda, &scene->checks.items[i].when, ANOTHER_LANES);
    }
    agenda_sort(&checks->agenda);

    return checks;
}

void checks_destroy(Checks *checks) {
    agenda_free(&checks->agenda);

    free(checks->trials.items);
    free(checks->watched.items);
    free(checks->awaiting_frame.items);
    free(checks);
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

static void announce_failure(const Lane *lane, const CheckResult *result) {
    if (lane->sim->options.observed && !lane->sim->touched) {
        Text text = {0};
        checks_explain(&text, lane, result);
        sim_note_event(lane->sim, lane->index, EVENT_FAILURE, "line %" PRIu32 ": %s",
                       result->check->place.line, text_string(&text));
        text_free(&text);
    }
}

/* Reads the gauge into the result, and returns whether the check holds. */
static bool measure(Trial *trial, const Lane *lane) {
    CheckResult *const result = &trial->result;
    result->tick = lane->state.tick;
    result->has_value = gauge_read(&trial->gauge, &result->value);
    if (result->check->probe.quantity == QUANTITY_HASH) {
        result->hash = world_hash(lane->state.world);
    }
    return result->has_value && holds(result);
}

static void conclude(Trial *trial, const Lane *lane, bool held) {
    trial->result.verdict = held ? VERDICT_PASSED : VERDICT_FAILED;
    if (!held) {
        announce_failure(lane, &trial->result);
    }
}

static void judge(Trial *trial, const Lane *lane) {
    if (trial->result.verdict != VERDICT_UNREACHED) {
        return;
    }
    if (!is_watched(trial->result.check)) {
        gauge_sample(&trial->gauge, lane, true);
    }
    conclude(trial, lane, measure(trial, lane));
}

static void watch(const Lane *lane, bool per_frame) {
    Checks *const checks = lane->checks;
    for (size_t i = 0; i < checks->watched.count; i++) {
        Trial *const trial = &checks->trials.items[checks->watched.items[i]];
        const Check *const check = trial->result.check;
        if (trial->result.verdict != VERDICT_UNREACHED || is_per_frame(trial) != per_frame) {
            continue;
        }
        const bool sampled = gauge_sample(&trial->gauge, lane, lane_has_reached(lane, check->from));
        if (sampled && check->when.kind == WHEN_ALWAYS) {
            trial->has_held = measure(trial, lane);
            if (!trial->has_held) {
                conclude(trial, lane, false);
            }
        }
    }
}

static void judge_those_awaiting(const Lane *lane) {
    Checks *const checks = lane->checks;
    for (size_t i = 0; i < checks->awaiting_frame.count; i++) {
        judge(&checks->trials.items[checks->awaiting_frame.items[i]], lane);
    }
    checks->awaiting_frame.count = 0;
}

void checks_start(Lane *lane) {
    Checks *const checks = lane->checks;
    agenda_restart(&checks->agenda);
    for (size_t i = 0; i < checks->trials.count; i++) {
        checks->trials.items[i].gauge = gauge_for(checks->trials.items[i].result.check->probe);
    }
    checks_after_tick(lane);
    judge_those_awaiting(lane);
}

void checks_forget_future(Lane *lane) {
    Checks *const checks = lane->checks;
    agenda_reopen(&checks->agenda, lane);
    for (size_t i = 0; i < checks->trials.count; i++) {
        CheckResult *const result = &checks->trials.items[i].result;
        if (result->verdict != VERDICT_SKIPPED && result->check->when.kind != WHEN_REAL &&
            result->tick > lane->state.tick) {
            result->verdict = VERDICT_UNREACHED;
        }
    }
}

void checks_after_tick(Lane *lane) {
    Checks *const checks = lane->checks;
    watch(lane, false);
    for (size_t index = 0; agenda_take_at_tick(&checks->agenda, lane, &index);) {
        if (index == ANOTHER_LANES) {
            continue;
        }
        if (is_per_frame(&checks->trials.items[index])) {
            ARRAY_PUSH(checks->awaiting_frame, index);
        } else {
            judge(&checks->trials.items[index], lane);
        }
    }
}

void checks_after_frame(Lane *lane) {
    Checks *const checks = lane->checks;
    watch(lane, true);
    judge_those_awaiting(lane);
    for (size_t index = 0; agenda_take_at_frame(&checks->agenda, lane, &index);) {
        if (index != ANOTHER_LANES) {
            judge(&checks->trials.items[index], lane);
        }
    }
}

void checks_finish(Lane *lane) {
    const bool blown_up = world_status(lane->state.world).condition == WORLD_BLOWN_UP;
    for (size_t i = 0; i < lane->checks->trials.count; i++) {
        Trial *const trial = &lane->checks->trials.items[i];
        const Check *const check = trial->result.check;
        /* A lane that has blown up stays so at every later time. */
        const bool settled_early = blown_up && check->probe.quantity == QUANTITY_BLOWN_UP;
        if (check->when.kind == WHEN_END || settled_early) {
            judge(trial, lane);
        } else if (trial->has_held && trial->result.verdict == VERDICT_UNREACHED) {
            conclude(trial, lane, true);
        }
    }
}

bool checks_set_an_end(const Lane *lane) {
    return !agenda_is_empty(&lane->checks->agenda);
}

bool checks_end_is_reached(const Lane *lane) {
    return agenda_is_done(&lane->checks->agenda) && lane->checks->awaiting_frame.count == 0;
}

bool checks_await_real_time(const Lane *lane) {
    return agenda_awaits_real_time(&lane->checks->agenda);
}

size_t checks_count(const Lane *lane) {
    return lane->checks->trials.count;
}

const CheckResult *checks_result(const Lane *lane, size_t index) {
    return &lane->checks->trials.items[index].result;
}
