/* Numbers a system's unknowns so that its matrix is narrow: reverse Cuthill-McKee. */
#ifndef PHYSICS_MATRIX_ORDERING_H
#define PHYSICS_MATRIX_ORDERING_H

#include "system.h"

/* Once all equations are there. Returns false, and makes no matrix, if factoring it would take more
 * steps than `most_steps`. */
bool system_order(System *system, double most_steps);

#endif
