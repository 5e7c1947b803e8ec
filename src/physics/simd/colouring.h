/* Greedy graph colouring, which packs constraints into batches: each gets a colour that no other
 * constraint of its dynamic bodies has. The batches of one colour are independent of each other. */
#ifndef PHYSICS_SIMD_COLOURING_H
#define PHYSICS_SIMD_COLOURING_H

#include "batches.h"

/* The first colours are tracked exactly. A body with more constraints takes ever later ones. */
enum { TRACKED_COLOURS = 32 };

typedef struct {
    uint32_t tracked; /* a bit for each colour that it has */
    int32_t beyond;   /* how many of the later colours it has passed */
} ColourSet;

/* A batch's number times BATCH_WIDTH, plus an element. */
typedef uint32_t BatchPosition;

/* All zeros is ready for colouring_clear. */
typedef struct Colouring {
    ARRAY_OF(ColourSet) colour_sets; /* by slot */
    /* By colour, the position after the last that it gave. */
    ARRAY_OF(BatchPosition) cursors;
    IndexList colour_of; /* by batch */
} Colouring;

void colouring_free(Colouring *colouring);
/* Starts again, for these bodies and any that it has never seen. */
void colouring_clear(Colouring *colouring, const World *world, IndexList slots);
size_t colouring_colour_count(const Colouring *colouring);
/* Lists the batches colour by colour. If `in_twos`, END_OF_LIST makes each colour's number even. */
void colouring_order(const Colouring *colouring, bool in_twos, IndexList *order);

/* colouring_add needs room for one batch more than there are. */
void colouring_reserve(Colouring *colouring, size_t batches);
/* The rare part of colouring_add, for bodies that have used up the tracked colours. */
size_t colouring_overflow(Colouring *colouring, Slot a, Slot b, bool dynamic_a, bool dynamic_b);

/* Whether a colour needs a new batch cannot be predicted, so this does not branch on it. */
HOT BatchPosition colouring_add(Colouring *colouring, Slot a, Slot b, bool dynamic_a,
                                bool dynamic_b) {
    ColourSet *const sets = colouring->colour_sets.items;
    const uint32_t of_a = dynamic_a ? sets[a].tracked : 0;
    const uint32_t of_b = dynamic_b ? sets[b].tracked : 0;
    const uint32_t free_ones = ~(of_a | of_b);
    const uint32_t bit = free_ones & -free_ones;
    sets[a].tracked = of_a | bit;
    sets[b].tracked = of_b | bit;
    const size_t colour = __builtin_expect(bit != 0, true)
                              ? (size_t)__builtin_ctz(bit)
                              : colouring_overflow(colouring, a, b, dynamic_a, dynamic_b);
    const size_t batches = colouring->colour_of.count;
    const BatchPosition cursor = colouring->cursors.items[colour];
    const bool opens = cursor % BATCH_WIDTH == 0;
    const BatchPosition position =
        cursor + (((BatchPosition)batches * BATCH_WIDTH - cursor) & -(BatchPosition)opens);
    colouring->cursors.items[colour] = position + 1;
    colouring->colour_of.items[batches] = (int32_t)colour;
    colouring->colour_of.count = batches + opens;
    return position;
}

#endif
