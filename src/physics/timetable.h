/* Packs constraints into batches that share no dynamic body. Each body still meets its constraints
 * in the order in which they were booked, just as it would in a scalar solver. */
#ifndef PHYSICS_TIMETABLE_H
#define PHYSICS_TIMETABLE_H

#include "kernels.h"

/* A place in the order of solving. Many stay empty, and get no batch. */
typedef struct {
    int32_t batch;
    int32_t filled;
    int32_t skip_to; /* when it is full: a later turn that may not be */
} Turn;

/* All zeros is ready for timetable_clear. */
typedef struct {
    ARRAY_OF(Turn) turns;
    IndexList free_from; /* by slot: the first turn that a body's next constraint may take */
    int32_t batch_count;
    int32_t spacing;
} Timetable;

typedef struct {
    int32_t batch; /* numbered in the order in which they were first needed */
    int lane;
} Seat;

void timetable_free(Timetable *table);
/* Starts again, for about `expected` constraints. */
void timetable_clear(Timetable *table, const World *world, size_t expected);
/* Starts again, for bodies that it has not seen since it was cleared. */
void timetable_restart(Timetable *table);
Seat timetable_book(Timetable *table, const World *world, Slot a, Slot b);

#endif
