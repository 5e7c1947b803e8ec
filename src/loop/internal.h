/* What the loop calls in its other files. */
#ifndef LOOP_INTERNAL_H
#define LOOP_INTERNAL_H

#include "ticklab/loop/loop.h"

/* deltas.c */

/* Snaps, clamps and averages, in that order. `*excess` is what the clamps took away. */
Span deltas_filter(Loop *loop, Span *excess);
/* The part of a filtered length that the ticks get, still without the timescale. */
Span deltas_for_ticks(const Loop *loop, Span delta);

/* steppers.c */

const Stepper *stepper_for(StepMode step);
/* Does what a recording says that an external loop did. */
extern const Stepper RECORDED_STEPPER;
/* Takes them out of the accumulator and leaves the fraction. */
Span take_whole_ticks(Loop *loop);
/* For steps that will never run. Returns the game time that they would have been. */
Span count_as_dropped(Loop *loop, Span owed);

#endif
