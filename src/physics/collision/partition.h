/* The step that both of the engine's trees are built by: splitting points at a given rank. */
#ifndef PHYSICS_COLLISION_PARTITION_H
#define PHYSICS_COLLISION_PARTITION_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double at[2]; /* x and y; never NaN */
    int32_t id;
} Spot;

/* Reorders the spots so that the first `rank` lie no farther than the rest along the axis on which
 * they spread most. */
void partition_spots(Spot *spots, size_t count, size_t rank);

#endif
