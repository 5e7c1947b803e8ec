/* Attraction among many bodies in n log n time, after Barnes and Hut: a distant group acts as one
 * mass. The sums are those of the kernels to within about 2%. */
#ifndef PHYSICS_FORCE_BARNES_HUT_H
#define PHYSICS_FORCE_BARNES_HUT_H

#include "physics/simd/batches.h"

void barnes_hut_sum_pulls(const Masses *masses);
double barnes_hut_sum_binding(const Masses *masses);

#endif
