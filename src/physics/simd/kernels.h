/* Chooses the set of kernels for this processor. */
#ifndef PHYSICS_SIMD_KERNELS_H
#define PHYSICS_SIMD_KERNELS_H

#include "batches.h"

/* The sets that this processor can run, slowest first; NULL past the last. */
const Kernels *kernels_available(size_t index);
/* The fastest, unless another has been forced. */
const Kernels *kernels_in_use(void);
/* For tests, which show that the choice changes no result. NULL ends the forcing. */
void kernels_force(const Kernels *kernels);

#endif
