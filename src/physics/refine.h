/* Refinement: how finely a region's slices are cut into substeps. See tuning.h. */
#ifndef PHYSICS_REFINE_H
#define PHYSICS_REFINE_H

#include "scratch.h"

/* As a slice ends, chooses the region's next refinement. If the region cannot afford what its load
 * asks for, each island that can goes on as a region of its own. */
void refine_region(World *world, Load load);

#endif
