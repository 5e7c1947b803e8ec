/* What the files of a sweep share. */
#ifndef SWEEP_TOLERANCE_H
#define SWEEP_TOLERANCE_H

#include <float.h>

#include "ticklab/base/vec.h"
#include "ticklab/scene/value.h"
#include "ticklab/sweep/sweep.h"

/* As typed, 1.1 is within 0.1 of 1. A tolerance of 0 asks for the very same number. */
static inline bool is_too_far_above(double high, double low, double within) {
    return high - low > within + (within > 0 ? DBL_EPSILON * max_of(fabs(high), fabs(low)) : 0);
}

#endif
