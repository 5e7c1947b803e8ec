#include "ticklab/lane/schedule.h"

int when_compare(const When *a, const When *b) {
    if (a->kind != b->kind) {
        return ORDER_OF(a->kind, b->kind);
    }
    return a->kind == WHEN_TICK ? ORDER_OF(a->tick, b->tick) : span_compare(a->time, b->time);
}

bool when_has_come(When when, Instant now) {
    switch (when.kind) {
    case WHEN_TICK:
        return now.tick >= when.tick;
    case WHEN_GAME:
        return span_compare(now.game.elapsed, when.time) >= 0;
    case WHEN_REAL:
        return now.real >= span_ceil(when.time);
    default:
        return true;
    }
}

void schedule_add(Schedule *schedule, const When *when, size_t index) {
    ScheduleQueue *const queue = when->kind == WHEN_TICK   ? &schedule->by_tick
                                 : when->kind == WHEN_GAME ? &schedule->by_game
                                 : when->kind == WHEN_REAL ? &schedule->by_real
                                                           : NULL;
    if (queue) {
        ARRAY_PUSH(queue->list, (Scheduled){when, index});
    }
}

static int compare_scheduled(const void *left, const void *right) {
    const Scheduled *const a = left;
    const Scheduled *const b = right;
    const int by_time = when_compare(a->when, b->when);
    return by_time != 0 ? by_time : ORDER_OF(a->index, b->index);
}

void schedule_sort(Schedule *schedule) {
    ARRAY_SORT(schedule->by_tick.list, compare_scheduled);
    ARRAY_SORT(schedule->by_game.list, compare_scheduled);
    ARRAY_SORT(schedule->by_real.list, compare_scheduled);
}

void schedule_free(Schedule *schedule) {
    FREE_ALL(schedule->by_tick.list.items, schedule->by_game.list.items,
             schedule->by_real.list.items);
}

/* SIZE_MAX if nothing is due. */
static size_t due_index(const ScheduleQueue *queue, Instant now) {
    if (queue->next == queue->list.count) {
        return SIZE_MAX;
    }
    const Scheduled *const head = &queue->list.items[queue->next];
    return when_has_come(*head->when, now) ? head->index : SIZE_MAX;
}

static bool take(ScheduleQueue *queue, size_t due, size_t *index) {
    *index = due;
    queue->next += due != SIZE_MAX;
    return due != SIZE_MAX;
}

bool schedule_take_at_tick(Schedule *schedule, Instant now, size_t *index) {
    const size_t by_tick = due_index(&schedule->by_tick, now);
    const size_t by_game = due_index(&schedule->by_game, now);
    return by_tick < by_game ? take(&schedule->by_tick, by_tick, index)
                             : take(&schedule->by_game, by_game, index);
}

bool schedule_take_at_frame(Schedule *schedule, Instant now, size_t *index) {
    return take(&schedule->by_real, due_index(&schedule->by_real, now), index);
}

void schedule_restart(Schedule *schedule) {
    schedule->by_tick.next = schedule->by_game.next = schedule->by_real.next = 0;
}

static void reopen_queue(ScheduleQueue *queue, Instant now) {
    while (queue->next > 0 && !when_has_come(*queue->list.items[queue->next - 1].when, now)) {
        queue->next--;
    }
}

void schedule_reopen(Schedule *schedule, Instant now) {
    reopen_queue(&schedule->by_tick, now);
    reopen_queue(&schedule->by_game, now);
}

void schedule_mark_to_come(const Schedule *schedule, Instant now, bool *is_to_come) {
    Schedule reopened = *schedule;
    schedule_reopen(&reopened, now);
    const ScheduleQueue *const queues[] = {&reopened.by_tick, &reopened.by_game, &reopened.by_real};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        for (size_t next = queues[i]->next; next < queues[i]->list.count; next++) {
            is_to_come[queues[i]->list.items[next].index] = true;
        }
    }
}

bool schedule_is_done(const Schedule *schedule) {
    return schedule->by_tick.next == schedule->by_tick.list.count &&
           schedule->by_game.next == schedule->by_game.list.count &&
           !schedule_awaits_real_time(schedule);
}

bool schedule_awaits_real_time(const Schedule *schedule) {
    return schedule->by_real.next < schedule->by_real.list.count;
}
