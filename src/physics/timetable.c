#include "timetable.h"

#include <stdlib.h>
#include <string.h>

/* Where there are enough constraints, those that share a body are put this many batches apart, so
 * that a processor can work on the batches between while the first one's results are on their way.
 */
enum { SPACING = 4, ENOUGH_TO_SPACE = 128 };

void timetable_free(Timetable *table) {
    free(table->turns.items);
    free(table->free_from.items);
}

void timetable_restart(Timetable *table) {
    table->turns.count = 0;
    table->batch_count = 0;
}

void timetable_clear(Timetable *table, const World *world, size_t expected) {
    IndexList *const free_from = &table->free_from;
    if (table->batch_count > 0 || free_from->count < world->bodies.count) {
        free_from->count = world->bodies.count;
        memset(ARRAY_RESERVE(*free_from, free_from->count), 0,
               free_from->count * sizeof *free_from->items);
    }
    table->spacing = expected >= ENOUGH_TO_SPACE ? SPACING : 1;
    timetable_restart(table);
}

static int32_t first_turn_with_room(Timetable *table, int32_t from) {
    Turn *const turns = table->turns.items;
    int32_t turn = from;
    while ((size_t)turn < table->turns.count && turns[turn].filled == BATCH_WIDTH) {
        turn = turns[turn].skip_to;
    }
    if (turn > from) {
        turns[from].skip_to = turn;
    }
    while (table->turns.count <= (size_t)turn) {
        const int32_t next = (int32_t)table->turns.count + 1;
        ARRAY_PUSH(table->turns, (Turn){END_OF_LIST, 0, next});
    }
    return turn;
}

Seat timetable_book(Timetable *table, const World *world, Slot a, Slot b) {
    int32_t *const free_from = table->free_from.items;
    const int32_t index =
        first_turn_with_room(table, free_from[a] > free_from[b] ? free_from[a] : free_from[b]);
    free_from[a] = solid_is_dynamic(&world->solids.items[a]) ? index + table->spacing : 0;
    free_from[b] = solid_is_dynamic(&world->solids.items[b]) ? index + table->spacing : 0;
    Turn *const turn = &table->turns.items[index];
    turn->batch = turn->filled == 0 ? table->batch_count : turn->batch;
    table->batch_count += turn->filled == 0;
    return (Seat){turn->batch, turn->filled++};
}
