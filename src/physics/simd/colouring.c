#include "colouring.h"

#include <string.h>

void colouring_free(Colouring *colouring) {
    FREE_ALL(colouring->colour_sets.items, colouring->cursors.items, colouring->colour_of.items);
}

size_t colouring_colour_count(const Colouring *colouring) {
    size_t count = 0;
    for (size_t i = 0; i < colouring->colour_of.count; i++) {
        const size_t colour = (size_t)colouring->colour_of.items[i];
        count = colour >= count ? colour + 1 : count;
    }
    return count;
}

void colouring_reserve(Colouring *colouring, size_t batches) {
    ARRAY_RESERVE(colouring->colour_of, batches + 1);
}

void colouring_clear(Colouring *colouring, const World *world, IndexList slots) {
    ARRAY_EXTEND(colouring->colour_sets, world->bodies.count);
    ColourSet *const sets = colouring->colour_sets.items;
    for (size_t i = 0; i < slots.count; i++) {
        sets[slots.items[i]] = (ColourSet){0, 0};
    }
    ARRAY_EXTEND(colouring->cursors, TRACKED_COLOURS);
    for (size_t i = 0; i < colouring->colour_of.count; i++) {
        colouring->cursors.items[colouring->colour_of.items[i]] = 0;
    }
    colouring->colour_of.count = 0;
}

size_t colouring_overflow(Colouring *colouring, Slot a, Slot b, bool dynamic_a, bool dynamic_b) {
    ColourSet *const sets = colouring->colour_sets.items;
    const int32_t of_a = dynamic_a ? sets[a].beyond : 0;
    const int32_t of_b = dynamic_b ? sets[b].beyond : 0;
    const int32_t late = of_a > of_b ? of_a : of_b;
    sets[a].beyond = sets[b].beyond = late + 1;
    ARRAY_EXTEND(colouring->cursors, TRACKED_COLOURS + (size_t)late + 1);
    return TRACKED_COLOURS + (size_t)late;
}

/* A counting sort, with the counts kept in the list's spare end. */
void colouring_order(const Colouring *colouring, bool in_twos, IndexList *order) {
    const size_t colours = colouring_colour_count(colouring);
    const size_t batches = colouring->colour_of.count;
    order->count = 0;
    if (batches == 0) {
        return;
    }
    int32_t *const starts = ARRAY_RESERVE(*order, batches + 2 * colours) + batches + colours;
    memset(starts, 0, colours * sizeof *starts);
    for (size_t i = 0; i < batches; i++) {
        starts[colouring->colour_of.items[i]]++;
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
        order->items[starts[colouring->colour_of.items[i]]++] = (int32_t)i;
    }
}
