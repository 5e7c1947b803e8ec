/* A schedule's three queues, one for each kind of time. */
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
    const int queue = when->kind == WHEN_TICK   ? BY_TICK
                      : when->kind == WHEN_GAME ? BY_GAME_TIME
                      : when->kind == WHEN_REAL ? BY_REAL_TIME
                                                : QUEUE_COUNT;
    if (queue < QUEUE_COUNT) {
        ARRAY_PUSH(schedule->queues[queue].list, (Scheduled){when, .index = index});
    }
}

static int compare_scheduled(const void *left, const void *right) {
    const Scheduled *const a = left;
    const Scheduled *const b = right;
    const int by_time = when_compare(a->when, b->when);
    return by_time != 0 ? by_time : ORDER_OF(a->index, b->index);
}

void schedule_sort(Schedule *schedule) {
    for (int i = 0; i < QUEUE_COUNT; i++) {
        ARRAY_SORT(schedule->queues[i].list, compare_scheduled);
    }
}

void schedule_free(Schedule *schedule) {
    for (int i = 0; i < QUEUE_COUNT; i++) {
        free(schedule->queues[i].list.items);
    }
}

static bool has_more(const ScheduleQueue *queue) {
    return queue->next < queue->list.count;
}

/* Returns SIZE_MAX if nothing is due. */
static size_t due_index(const ScheduleQueue *queue, Instant now) {
    const bool is_due = has_more(queue) && when_has_come(*queue->list.items[queue->next].when, now);
    return is_due ? queue->list.items[queue->next].index : SIZE_MAX;
}

static bool take(ScheduleQueue *queue, size_t due, size_t *index) {
    *index = due;
    queue->next += due != SIZE_MAX;
    return due != SIZE_MAX;
}

/* If both queues have something due, the lower index goes first. */
bool schedule_take_at_tick(Schedule *schedule, Instant now, size_t *index) {
    const size_t by_tick = due_index(&schedule->queues[BY_TICK], now);
    const size_t by_game_time = due_index(&schedule->queues[BY_GAME_TIME], now);
    return by_tick < by_game_time ? take(&schedule->queues[BY_TICK], by_tick, index)
                                  : take(&schedule->queues[BY_GAME_TIME], by_game_time, index);
}

bool schedule_take_at_frame(Schedule *schedule, Instant now, size_t *index) {
    ScheduleQueue *const queue = &schedule->queues[BY_REAL_TIME];
    return take(queue, due_index(queue, now), index);
}

void schedule_assign_tick(Schedule *schedule, Instant now, int64_t tick) {
    ScheduleQueue *const queue = &schedule->queues[BY_REAL_TIME];
    while (queue->assigned < queue->list.count &&
           when_has_come(*queue->list.items[queue->assigned].when, now)) {
        queue->list.items[queue->assigned++].tick = tick;
    }
}

bool schedule_take_assigned(Schedule *schedule, int64_t last_read, size_t *index) {
    ScheduleQueue *const queue = &schedule->queues[BY_REAL_TIME];
    const bool is_due =
        queue->next < queue->assigned && queue->list.items[queue->next].tick <= last_read;
    return take(queue, is_due ? queue->list.items[queue->next].index : SIZE_MAX, index);
}

void schedule_restart(Schedule *schedule) {
    for (int i = 0; i < QUEUE_COUNT; i++) {
        schedule->queues[i].next = schedule->queues[i].assigned = 0;
    }
}

static void reopen_queue(ScheduleQueue *queue, Instant now) {
    while (queue->next > 0 && !when_has_come(*queue->list.items[queue->next - 1].when, now)) {
        queue->next--;
    }
}

void schedule_reopen(Schedule *schedule, Instant now) {
    reopen_queue(&schedule->queues[BY_TICK], now);
    reopen_queue(&schedule->queues[BY_GAME_TIME], now);
}

void schedule_mark_to_come(const Schedule *schedule, Instant now, bool *is_to_come) {
    Schedule reopened = *schedule;
    schedule_reopen(&reopened, now);
    for (int i = 0; i < QUEUE_COUNT; i++) {
        const ScheduleQueue *const queue = &reopened.queues[i];
        for (size_t next = queue->next; next < queue->list.count; next++) {
            is_to_come[queue->list.items[next].index] = true;
        }
    }
}

bool schedule_is_done(const Schedule *schedule) {
    return !has_more(&schedule->queues[BY_TICK]) && !has_more(&schedule->queues[BY_GAME_TIME]) &&
           !schedule_awaits_real_time(schedule);
}

bool schedule_awaits_real_time(const Schedule *schedule) {
    return has_more(&schedule->queues[BY_REAL_TIME]);
}
