/* Whether two bodies touch, for a game's rules. A bounce begins and ends within a step, so hit
 * events are noted as they happen. Nothing here changes how anything moves. */
#ifndef PHYSICS_COLLISION_TOUCH_H
#define PHYSICS_COLLISION_TOUCH_H

#include "physics/state.h"

static inline void touch_note_hit(World *world, const Pair *pair) {
    if (world->keeps_hit_events) {
        ARRAY_PUSH(world->hit_events, (HitEvent){world->bodies.items[pair->a].name,
                                                 world->bodies.items[pair->b].name});
    }
}

void touch_sort_hits(World *world);

#endif
