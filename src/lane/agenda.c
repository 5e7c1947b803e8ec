#include "ticklab/lane/agenda.h"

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

void agenda_add(Agenda *agenda, const When *when, size_t index) {
    AgendaQueue *const queue = when->kind == WHEN_TICK   ? &agenda->by_tick
                               : when->kind == WHEN_GAME ? &agenda->by_game
                               : when->kind == WHEN_REAL ? &agenda->by_real
                                                         : NULL;
    if (queue) {
        ARRAY_PUSH(queue->list, (Appointment){when, index});
    }
}

static int compare_appointments(const void *left, const void *right) {
    const Appointment *const a = left;
    const Appointment *const b = right;
    const int by_time = when_compare(a->when, b->when);
    return by_time != 0 ? by_time : ORDER_OF(a->index, b->index);
}

void agenda_sort(Agenda *agenda) {
    ARRAY_SORT(agenda->by_tick.list, compare_appointments);
    ARRAY_SORT(agenda->by_game.list, compare_appointments);
    ARRAY_SORT(agenda->by_real.list, compare_appointments);
}

void agenda_free(Agenda *agenda) {
    FREE_ALL(agenda->by_tick.list.items, agenda->by_game.list.items, agenda->by_real.list.items);
}

/* SIZE_MAX if nothing is due. */
static size_t due_index(const AgendaQueue *queue, Instant now) {
    if (queue->next == queue->list.count) {
        return SIZE_MAX;
    }
    const Appointment *const head = &queue->list.items[queue->next];
    return when_has_come(*head->when, now) ? head->index : SIZE_MAX;
}

static bool take(AgendaQueue *queue, size_t due, size_t *index) {
    *index = due;
    queue->next += due != SIZE_MAX;
    return due != SIZE_MAX;
}

bool agenda_take_at_tick(Agenda *agenda, Instant now, size_t *index) {
    const size_t by_tick = due_index(&agenda->by_tick, now);
    const size_t by_game = due_index(&agenda->by_game, now);
    return by_tick < by_game ? take(&agenda->by_tick, by_tick, index)
                             : take(&agenda->by_game, by_game, index);
}

bool agenda_take_at_frame(Agenda *agenda, Instant now, size_t *index) {
    return take(&agenda->by_real, due_index(&agenda->by_real, now), index);
}

void agenda_restart(Agenda *agenda) {
    agenda->by_tick.next = agenda->by_game.next = agenda->by_real.next = 0;
}

static void reopen_queue(AgendaQueue *queue, Instant now) {
    while (queue->next > 0 && !when_has_come(*queue->list.items[queue->next - 1].when, now)) {
        queue->next--;
    }
}

void agenda_reopen(Agenda *agenda, Instant now) {
    reopen_queue(&agenda->by_tick, now);
    reopen_queue(&agenda->by_game, now);
}

void agenda_mark_to_come(const Agenda *agenda, Instant now, bool *is_to_come) {
    Agenda reopened = *agenda;
    agenda_reopen(&reopened, now);
    const AgendaQueue *const queues[] = {&reopened.by_tick, &reopened.by_game, &reopened.by_real};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        for (size_t next = queues[i]->next; next < queues[i]->list.count; next++) {
            is_to_come[queues[i]->list.items[next].index] = true;
        }
    }
}

bool agenda_is_done(const Agenda *agenda) {
    return agenda->by_tick.next == agenda->by_tick.list.count &&
           agenda->by_game.next == agenda->by_game.list.count && !agenda_awaits_real_time(agenda);
}

bool agenda_awaits_real_time(const Agenda *agenda) {
    return agenda->by_real.next < agenda->by_real.list.count;
}
