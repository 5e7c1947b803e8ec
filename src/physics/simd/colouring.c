#include "colouring.h"

#include <stdlib.h>
#include <string.h>

void timetable_free(Timetable *table) {
    free(table->palettes.items);
    free(table->colours.items);
    free(table->colour_of.items);
}

void timetable_restart(Timetable *table) {
    table->colours.count = table->colour_of.count = 0;
}

void timetable_clear(Timetable *table, const World *world) {
    if (table->colour_of.count > 0 || table->palettes.count < world->bodies.count) {
        table->palettes.count = world->bodies.count;
        ARRAY_RESERVE(table->palettes, table->palettes.count);
        memset(table->palettes.items, 0, table->palettes.count * sizeof(Palette));
    }
    timetable_restart(table);
}

int32_t timetable_late_colour(Palette *a, Palette *b) {
    const int32_t late = a->beyond > b->beyond ? a->beyond : b->beyond;
    a->beyond = b->beyond = late + 1;
    return TRACKED_COLOURS + late;
}

void timetable_open_batch(Timetable *table, int32_t colour) {
    while (table->colours.count <= (size_t)colour) {
        ARRAY_PUSH(table->colours, (Colour){END_OF_LIST, BATCH_WIDTH});
    }
    table->colours.items[colour] = (Colour){(int32_t)table->colour_of.count, 0};
    ARRAY_PUSH(table->colour_of, colour);
}

/* A counting sort, with the counts kept in the list's spare end. */
void timetable_order(const Timetable *table, bool in_twos, IndexList *order) {
    const size_t colours = table->colours.count;
    const size_t batches = table->colour_of.count;
    order->count = 0;
    if (batches == 0) {
        return;
    }
    int32_t *const starts = ARRAY_RESERVE(*order, batches + 2 * colours) + batches + colours;
    memset(starts, 0, colours * sizeof *starts);
    for (size_t i = 0; i < batches; i++) {
        starts[table->colour_of.items[i]]++;
    }
    for (size_t colour = 0; colour < colours; colour++) {
        const size_t count = (size_t)starts[colour];
        starts[colour] = (int32_t)order->count;
        order->count += count;
        if (in_twos && count % 2 != 0) {
            order->items[order->count++] = END_OF_LIST;
        }
    }
    for (size_t i = 0; i < batches; i++) {
        order->items[starts[table->colour_of.items[i]]++] = (int32_t)i;
    }
}
