/* A link's definition to its state, and back. */
#ifndef PHYSICS_LINK_DEFS_H
#define PHYSICS_LINK_DEFS_H

#include "state.h"

/* Between bodies as they now lie. It is in no list yet. */
LinkState link_from(const World *world, const LinkDef *def, Slot a, Slot b);

#endif
