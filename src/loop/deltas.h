/* Filters that turn a frame's measured length, its "delta", into the length that the loop uses. */
#ifndef LOOP_DELTAS_H
#define LOOP_DELTAS_H

#include "ticklab/loop/loop.h"

/* Snaps, clamps and averages, in that order. `*excess` is set to the time that was clamped away. */
Span deltas_filter(Loop *loop, Span *excess);
/* The part of a filtered delta that the ticks get, before the timescale is applied. */
Span deltas_for_ticks(const Loop *loop, Span delta);

#endif
