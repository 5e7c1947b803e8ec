/* FROM..TO[:STEP], counted in exact fractions, so that 0.1..0.3:0.1 ends on 0.3. */
#ifndef SWEEP_RANGE_H
#define SWEEP_RANGE_H

#include "ticklab/scene/value.h"
#include "ticklab/sweep/sweep.h"

/* Adds its values to the key. Reports and returns false if it is bad. */
bool range_expand(const ValueContext *context, const char *text, SweptKey *key, Arena *arena);

#endif
