/* The impacts that have been predicted, in a binary heap with the earliest first. */
#ifndef PHYSICS_IMPACT_QUEUE_H
#define PHYSICS_IMPACT_QUEUE_H

#include "physics/state.h"

typedef struct {
    double time; /* before the end of the substep */
    int32_t pair;
    Slot a, b;
    uint32_t impacts; /* the sum of the two bodies' counts when it was predicted */
} ImpactEvent;

typedef ARRAY_OF(ImpactEvent) ImpactQueue;

/* Events that tie are of one pair and one moment, and all but one of them are outdated. */
static inline bool precedes(ImpactEvent a, ImpactEvent b) {
    return a.time > b.time || (a.time == b.time && a.pair < b.pair);
}

static inline void queue_push(ImpactQueue *queue, ImpactEvent event) {
    ARRAY_PUSH(*queue, event);
    ImpactEvent *const heap = queue->items;
    size_t hole = queue->count - 1;
    for (; hole > 0 && precedes(event, heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = event;
}

static inline ImpactEvent queue_pop(ImpactQueue *queue) {
    ImpactEvent *const heap = queue->items;
    const ImpactEvent next = heap[0];
    const size_t count = --queue->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], heap[count])) {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = heap[count];
    return next;
}

#endif
