/* The right way to turn a frame into ticks, and three ways to do without an accumulator. */
#ifndef LOOP_STEPPERS_H
#define LOOP_STEPPERS_H

#include "ticklab/loop/loop.h"

const Stepper *stepper_for(StepMode step);
/* Does what a recording says that an external loop did. */
extern const Stepper RECORDED_STEPPER;
/* Takes them out of the accumulator and leaves the fraction. */
Span take_whole_ticks(Loop *loop);
/* For steps that will never run. Returns the game time that they would have been. */
Span count_as_dropped(Loop *loop, Span owed);

#endif
