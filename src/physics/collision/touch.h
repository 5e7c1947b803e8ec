/* Whether two bodies touch, for a game's rules. A bounce begins and ends within a step, so blows
 * are noted as they happen. Nothing here changes how anything moves. */
#ifndef PHYSICS_COLLISION_TOUCH_H
#define PHYSICS_COLLISION_TOUCH_H

#include "physics/state.h"

static inline void touch_note_blow(World *world, const Pair *pair) {
    if (world->notes_blows) {
        ARRAY_PUSH(world->blows,
                   (Blow){world->bodies.items[pair->a].name, world->bodies.items[pair->b].name});
    }
}

void touch_sort_blows(World *world);

#endif
