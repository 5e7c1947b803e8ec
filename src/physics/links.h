/* The list of links. Springs act in force/; all other kinds are joints, and act in joint/. */
#ifndef PHYSICS_LINKS_H
#define PHYSICS_LINKS_H

#include "state.h"

/* `moved` gives each slot's new number, or END_OF_LIST for a body whose links go with it. */
void links_renumber(World *world, const Slot *moved);
/* After a body has been pinned or freed, which parts or joins what is welded to it. */
void links_follow_type(World *world, Slot slot);
/* Between steps: takes away the links that have been loaded past their strength. */
void links_break(World *world);

#endif
