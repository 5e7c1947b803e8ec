/* Newton's attraction between all bodies. */
#ifndef PHYSICS_FORCE_ATTRACTION_H
#define PHYSICS_FORCE_ATTRACTION_H

#include "physics/scratch.h"
#include "physics/simd/batches.h"

/* All zeros is ready for use. */
typedef struct {
    Masses masses;
    ARRAY_OF(double) values; /* what `masses` points into */
    IndexList slots;
    bool summed; /* `masses` holds the pulls for its positions */
} Attraction;

void attraction_free(Attraction *attraction);
/* Adds to `field` the accelerations of the dynamic bodies at these places. Both are by slot. */
void attraction_apply(Attraction *attraction, const World *world, const Spatial *place,
                      Spatial *field);
/* The potential energy of all pairs of masses of which at least one is dynamic. */
double attraction_energy(const World *world);

#endif
