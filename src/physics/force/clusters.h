/* Attraction among many bodies in n log n time, after Barnes and Hut: a distant cluster acts as one
 * mass. The sums are those of kernels.h to within about a percent. */
#ifndef PHYSICS_FORCE_CLUSTERS_H
#define PHYSICS_FORCE_CLUSTERS_H

#include "physics/simd/kernels.h"

void clusters_sum_pulls(const Masses *masses);
double clusters_sum_binding(const Masses *masses);

#endif
