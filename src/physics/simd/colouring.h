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
    ARRAY_OF(Colour) colours;
    IndexList colour_of; /* by batch */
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

/* The rare parts of colouring_add. */
int32_t colouring_overflow(ColourSet *a, ColourSet *b);
void colouring_open_batch(Colouring *colouring, int32_t colour);

static inline BatchSlot colouring_add(Colouring *colouring, const World *world, Slot a, Slot b) {
    ColourSet shared = {0, 0};
    ColourSet *const of_a = collider_is_dynamic(&world->colliders.items[a])
                                ? &colouring->colour_sets.items[a]
                                : &shared;
    ColourSet *const of_b = collider_is_dynamic(&world->colliders.items[b])
                                ? &colouring->colour_sets.items[b]
                                : &shared;
    const uint32_t taken = of_a->tracked | of_b->tracked;
    const int32_t index =
        taken != UINT32_MAX ? __builtin_ctz(~taken) : colouring_overflow(of_a, of_b);
    const uint32_t bit = ~taken & (taken + 1);
    of_a->tracked |= bit;
    of_b->tracked |= bit;
    if ((size_t)index >= colouring->colours.count ||
        colouring->colours.items[index].filled == BATCH_WIDTH) {
        colouring_open_batch(colouring, index);
    }
    Colour *const colour = &colouring->colours.items[index];
    return (BatchSlot){colour->batch, colour->filled++};
}

#endif
