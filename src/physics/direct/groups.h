/* A group of bodies that the direct solver moves through a slice.
 *
 * A group that has all of its contacts in its assembly chooses its own steps. It solves a span of
 * one or more of the region's substeps at a time. If it turns slowly, one step covers a span of
 * several substeps. If it is under great tension, a span is one substep and takes several steps.
 * Its bodies then follow the result from substep to substep, unless an impact outdates it.
 *
 * A group is mixed if the soft solver acts on it too. It then takes one step of backward Euler in
 * each substep. A group is free if nothing takes energy from it, as with a pendulum, and taut if
 * its tension is too great for RATTLE (steps.h). */
#ifndef PHYSICS_DIRECT_GROUPS_H
#define PHYSICS_DIRECT_GROUPS_H

#include "assembly.h"

/* Squares of angular frequencies, which a step must be short enough to follow. */
typedef struct {
    double turning, swaying;
} Pace;

typedef struct {
    Assembly assembly;
    Pace pace;
    int32_t anchors; /* the most that one of its linkages has */
    bool mixed, breakable, grabbed;
    bool pressed;       /* a contact that loses energy bears a load */
    bool overloaded;    /* it is free, and RATTLE has failed at its shortest step in this slice */
    bool abrupt;        /* see StepOutcome */
    int span, followed; /* the substeps in the span, and how many of them have passed */
    int steps;          /* taken in this slice */
    double step;        /* the length of the last step */
    int taut;           /* slices left in which it is too taut for RATTLE */
    uint32_t impacts;   /* the sum of its bodies' BodyStep.impacts when the span was solved */
} DirectGroup;

/* Call this before the soft solver's pass in a substep of `h` seconds. `left` counts the slice's
 * remaining substeps, with this one. A mixed group gets only a trial solution, so that the soft
 * solver feels what the joints bear. */
void group_advance(World *world, DirectGroup *group, double h, int left);
/* After that pass, replaces the trial solution of a mixed group with the final one. */
void group_solve_after_soft(World *world, DirectGroup *group, double h);
/* Hands the forces back to the links and pairs. */
void group_finish(World *world, DirectGroup *group);

#endif
