/* The broad phase. Each body has bounds with room to move in. When it outgrows them it gets new
 * ones, and a pair with each body whose bounds those overlap. */
#ifndef PHYSICS_COLLISION_BROAD_H
#define PHYSICS_COLLISION_BROAD_H

#include "physics/scratch.h"

typedef struct Broad Broad;

Broad *broad_create(void);
void broad_destroy(Broad *broad);
void broad_renumber(Broad *broad, Renumbering renumbering);

/* The slots whose bounds overlap the box, in no set order. The list lasts until the next search. */
IndexList broad_search(const World *world, Box box);

/* Renews the outdated bounds of the bodies that are not awake, and wakes any sleeping body that
 * they have a pair with. */
void broad_add_resting(World *world);
/* As a slice of `duration` seconds starts: sets the course and motion margin of each of the
 * region's movers, and makes sure of the pairs for every path within them. */
void broad_predict(World *world, double duration);
/* Drops the pairs that have separated, in each region from `first` to before `end` whose list has
 * reached its `prune_at`. */
void broad_prune(World *world, int32_t first, int32_t end);
/* Adds any missing pairs of a body that has left its motion margin, and whose centre stays in
 * `path`. */
void broad_follow(World *world, Slot slot, Box path);

#endif
