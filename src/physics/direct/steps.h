/* The two methods by which an assembly takes one step of `h` seconds.
 *
 * A step starts from each body's `start` and `start_vel`, and from rows that have been measured
 * there. It ends with the bodies' `now`, the nodes' `vel`, and each equation's whole `impulse`. */
#ifndef PHYSICS_DIRECT_STEPS_H
#define PHYSICS_DIRECT_STEPS_H

#include "assembly.h"

typedef enum {
    STEP_FAILED,
    STEP_SMOOTH, /* the bodies followed parabolas */
    STEP_ABRUPT  /* something was stopped, or the method does not say when the velocities changed */
} StepOutcome;

/* RATTLE keeps energy. It gives each joint two impulses: one along its old direction, such that the
 * new places fit, and one along its new direction, such that the new velocities do. It fails if the
 * step is too long for the tension or for the turning. The new velocities may be off by `tolerance`
 * times the greatest. */
StepOutcome step_by_rattle(Assembly *assembly, double h, double tolerance);
/* Backward Euler is stable under any tension, but loses a little energy. It gives each joint one
 * impulse, along its new direction. The caller sets the nodes' `free` and guesses `vel`. */
StepOutcome step_by_backward_euler(Assembly *assembly, double h, bool may_fail);
/* If some joint is open by more than RATTLE can close, moves the bodies' `now` a part of the way to
 * where it is shut, without giving them any speed. Returns whether it did. */
bool step_close_joints(Assembly *assembly, double h);

#endif
