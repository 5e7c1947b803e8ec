/* The functions that the files at the top of the engine share. */
#ifndef PHYSICS_INTERNAL_H
#define PHYSICS_INTERNAL_H

#include "scratch.h"

/* prepare.c */

/* Creates the scratch memory if there is none, and updates what is stale in it. */
void scratch_prepare(World *world);
void scratch_destroy(Scratch *scratch);

/* stale.c */

/* Call this for a body that is new, has been moved between steps, has woken or fallen asleep, or
 * has a new slot, type or region. A tick spends no time on a resting body without such a note. */
void body_note_change(World *world, Slot slot);
void bodies_note_changes_from(World *world, Slot first);
/* Call it when the links change, or a linked body changes its type. */
void joints_note_change(World *world);
/* If the body is static, the seams within its present bounds are to be found again. */
void scenery_note_change(World *world, Slot slot);

/* directory.c */

/* Adds the bodies from `first` on to the hash table of names, or takes them out of it. */
void directory_add(World *world, Slot first);
void directory_remove(World *world, Slot first);

/* bodies.c */

/* Works out the mass, and all else that follows from the body's type. */
void body_take_type(World *world, Slot slot, BodyType type);
/* Sets whether a step moves the body. A kinematic body is awake only while it has a velocity or a
 * spin. */
void body_note_velocity(World *world, Slot slot);
/* Ages the bodies that have a life, and removes those whose life is over. */
void bodies_age(World *world, double dt);

/* links.c */

/* A sleeping link keeps its last load. One between static bodies is not asleep, and has none. */
static inline bool link_is_asleep(const World *world, const LinkState *link) {
    return !world->colliders.items[link->a].awake && !world->colliders.items[link->b].awake &&
           (world->bodies.items[link->a].type == BODY_DYNAMIC ||
            world->bodies.items[link->b].type == BODY_DYNAMIC);
}

/* The links of a body that has gone go with it. */
void links_renumber(World *world, Renumbering renumbering);
/* Call this after pinning or freeing a body. That splits or joins its compound (see
 * collision/filter.h), which changes what may collide. */
void links_follow_type(World *world, Slot slot);
/* As a step of `dt` seconds ends: works out what the named links bore in it. */
void links_measure(World *world, double dt);
/* Between steps: takes away the links that have been removed, or loaded past their strength. */
void links_break(World *world);

/* gauges.c */

void gauges_begin_step(World *world);
/* Call this for a link that is about to go. */
void gauges_keep_former(World *world, const LinkState *link);

/* emitters.c */

/* Adds the bodies that are due as a tick of `dt` seconds starts. */
void emitters_run(World *world, double dt);

/* grab.c */

/* Adds one substep of the link's pull to the held body's velocity, if a body is held. */
void grab_pull(World *world, double h);
/* Whether a body is held in the region that is being stepped. */
bool grab_is_in_region(const World *world);

/* sleep.c */

/* Wakes the body's island, if it sleeps. For use between steps. */
void sleep_wake(World *world, Slot slot);
/* Also wakes whatever touches the body or is linked to it. */
void sleep_wake_around(World *world, Slot slot);
/* Wakes the island of a sleeping body within a step. It moves from the next slice on. */
void sleep_interrupt(World *world, Slot slot);
/* At the end of a tick, puts to sleep the islands that have been still for long enough. */
void sleep_update(World *world, double dt);

/* refine.c */

/* As a slice ends, chooses the region's next refinement. If the region cannot afford the refinement
 * that it needs, each island that can afford its own becomes a new region. */
void refine_region(World *world, Demand demand);

#endif
