#include "windows.h"

#include <string.h>

static const When FROM_THE_START = {.kind = WHEN_TICK};

typedef struct {
    Trial *trial;
} Member;

static const Check *check_of(const void *member) {
    return ((const Member *)member)->trial->result.check;
}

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

/* Only a summary depends on where its window opens. */
static const When *opening_of(const Check *check) {
    return check->probe.summary == SUMMARY_NONE && check->when.kind == WHEN_ALWAYS
               ? &FROM_THE_START
               : timed(&check->from);
}

/* 0 for two checks that can share a window. */
static int compare_members(const void *left, const void *right) {
    const Check *const a = check_of(left);
    const Check *const b = check_of(right);
    const int orders[] = {
        compare_subjects(&a->probe, &b->probe),
        ORDER_OF(a->probe.summary, b->probe.summary),
        ORDER_OF(a->when.kind == WHEN_ALWAYS, b->when.kind == WHEN_ALWAYS),
        when_compare(opening_of(a), opening_of(b)),
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(orders) && orders[i] == 0) {
        i++;
    }
    return orders[i];
}

static size_t add_window(Windows *windows, Probe probe, const When *from, size_t feeder) {
    const size_t index = windows->list.count;
    ARRAY_PUSH(windows->list, (Window){.gauge.probe = probe, .from = from, .feeder = feeder});
    agenda_add(&windows->openings, from, index);
    return index;
}

void windows_init(Windows *windows, Trial *trials, size_t count) {
    ARRAY_OF(Member) members = {0};
    for (size_t i = 0; i < count; i++) {
        const Check *const check = trials[i].result.check;
        trials[i].window = NO_WINDOW;
        if (check->when.kind == WHEN_ALWAYS || gauge_needs_history(check->probe)) {
            ARRAY_PUSH(members, (Member){&trials[i]});
        }
    }
    ARRAY_SORT(members, compare_members);
    size_t feeder = NO_WINDOW;
    for (size_t i = 0; i < members.count; i++) {
        const Member *const member = &members.items[i];
        const Check *const check = check_of(member);
        if (i == 0 || compare_subjects(&check_of(member - 1)->probe, &check->probe) != 0) {
            Probe plain = check->probe;
            plain.summary = SUMMARY_NONE;
            feeder = gauge_needs_history(plain)
                         ? add_window(windows, plain, &FROM_THE_START, NO_WINDOW)
                         : NO_WINDOW;
        }
        if (i == 0 || compare_members(member - 1, member) != 0) {
            add_window(windows, check->probe, opening_of(check), feeder);
        }
        member->trial->window = windows->list.count - 1;
        if (check->when.kind == WHEN_ALWAYS) {
            agenda_add(&windows->joinings, timed(&check->from), (size_t)(member->trial - trials));
        }
    }
    agenda_sort(&windows->openings);
    agenda_sort(&windows->joinings);
    free(members.items);
}

void windows_free(Windows *windows) {
    for (size_t i = 0; i < windows->list.count; i++) {
        gauge_clear(&windows->list.items[i].gauge);
        free(windows->list.items[i].standing.items);
    }
    agenda_free(&windows->openings);
    agenda_free(&windows->joinings);
    FREE_ALL(windows->list.items, windows->open.items);
}

void windows_count_user(Windows *windows, size_t index, int change) {
    for (; index != NO_WINDOW; index = windows->list.items[index].feeder) {
        windows->list.items[index].users += change;
    }
}

void windows_rejoin(Windows *windows) {
    for (size_t i = 0; i < windows->list.count; i++) {
        windows->list.items[i].standing.count = windows->list.items[i].tested = 0;
    }
    agenda_restart(&windows->joinings);
}

void windows_go_back(Windows *windows, int64_t tick, const Trial *trials, size_t count) {
    for (size_t i = 0; i < windows->list.count; i++) {
        Window *const window = &windows->list.items[i];
        gauge_forget_after(&window->gauge, tick);
        window->users = 0;
    }
    for (size_t i = 0; i < count; i++) {
        windows_count_user(windows, trials[i].window,
                           trials[i].result.verdict == VERDICT_UNREACHED);
    }
    windows->open.count = 0;
    agenda_restart(&windows->openings);
    windows_rejoin(windows);
}

static bool take_due(Agenda *agenda, Instant now, size_t *index) {
    return agenda_take_at_tick(agenda, now, index) || agenda_take_at_frame(agenda, now, index);
}

void windows_update(Windows *windows, Instant now, const Trial *trials) {
    for (size_t index = 0; take_due(&windows->joinings, now, &index);) {
        ARRAY_PUSH(windows->list.items[trials[index].window].standing, index);
    }
    for (size_t index = 0; take_due(&windows->openings, now, &index);) {
        Window *const window = &windows->list.items[index];
        if (window->feeder != NO_WINDOW) {
            const Gauge *const fed = &windows->list.items[window->feeder].gauge;
            window->gauge.has_pose = fed->has_pose;
            window->gauge.pose = fed->pose;
            window->gauge.cuts = fed->cuts;
        }
        ARRAY_PUSH(windows->open, index);
    }
    size_t kept = 0;
    for (size_t i = 0; i < windows->open.count; i++) {
        windows->open.items[kept] = windows->open.items[i];
        kept += windows->list.items[windows->open.items[i]].users > 0;
    }
    windows->open.count = kept;
}
