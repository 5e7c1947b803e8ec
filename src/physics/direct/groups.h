/* A group of bodies that the direct solver moves through a slice.
 *
 * A group that has all of its contacts in its assembly chooses its own steps. If it turns slowly,
 * one step spans several of the region's substeps. If it is under great tension, several steps make
 * up one substep. Its bodies then follow the result from substep to substep, unless an impact
 * outdates it.
 *
 * A group is mixed if the soft solver acts on it too. It takes one step of backward Euler
 * in each substep. */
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
    int span, followed; /* substeps: how many the last steps cover, and have passed */
    int steps;          /* taken in this slice */
    double step;        /* the length of the last */
    int taut;           /* slices left in which it is too taut for RATTLE */
    uint32_t impacts;   /* the sum of its bodies' counts as they were taken */
} DirectGroup;

/* Before the soft solver's pass of a substep of `h`, when `left` of the slice's are still to come.
 * A mixed group is solved on trial, so that the soft solver feels what the joints bear. */
void group_advance(World *world, DirectGroup *group, double h, int left);
/* After that pass, for a mixed group. */
void group_answer_soft(World *world, DirectGroup *group, double h);
/* Hands the forces back to the links and pairs. */
void group_finish(World *world, DirectGroup *group);

#endif
