#include "samplers.h"

static const When FROM_THE_START = {.kind = WHEN_TICK};

static int compare_subjects(const Probe *a, const Probe *b) {
    if (a->quantity != b->quantity) {
        return ORDER_OF(a->quantity, b->quantity);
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

/* `always` checks of a plain quantity can share a sampler, wherever their own windows start. */
static const When *start_of(const Measurement *measurement) {
    return measurement->probe->summary == SUMMARY_NONE && is_always(measurement)
               ? &FROM_THE_START
               : timed(measurement->from);
}

typedef struct {
    Measurement *measurement;
} User;

/* 0 for two checks that can share a sampler. A readout needs its own, which stops with its window.
 */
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

static size_t add_sampler(Samplers *samplers, Probe probe, const When *from, size_t feeder) {
    const size_t index = samplers->list.count;
    ARRAY_PUSH(samplers->list, (Sampler){.gauge.probe = probe, .from = from, .feeder = feeder});
    agenda_add(&samplers->starts, from, index);
    return index;
}

void samplers_init(Measurements *all, bool is_shown) {
    Samplers *const samplers = &all->samplers;
    ARRAY_OF(User) users = {0};
    for (size_t i = 0; i < all->list.count; i++) {
        Measurement *const measurement = &all->list.items[i];
        measurement->sampler = NO_SAMPLER;
        if (is_always(measurement)) {
            agenda_add(&samplers->always_starts, timed(measurement->from), i);
        }
        if (is_always(measurement) || gauge_needs_history(*measurement->probe) ||
            (is_shown && !measurement->check)) {
            ARRAY_PUSH(users, (User){measurement});
        }
    }
    ARRAY_SORT(users, compare_users);
    size_t feeder = NO_SAMPLER;
    for (size_t i = 0; i < users.count; i++) {
        const User *const user = &users.items[i];
        const Probe *const probe = user->measurement->probe;
        if (i == 0 || compare_subjects(user[-1].measurement->probe, probe) != 0) {
            Probe plain = *probe;
            plain.summary = SUMMARY_NONE;
            feeder = gauge_needs_history(plain)
                         ? add_sampler(samplers, plain, &FROM_THE_START, NO_SAMPLER)
                         : NO_SAMPLER;
        }
        if (i == 0 || compare_users(user - 1, user) != 0) {
            add_sampler(samplers, *probe, start_of(user->measurement), feeder);
        }
        user->measurement->sampler = samplers->list.count - 1;
    }
    agenda_sort(&samplers->starts);
    agenda_sort(&samplers->always_starts);
    free(users.items);
}

void samplers_free(Samplers *samplers) {
    for (size_t i = 0; i < samplers->list.count; i++) {
        gauge_clear(&samplers->list.items[i].gauge);
        free(samplers->list.items[i].standing.items);
    }
    agenda_free(&samplers->starts);
    agenda_free(&samplers->always_starts);
    FREE_ALL(samplers->list.items, samplers->running.items);
}

void samplers_count_user(Samplers *samplers, size_t index, int change) {
    for (; index != NO_SAMPLER; index = samplers->list.items[index].feeder) {
        samplers->list.items[index].users += change;
    }
}

void samplers_restart_always(Samplers *samplers) {
    for (size_t i = 0; i < samplers->list.count; i++) {
        samplers->list.items[i].standing.count = samplers->list.items[i].tested = 0;
    }
    agenda_restart(&samplers->always_starts);
}

void samplers_go_back(Measurements *all, int64_t tick) {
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
    agenda_restart(&samplers->starts);
    samplers_restart_always(samplers);
}

static bool take_due(Agenda *agenda, Instant now, size_t *index) {
    return agenda_take_at_tick(agenda, now, index) || agenda_take_at_frame(agenda, now, index);
}

void samplers_update(Measurements *all, Instant now) {
    Samplers *const samplers = &all->samplers;
    for (size_t index = 0; take_due(&samplers->always_starts, now, &index);) {
        ARRAY_PUSH(samplers->list.items[all->list.items[index].sampler].standing, index);
    }
    for (size_t index = 0; take_due(&samplers->starts, now, &index);) {
        Sampler *const sampler = &samplers->list.items[index];
        if (sampler->feeder != NO_SAMPLER) {
            const Gauge *const fed = &samplers->list.items[sampler->feeder].gauge;
            sampler->gauge.has_pose = fed->has_pose;
            sampler->gauge.pose = fed->pose;
            sampler->gauge.cuts = fed->cuts;
        }
        ARRAY_PUSH(samplers->running, index);
    }
    size_t kept = 0;
    for (size_t i = 0; i < samplers->running.count; i++) {
        samplers->running.items[kept] = samplers->running.items[i];
        kept += samplers->list.items[samplers->running.items[i]].users > 0;
    }
    samplers->running.count = kept;
}
