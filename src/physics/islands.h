/* Islands: the sets of moving bodies that pairs and links connect. Static bodies connect nothing.
 * Every limit on the work of a step is an island's own, so that no crowd uses up another's. */
#ifndef PHYSICS_ISLANDS_H
#define PHYSICS_ISLANDS_H

#include "scratch.h"

/* What an island has spent on impacts in a slice; tuning.h has the limits. */
typedef struct {
    uint64_t slice; /* the slice for which it is valid */
    int64_t effort_left;
    int32_t lossy_drawn, vital_drawn;
} Budget;

/* The islands are found when they are first needed. All zeros is ready for use. */
typedef struct Islands {
    IndexList parents, sizes; /* by slot, as in base/sets.h */
    ARRAY_OF(Budget) budgets;
    uint64_t slice;
    int64_t shared_effort;
    bool known;
} Islands;

void islands_destroy(Islands *islands);
/* For when pairs, links or bodies have gone, or bodies have changed their type. */
void islands_forget(World *world);
void islands_note_pair(World *world, Slot a, Slot b);
/* Gives every island a new budget. */
void islands_start_slice(World *world);

/* An island is known by its lowest slot. */
Slot island_of(World *world, Slot slot);
int32_t island_size(World *world, Slot slot);
Budget *island_budget(World *world, Slot slot);

/* What is left of the effort (see EFFORT in tuning.h) that a body may draw on. The region's shared
 * effort is spent first, so that most slices need not find the islands. */
static inline int64_t *island_effort(World *world, Slot slot) {
    int64_t *const shared = &world->scratch->islands->shared_effort;
    return *shared > 0 ? shared : &island_budget(world, slot)->effort_left;
}

static inline bool joins_islands(const World *world, Slot slot) {
    const Collider *const collider = &world->colliders.items[slot];
    return collider_is_dynamic(collider) || collider->awake;
}

/* Of two bodies that act on each other, returns one that is dynamic, to stand for their island. */
static inline Slot dynamic_end(const World *world, Slot a, Slot b) {
    return collider_is_dynamic(&world->colliders.items[b]) ? b : a;
}

#endif
