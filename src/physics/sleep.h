/* Islands of bodies that have come to rest are left out of the step until something stirs them. */
#ifndef PHYSICS_SLEEP_H
#define PHYSICS_SLEEP_H

#include "state.h"

/* Wakes the body's island, if it sleeps. For use between steps. */
void sleep_wake(World *world, Slot slot);
/* Also wakes whatever touches the body or is linked to it. */
void sleep_wake_around(World *world, Slot slot);
/* Wakes the island of a sleeping body within a step. It moves from the next slice on. */
void sleep_interrupt(World *world, Slot slot);
/* At the end of a tick, puts to sleep the islands that have been still for long enough. */
void sleep_update(World *world, double dt);

#endif
