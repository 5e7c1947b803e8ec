/* Collision filtering, beyond the two ends of a link. Bodies pass through each other if they are of
 * one group, or of one compound: moving bodies that are welded together. So do two compounds with a
 * hinge or a slider between them, as two single bodies would. */
#ifndef PHYSICS_COLLISION_FILTER_H
#define PHYSICS_COLLISION_FILTER_H

#include "physics/scratch.h"

typedef struct Filter {
    Slot *compounds;             /* by slot, up to `count`: the first member of its compound */
    Slot count;                  /* 0 without welds */
    ARRAY_OF(uint64_t) fittings; /* pairs of compounds, sorted */
} Filter;

void filter_free(Filter *filter);
/* Call this when the links change, or which bodies are dynamic. */
void filter_update(Filter *filter, const World *world);
/* Whether the two bodies pass through each other. */
bool filter_excludes(const Filter *filter, const World *world, Slot a, Slot b);

static inline bool filter_is_needed(const World *world) {
    return world->has_groups || world->weld_count > 0;
}

#endif
