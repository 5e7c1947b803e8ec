/* Greedy graph colouring, which packs constraints into batches: each gets a colour that no other
 * constraint of its dynamic bodies has. The batches of one colour are independent of each other. */
#ifndef PHYSICS_SIMD_COLOURING_H
#define PHYSICS_SIMD_COLOURING_H

#include "kernels.h"

/* The first colours are tracked exactly. A body with more constraints takes ever later ones. */
enum { TRACKED_COLOURS = 32 };

typedef struct {
    uint32_t tracked; /* a bit for each colour that it has */
    int32_t beyond;   /* how many of the later colours it has passed */
} ColourSet;

typedef struct {
    int32_t batch;  /* its newest, or END_OF_LIST */
    int32_t filled; /* elements of that batch */
} Colour;

/* All zeros is ready for colouring_clear. */
typedef struct {
    ARRAY_OF(ColourSet) colour_sets; /* by slot */
    ARRAY_OF(Colour) colours; /* its room past the count, up to TRACKED_COLOURS, is of full ones */
    IndexList colour_of;      /* by batch */
} Colouring;

typedef struct {
    int32_t batch; /* numbered in the order in which they were first needed */
    int elem;
} BatchSlot;

void colouring_free(Colouring *colouring);
/* Starts again, for these bodies and any that it has never seen. */
void colouring_clear(Colouring *colouring, const World *world, IndexList slots);
/* Starts again, for bodies that it has not seen since it was cleared. */
void colouring_restart(Colouring *colouring);
/* Lists the batches colour by colour. If `in_twos`, END_OF_LIST makes each colour's number even. */
void colouring_order(const Colouring *colouring, bool in_twos, IndexList *order);

/* colouring_add needs room for one batch more than there are. */
void colouring_reserve(Colouring *colouring, size_t batches);
/* Its rare part. */
int32_t colouring_overflow(Colouring *colouring, const World *world, Slot a, Slot b);

/* Whether a colour needs a new batch cannot be predicted, so this does not branch on it. */
HOT BatchSlot colouring_add(Colouring *colouring, const World *world, Slot a, Slot b) {
    ColourSet *const sets = colouring->colour_sets.items;
    const uint32_t of_a = collider_is_dynamic(&world->colliders.items[a]) ? sets[a].tracked : 0;
    const uint32_t of_b = collider_is_dynamic(&world->colliders.items[b]) ? sets[b].tracked : 0;
    const uint32_t taken = of_a | of_b;
    const uint32_t bit = ~taken & (taken + 1);
    sets[a].tracked = of_a | bit;
    sets[b].tracked = of_b | bit;
    const size_t index =
        (size_t)(__builtin_expect(bit != 0, true) ? __builtin_ctz(bit)
                                                  : colouring_overflow(colouring, world, a, b));
    if (__builtin_expect(index >= colouring->colours.count, false)) {
        colouring->colours.count = index + 1;
    }
    Colour *const colour = &colouring->colours.items[index];
    const size_t batches = colouring->colour_of.count;
    const uint32_t opens = (uint32_t)colour->filled / BATCH_WIDTH;
    const BatchSlot slot = {colour->batch + (((int32_t)batches - colour->batch) & -(int32_t)opens),
                            colour->filled & (BATCH_WIDTH - 1)};
    colouring->colour_of.items[batches] = (int32_t)index;
    colouring->colour_of.count = batches + opens;
    *colour = (Colour){slot.batch, slot.elem + 1};
    return slot;
}

#endif
