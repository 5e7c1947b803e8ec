/* Regions: the islands that are stepped together.
 *
 * A region has its own substeps, slices, checks for sleep and order of pairs, so nothing outside it
 * can change a bit within it. A new body joins the region of the bodies that were added near it,
 * because small islands fill the kernels' batches only together. A region's home is the box around
 * those starting places. An island moves to another region when it meets a body of that region. It
 * gets a new region when its own cannot afford the substeps that it needs (refine.c). */
#ifndef PHYSICS_REGIONS_H
#define PHYSICS_REGIONS_H

#include "scratch.h"

/* Gives a body its first region, unless it has one or needs none. */
void regions_admit(World *world, Slot slot);
/* Gives each region its RegionStep. */
void regions_make_steps(World *world);
/* Returns a region without bodies, which starts with the state and the time left of `parent`. It
 * reuses an empty region from index `from` on, if there is one. */
int32_t regions_branch(World *world, int32_t parent, int32_t from);
/* Moves each island that lies in several regions into the one with the shortest substeps. */
void regions_regroup(World *world);
/* Makes this the region that is being stepped. */
void regions_enter(World *world, int32_t region);

/* Makes the lists of the bodies that are awake, and of each region's bodies and pairs. */
void regions_list_all(World *world);
/* Makes the same lists again, but only from this slot and this pair on. */
void regions_relist(World *world, Slot first_slot, int32_t first_pair);
/* Marks the lists as outdated from there on, for the next regions_relist to renew. */
void regions_unlist(World *world, Slot first_slot, int32_t first_pair);
/* Renews the lists from the first body that has changed, and from its first pair. */
void regions_list_changed(World *world);
/* Adds a new pair to those lists. */
void regions_list_pair(World *world, int32_t index);
/* Renews the lists after islands have woken within a slice. Thousands of regions may wake in one
 * round, so where it can, this renews only the lists of the region that is being stepped. */
void regions_list_woken(World *world);

static inline bool region_has_slice(const RegionStep *step) {
    return step->duration > 0 && step->movers.count > 0;
}

static inline int32_t region_of(const World *world, Slot slot) {
    return world->proxies.items[slot].region;
}

/* One of a pair's bodies is dynamic or has been, and so has a region. */
static inline int32_t pair_region(const World *world, const Pair *pair) {
    if (world->regions.count == 1) {
        return 0;
    }
    const bool by_first = collider_is_dynamic(&world->colliders.items[pair->a]) ||
                          region_of(world, pair->b) == NO_REGION;
    return region_of(world, by_first ? pair->a : pair->b);
}

#endif
