/* Collision filtering, beyond the two ends of a link. Bodies pass through each other if they are of
 * one group, or of one compound: moving bodies that are welded together. So do two compounds with a
 * hinge or a slider between them, as two single bodies would. */
#ifndef PHYSICS_COLLISION_FILTER_H
#define PHYSICS_COLLISION_FILTER_H

#include "physics/scratch.h"

typedef struct Filter {
    Slot *compounds;             /* by slot, as far as `count`: a member that stands for all */
    Slot count;                  /* 0 without welds */
    ARRAY_OF(uint64_t) fittings; /* pairs of compounds, sorted */
} Filter;

void filter_free(Filter *filter);
/* It depends on the links and on which bodies are dynamic. */
void filter_plan(Filter *filter, const World *world);
bool filter_parts(const Filter *filter, const World *world, Slot a, Slot b);

static inline bool filter_is_needed(const World *world) {
    return world->has_groups || world->weld_count > 0;
}

#endif
