/* The list of pairs, which lasts from tick to tick. */
#ifndef PHYSICS_COLLISION_PAIRS_H
#define PHYSICS_COLLISION_PAIRS_H

#include "physics/state.h"

/* Appends a pair. Returns false, and sets the status, past the limit. */
bool pairs_add(World *world, Slot a, Slot b, int side);
/* In the regions that are due, drops the pairs that cannot meet any more, and sorts the rest so
 * that neighbours in the list are neighbours in memory. */
void pairs_prune(World *world);
/* `moved` gives each slot's new number, or END_OF_LIST. */
void pairs_renumber(World *world, const Slot *moved);
/* For when the walls change: drops the pairs with walls and images, and has every body given new
 * bounds. */
void pairs_forget_sides(World *world);

#endif
