/* The list of pairs, the narrow phase and what they find. The broad phase is in broad.h. */
#ifndef PHYSICS_COLLISION_COLLISION_H
#define PHYSICS_COLLISION_COLLISION_H

#include "physics/scratch.h"

/* collide.c */

/* After broad_predict: fills the contact solver and the list of watched pairs, and wakes touched
 * islands. */
void collide(World *world, const Slice *slice);

/* pairs.c */

/* Appends a pair. Returns false, and sets the status, past the limit. */
bool pairs_add(World *world, Slot a, Slot b, int side);
/* In the regions that are due, drops the pairs that cannot meet any more, and sorts the rest so
 * that neighbours in the list are neighbours in memory. */
void pairs_prune(World *world);
/* Call pairs_unlist before the bodies from `first_slot` on change their slots. It takes their first
 * pair and all later pairs out of the bodies' lists, and returns that first index. Afterwards,
 * pairs_renumber puts back those whose bodies remain. */
int32_t pairs_unlist(World *world, Slot first_slot);
void pairs_renumber(World *world, int32_t first, Renumbering renumbering);
/* For when the walls change: drops the pairs with walls and images, and has every body given new
 * bounds. */
void pairs_forget_sides(World *world);

/* query/touch.c */

static inline void touch_note_hit(World *world, const Pair *pair) {
    if (world->keeps_hit_events) {
        const BodyName a = world->bodies.items[pair->a].name;
        const BodyName b = world->bodies.items[pair->b].name;
        ARRAY_PUSH(world->hit_events, (HitEvent){a, b});
        ARRAY_PUSH(world->hit_events, (HitEvent){b, a});
    }
}

void touch_sort_hits(World *world);

/* seam_search.c */

/* Finds the seams again where scenery has changed. The broad phase must have seen that scenery. */
void seams_update(World *world);

#endif
