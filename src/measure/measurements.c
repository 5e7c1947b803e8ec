/* Takes a lane's checks and readouts at the right ticks and frames. Those that depend on more than
 * one tick share samplers. A sampler runs from the start of the earliest window that needs it to
 * the end of the last. */
#include "ticklab/measure/measurements.h"

#define NO_SAMPLER SIZE_MAX

static const When FROM_THE_START = {.kind = WHEN_TICK};

static Basis basis_of(const Probe *probe) {
    return probe_is_per_frame(*probe) ? OF_FRAMES : OF_FINAL_TICKS;
}

/* The lane as the measurements of each basis read it. */
typedef struct {
    const Lane *lanes[BASIS_COUNT];
    Instant now[BASIS_COUNT];
    Lane view;
} Sources;

static void find_sources(Sources *sources, const Lane *lane) {
    sources->lanes[OF_FINAL_TICKS] = lane_final(lane, &sources->view);
    sources->lanes[OF_FRAMES] = lane;
    for (Basis basis = 0; basis < BASIS_COUNT; basis++) {
        sources->now[basis] = lane_instant(sources->lanes[basis]);
    }
}

static void for_each_basis(Schedule schedules[BASIS_COUNT], void (*call)(Schedule *)) {
    for (Basis basis = 0; basis < BASIS_COUNT; basis++) {
        call(&schedules[basis]);
    }
}

/* The samplers. */

/* Two probes are equal here if they measure the same thing, whatever their summaries are. */
static int compare_subjects(const Probe *a, const Probe *b) {
    if (a->quantity != b->quantity) {
        return ORDER_OF(a->quantity, b->quantity);
    }
    if (a->quantity == QUANTITY_REPORTED) {
        return names_compare(a->name, b->name);
    }
    if (a->formula) {
        return strcmp(a->formula->text, b->formula->text);
    }
    return a->body.name.stem != b->body.name.stem
               ? ORDER_OF(a->body.name.stem, b->body.name.stem)
               : ORDER_OF(a->body.name.number, b->body.name.number);
}

static const When *timed(const When *from) {
    return from->kind == WHEN_UNTIMED ? &FROM_THE_START : from;
}

static bool is_always(const Measurement *measurement) {
    return measurement->until->kind == WHEN_ALWAYS;
}

/* Whether its value depends on earlier ticks or frames, so that one sample is not enough. */
static bool needs_sampler(const Measurement *measurement) {
    return is_always(measurement) || gauge_needs_history(*measurement->probe);
}

/* `always` checks of a plain quantity can share a sampler, wherever their own windows start. */
static const When *start_of(const Measurement *measurement) {
    return measurement->probe->summary == SUMMARY_NONE && is_always(measurement)
               ? &FROM_THE_START
               : timed(measurement->from);
}

/* A measurement that needs a sampler. */
typedef struct {
    Measurement *measurement;
} User;

/* Sorts the users so that those that can share a sampler are adjacent, and compare as equal. A
 * readout never shares, since its sampler must stop when its window ends. */
static int compare_users(const void *left, const void *right) {
    const Measurement *const a = ((const User *)left)->measurement;
    const Measurement *const b = ((const User *)right)->measurement;
    const int orders[] = {
        compare_subjects(a->probe, b->probe),
        ORDER_OF(a->probe->summary, b->probe->summary),
        ORDER_OF(is_always(a), is_always(b)),
        when_compare(start_of(a), start_of(b)),
        a->check && b->check ? 0
        : a->check           ? -1
        : b->check           ? 1
                             : ORDER_OF(a, b),
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(orders) && orders[i] == 0) {
        i++;
    }
    return orders[i];
}

static size_t add_sampler(Samplers *samplers, Probe probe, const When *from, size_t pose_source) {
    const size_t index = samplers->list.count;
    ARRAY_PUSH(samplers->list,
               (Sampler){.gauge.probe = probe, .from = from, .pose_source = pose_source});
    schedule_add(&samplers->starts[basis_of(&probe)], from, index);
    return index;
}

/* Gives each measurement a sampler if it needs one. Call samplers_go_back before using them. */
static void samplers_init(Measurements *all, bool is_shown) {
    Samplers *const samplers = &all->samplers;
    ARRAY_OF(User) users = {0};
    for (size_t i = 0; i < all->list.count; i++) {
        Measurement *const measurement = &all->list.items[i];
        measurement->sampler = NO_SAMPLER;
        if (is_always(measurement)) {
            schedule_add(&samplers->always_starts[basis_of(measurement->probe)],
                         timed(measurement->from), i);
        }
        if (needs_sampler(measurement) || (is_shown && !measurement->check)) {
            ARRAY_PUSH(users, (User){measurement});
        }
    }
    ARRAY_SORT(users, compare_users);
    size_t pose_source = NO_SAMPLER;
    for (size_t i = 0; i < users.count; i++) {
        const User *const user = &users.items[i];
        const Probe *const probe = user->measurement->probe;
        if (i == 0 || compare_subjects(user[-1].measurement->probe, probe) != 0) {
            Probe plain = *probe;
            plain.summary = SUMMARY_NONE;
            pose_source = gauge_needs_history(plain)
                              ? add_sampler(samplers, plain, &FROM_THE_START, NO_SAMPLER)
                              : NO_SAMPLER;
        }
        if (i == 0 || compare_users(user - 1, user) != 0) {
            add_sampler(samplers, *probe, start_of(user->measurement), pose_source);
        }
        user->measurement->sampler = samplers->list.count - 1;
    }
    for_each_basis(samplers->starts, schedule_sort);
    for_each_basis(samplers->always_starts, schedule_sort);
    free(users.items);
}

static void samplers_free(Samplers *samplers) {
    for (size_t i = 0; i < samplers->list.count; i++) {
        gauge_clear(&samplers->list.items[i].gauge);
        free(samplers->list.items[i].always_checks.items);
    }
    for_each_basis(samplers->starts, schedule_free);
    for_each_basis(samplers->always_starts, schedule_free);
    FREE_ALL(samplers->list.items, samplers->running.items);
}

/* `index` may be NO_SAMPLER. */
static void samplers_count_user(Samplers *samplers, size_t index, int change) {
    for (; index != NO_SAMPLER; index = samplers->list.items[index].pose_source) {
        samplers->list.items[index].users += change;
    }
}

/* Makes each `always` check wait for its `from` again. */
static void samplers_restart_always(Samplers *samplers) {
    for (size_t i = 0; i < samplers->list.count; i++) {
        samplers->list.items[i].always_checks.count = samplers->list.items[i].tested = 0;
    }
    for_each_basis(samplers->always_starts, schedule_restart);
}

/* Recounts which samplers are still needed, and makes those forget their samples after `tick`. */
static void samplers_go_back(Measurements *all, int64_t tick) {
    Samplers *const samplers = &all->samplers;
    for (size_t i = 0; i < samplers->list.count; i++) {
        samplers->list.items[i].users = 0;
    }
    for (size_t i = 0; i < all->list.count; i++) {
        samplers_count_user(samplers, all->list.items[i].sampler,
                            all->list.items[i].verdict == VERDICT_UNREACHED);
    }
    for (size_t i = 0; i < samplers->list.count; i++) {
        if (samplers->list.items[i].users > 0) {
            gauge_forget_after(&samplers->list.items[i].gauge, tick);
        }
    }
    samplers->running.count = 0;
    for_each_basis(samplers->starts, schedule_restart);
    samplers_restart_always(samplers);
}

/* The last tick that the measurements of a basis have read, or NEVER if they do not lag. */
static int64_t last_read(const Lane *lane, Basis basis) {
    return basis == OF_FINAL_TICKS ? lane->peer.final_tick : NEVER;
}

/* A window that starts at a real time has the ticks of the frame that reached that time. */
static bool take_start(Schedule starts[BASIS_COUNT], const Lane *lane,
                       const Instant now[BASIS_COUNT], size_t *index) {
    bool has = false;
    for (Basis basis = 0; basis < BASIS_COUNT && !has; basis++) {
        schedule_assign_tick(&starts[basis], now[basis],
                             lane->state.tick + 1 - lane->loop.frame.steps);
        has = schedule_take_at_tick(&starts[basis], now[basis], index) ||
              schedule_take_assigned(&starts[basis], last_read(lane, basis), index);
    }
    return has;
}

/* Starts those whose time has come, and stops those that nothing needs any more. */
static void samplers_update(Measurements *all, const Instant now[BASIS_COUNT]) {
    Samplers *const samplers = &all->samplers;
    for (size_t index = 0; take_start(samplers->always_starts, all->lane, now, &index);) {
        ARRAY_PUSH(samplers->list.items[all->list.items[index].sampler].always_checks, index);
    }
    for (size_t index = 0; take_start(samplers->starts, all->lane, now, &index);) {
        Sampler *const sampler = &samplers->list.items[index];
        if (sampler->pose_source != NO_SAMPLER) {
            const Gauge *const source = &samplers->list.items[sampler->pose_source].gauge;
            sampler->gauge.has_pose = source->has_pose;
            sampler->gauge.pose = source->pose;
            sampler->gauge.jumps = source->jumps;
        }
        ARRAY_PUSH(samplers->running, index);
    }
    ARRAY_KEEP_IF(samplers->running, i, samplers->list.items[samplers->running.items[i]].users > 0);
}

/* The measurements themselves. */

static const When AT_THE_END = {.kind = WHEN_END};

static const char *excuse_for(const Check *check, const Scene *scene, CheckPolicy policy) {
    const bool is_stale_hash = check->probe.quantity == QUANTITY_HASH &&
                               (check->lane == LANE_GONE || scene_is_of_other_physics(scene));
    return policy.ignores_own && check->part == 0         ? "--no-checks"
           : policy.ignores_stale_hashes && is_stale_hash ? "--allow-physics-change"
                                                          : NULL;
}

/* A check of one value at a real time reads what a peer has at that time, even if it is predicted.
 */
static Basis basis_at_end(const Measurement *measurement) {
    const bool is_of_real_time = measurement->until->kind == WHEN_REAL &&
                                 !needs_sampler(measurement) &&
                                 measurement->probe->quantity != QUANTITY_HASH;
    return is_of_real_time ? OF_FRAMES : basis_of(measurement->probe);
}

static void add(Measurements *all, Measurement measurement) {
    measurement.held_since = NEVER;
    schedule_add(&all->ends[basis_at_end(&measurement)], measurement.until, all->list.count);
    ARRAY_PUSH(all->list, measurement);
}

/* The checks of lanes that --lane has replaced are reported with the first lane. */
void measurements_init(Measurements *all, const Lane *lane, CheckPolicy policy, bool is_shown) {
    const Scene *const scene = lane->scene;
    *all = (Measurements){.lane = lane, .policy = policy};
    for (size_t i = 0; i < scene->checks.count; i++) {
        const Check *const check = &scene->checks.items[i];
        const bool is_gone = check->lane == LANE_GONE;
        const char *const excuse = excuse_for(check, scene, policy);
        if (is_gone ? lane->index == 0 : is_for_lane(check->lane, lane->index)) {
            add(all, (Measurement){
                         &check->probe, &check->from, is_gone ? &AT_THE_END : &check->when, check,
                         .verdict = is_gone || excuse ? VERDICT_SKIPPED : VERDICT_UNREACHED,
                         .excuse = excuse});
        }
    }
    all->check_count = all->list.count;
    for (int i = 0; i < scene->readout_count; i++) {
        const Readout *const readout = &scene->readouts[i];
        const When *const until =
            readout->until.kind == WHEN_UNTIMED ? &AT_THE_END : &readout->until;
        add(all, (Measurement){&readout->probe, &readout->from, until, .check = NULL});
    }
    for_each_basis(all->ends, schedule_sort);
    samplers_init(all, is_shown);
}

void measurements_free(Measurements *all) {
    samplers_free(&all->samplers);
    for_each_basis(all->ends, schedule_free);
    FREE_ALL(all->failures.items, all->list.items, all->awaiting_frame.items);
}

static void read_gauge(Measurement *measurement, const Gauge *gauge, const Lane *lane) {
    const int64_t tick = measurement->tick = lane->state.tick;
    measurement->is_undefined = gauge_is_undefined(gauge, tick);
    measurement->undefined_at = gauge->undefined_at;
    measurement->has_value =
        gauge_read(gauge, tick, &measurement->value) && lane_has_reached(lane, *measurement->from);
    measurement->hash = measurement->until->kind == WHEN_TAPE ? lane->tape_hash : gauge->hash;
}

static void measure_afresh(Measurement *measurement, const Lane *lane) {
    Gauge fresh = {.probe = *measurement->probe};
    gauge_sample(&fresh, lane, true);
    read_gauge(measurement, &fresh, lane);
}

/* Takes its value at the present tick, which in a peer may be the newest final one. */
static void measure(const Measurements *all, Measurement *measurement) {
    Lane view;
    const Lane *const lane =
        basis_at_end(measurement) == OF_FRAMES ? all->lane : lane_final(all->lane, &view);
    if (needs_sampler(measurement)) {
        read_gauge(measurement, &all->samplers.list.items[measurement->sampler].gauge, lane);
    } else {
        measure_afresh(measurement, lane);
    }
}

static bool holds(const Measurement *result) {
    const Check *const check = result->check;
    if (!result->has_value) {
        return false;
    }
    if (check->probe.quantity == QUANTITY_HASH) {
        return result->hash == check->hash;
    }
    const double within = tolerance_for(check->within, check->value);
    switch (check->relation) {
    case RELATION_LESS:
        return result->value < check->value + within;
    case RELATION_GREATER:
        return result->value > check->value - within;
    default:
        return fabs(result->value - check->value) <= within;
    }
}

static void conclude(Measurements *all, size_t index, bool passed) {
    Measurement *const measurement = &all->list.items[index];
    measurement->verdict = passed ? VERDICT_PASSED : VERDICT_FAILED;
    samplers_count_user(&all->samplers, measurement->sampler, -1);
    if (!passed) {
        ARRAY_PUSH(all->failures, index);
    }
}

/* Called when a measurement's window ends. */
static void take_final_value(Measurements *all, size_t index) {
    Measurement *const measurement = &all->list.items[index];
    const Check *const check = measurement->check;
    if (measurement->verdict == VERDICT_UNREACHED) {
        measure(all, measurement);
        conclude(all, index,
                 !check || holds(measurement) ||
                     (all->policy.renews_hashes && check_is_renewable(check)));
    }
}

/* Narrows the range to values that lie between the check's bounds by more than rounding. */
static void narrow(Range *safe, const Check *check) {
    const double within = tolerance_for(check->within, check->value);
    const double reach = within - 2 * DBL_EPSILON * (fabs(check->value) + within);
    if (check->relation != RELATION_GREATER) {
        safe->high = min_of(safe->high, check->value + reach);
    }
    if (check->relation != RELATION_LESS) {
        safe->low = max_of(safe->low, check->value - reach);
    }
}

/* Whether `safe` alone shows that the new sample passes the checks that the last one passed. */
static bool is_known_to_hold(Sampler *sampler, int64_t tick) {
    const double before = sampler->last_value;
    const bool has_value = gauge_read(&sampler->gauge, tick, &sampler->last_value);
    const double value = sampler->last_value;
    return has_value && !sampler->gauge.is_undefined &&
           sampler->gauge.probe.quantity != QUANTITY_HASH &&
           (value == before || (value > sampler->safe.low && value < sampler->safe.high));
}

/* Most samples need only be compared with the narrowest bounds, however many checks there are. */
static void test_always_checks(Measurements *all, Sampler *sampler, int64_t tick) {
    Indices *const always_checks = &sampler->always_checks;
    if (!is_known_to_hold(sampler, tick) || sampler->tested == 0) {
        sampler->tested = 0;
        sampler->safe = (Range){-HUGE_VAL, HUGE_VAL};
    }
    for (size_t i = sampler->tested; i < always_checks->count; i++) {
        Measurement *const measurement = &all->list.items[always_checks->items[i]];
        if (measurement->verdict != VERDICT_UNREACHED) {
            continue;
        }
        measure(all, measurement);
        if (holds(measurement)) {
            measurement->held_since = int64_min(measurement->held_since, measurement->tick);
            narrow(&sampler->safe, measurement->check);
            always_checks->items[sampler->tested++] = always_checks->items[i];
        } else {
            conclude(all, always_checks->items[i], false);
        }
    }
    always_checks->count = sampler->tested;
}

static void run_samplers(Measurements *all, const Sources *sources, bool after_frame) {
    Samplers *const samplers = &all->samplers;
    if (samplers->list.count > 0) {
        samplers_update(all, sources->now);
    }
    for (size_t i = 0; i < samplers->running.count; i++) {
        Sampler *const sampler = &samplers->list.items[samplers->running.items[i]];
        const Basis basis = basis_of(&sampler->gauge.probe);
        const Instant now = sources->now[basis];
        if (gauge_is_due(sampler->gauge.probe, all->lane, after_frame) &&
            (gauge_sample(&sampler->gauge, sources->lanes[basis],
                          when_has_come(*sampler->from, now)) ||
             sampler->gauge.is_undefined)) {
            test_always_checks(all, sampler, now.tick);
        }
    }
}

static void end_those_awaiting_frame(Measurements *all) {
    for (size_t i = 0; i < all->awaiting_frame.count; i++) {
        take_final_value(all, all->awaiting_frame.items[i]);
    }
    all->awaiting_frame.count = 0;
}

static void reopen(Measurement *measurement) {
    measurement->verdict = VERDICT_UNREACHED;
    measurement->is_stale = false;
}

void measurements_start(Measurements *all) {
    for (size_t i = all->check_count; i < all->list.count; i++) {
        reopen(&all->list.items[i]);
    }
    for_each_basis(all->ends, schedule_restart);
    samplers_go_back(all, -1);
    measurements_after_tick(all);
    end_those_awaiting_frame(all);
}

/* Real time cannot be rewound, so a window that ended at a real time keeps its result. */
void measurements_follow_branch(Measurements *all) {
    const Instant branch = all->lane->last_branch;
    schedule_reopen(&all->ends[OF_FINAL_TICKS], branch);
    schedule_reopen(&all->ends[OF_FRAMES], branch);
    for (size_t i = 0; i < all->list.count; i++) {
        Measurement *const measurement = &all->list.items[i];
        if (measurement->held_since > branch.tick) {
            measurement->held_since = NEVER;
        }
        if (measurement->verdict != VERDICT_SKIPPED && measurement->until->kind != WHEN_REAL &&
            measurement->tick > branch.tick) {
            reopen(measurement);
            /* Its tick is before the branch, but the frame that it had waited for was discarded. */
            const When until = *measurement->until;
            if ((until.kind == WHEN_TICK || until.kind == WHEN_GAME) &&
                when_has_come(until, branch)) {
                ARRAY_PUSH(all->awaiting_frame, i);
            }
        }
    }
    samplers_go_back(all, branch.tick);
}

/* The lane may now be before the `from` of an `always` check, where that check need not hold. */
void measurements_follow_rewind(Measurements *all) {
    samplers_restart_always(&all->samplers);
    for (size_t i = all->check_count; i < all->list.count; i++) {
        const Measurement *const readout = &all->list.items[i];
        if (readout->sampler != NO_SAMPLER && !gauge_needs_history(*readout->probe)) {
            gauge_sample(&all->samplers.list.items[readout->sampler].gauge, all->lane, true);
        }
    }
}

/* A window of the frames that ends at a tick also takes in the rest of that tick's frame. */
static void await_frame(Measurements *all, Instant now) {
    for (size_t index = 0; schedule_take_at_tick(&all->ends[OF_FRAMES], now, &index);) {
        ARRAY_PUSH(all->awaiting_frame, index);
    }
}

static void end_real_windows(Measurements *all, Basis basis) {
    for (size_t index = 0;
         schedule_take_assigned(&all->ends[basis], last_read(all->lane, basis), &index);) {
        take_final_value(all, index);
    }
}

void measurements_after_tick(Measurements *all) {
    Sources sources;
    if (all->list.count == 0) {
        return;
    }
    find_sources(&sources, all->lane);
    run_samplers(all, &sources, false);
    for (size_t index = 0;
         schedule_take_at_tick(&all->ends[OF_FINAL_TICKS], sources.now[OF_FINAL_TICKS], &index);) {
        take_final_value(all, index);
    }
    end_real_windows(all, OF_FINAL_TICKS);
    await_frame(all, sources.now[OF_FRAMES]);
}

void measurements_after_frame(Measurements *all) {
    Sources sources;
    if (all->list.count == 0) {
        return;
    }
    find_sources(&sources, all->lane);
    run_samplers(all, &sources, true);
    await_frame(all, sources.now[OF_FRAMES]);
    end_those_awaiting_frame(all);
    for (Basis basis = 0; basis < BASIS_COUNT; basis++) {
        schedule_assign_tick(&all->ends[basis], sources.now[basis], all->lane->state.tick);
        end_real_windows(all, basis);
    }
}

void measurements_finish(Measurements *all) {
    const bool blown_up = world_status(all->lane->state.world).condition == WORLD_BLOWN_UP;
    end_real_windows(all, OF_FINAL_TICKS);
    for (size_t i = 0; i < all->list.count; i++) {
        const Measurement *const measurement = &all->list.items[i];
        const WhenKind until = measurement->until->kind;
        /* A lane that has blown up stays so at every later time. */
        const bool settled_early = blown_up && measurement->probe->quantity == QUANTITY_BLOWN_UP;
        const bool is_played = until == WHEN_TAPE && all->lane->has_played_tape;
        if (!measurement->check || until == WHEN_END || settled_early || is_played) {
            take_final_value(all, i);
        } else if (measurement->held_since != NEVER && measurement->verdict == VERDICT_UNREACHED) {
            conclude(all, i, true);
        }
    }
}

void measurements_outdate(Measurements *all) {
    for (size_t i = all->check_count; i < all->list.count; i++) {
        all->list.items[i].is_stale = all->list.items[i].verdict != VERDICT_UNREACHED;
    }
}

bool checks_await_frame(const Measurements *all) {
    bool awaits = false;
    for (size_t i = 0; i < all->awaiting_frame.count && !awaits; i++) {
        awaits = all->awaiting_frame.items[i] < all->check_count;
    }
    return awaits;
}

const Measurement *checks_take_failure(Measurements *all) {
    Indices *const failures = &all->failures;
    return failures->count > 0 ? &all->list.items[failures->items[--failures->count]] : NULL;
}

/* After a rewind, even a summary that is final shows what it was at that tick. */
Measurement readout_now(const Measurements *all, int index) {
    Measurement readout = all->list.items[all->check_count + (size_t)index];
    const bool is_summary = readout.probe->summary != SUMMARY_NONE;
    if (readout.verdict == VERDICT_UNREACHED && all->lane->peer.is_active &&
        !needs_sampler(&readout)) {
        measure_afresh(&readout, all->lane); /* The screen shows a peer's predicted state. */
    } else if ((readout.verdict == VERDICT_UNREACHED || is_summary) &&
               readout.sampler != NO_SAMPLER) {
        read_gauge(&readout, &all->samplers.list.items[readout.sampler].gauge, all->lane);
    }
    return readout;
}
