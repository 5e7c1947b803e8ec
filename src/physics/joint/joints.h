/* All links but springs, stepped as in RATTLE, which keeps energy.
 *
 * A substep gives each joint two impulses: one along its old direction, such that the new places
 * fit, and one along its new direction, such that the new velocities do. Bodies that are jointed
 * together form a linkage. A chain, a tree or a small net is solved exactly, whatever its masses;
 * a large net would cost too much, and is left to nets.c. What RATTLE cannot hold is left to
 * assembly.h. */
#ifndef PHYSICS_JOINT_JOINTS_H
#define PHYSICS_JOINT_JOINTS_H

#include "physics/collision/manifold.h"
#include "physics/slice.h"
#include "physics/tuning.h"

typedef struct Joints Joints;

/* The bodies that an impact moves: the pair's two first, then those jointed to them. */
typedef struct {
    double time; /* of the impact, as in sweep.h */
    /* The work that the joints' answer does. It would be 0 if they had not turned since they were
     * aimed. */
    double work;
    int count;
    Slot slots[MOST_RESPONDING];
    Spatial changes[MOST_RESPONDING]; /* in velocity */
} ImpactResponse;

void joints_destroy(Joints *joints);
/* Finds the linkages. It depends on the links and on which bodies are dynamic. */
void joints_plan(World *world);

/* Before the narrow phase: lists the region's linkages that are awake, and chooses their methods.
 */
void joints_gather(World *world);
/* As pack_contact, for the contacts of bodies that are marked as implicit. */
void joints_add_contact(World *world, int32_t pair_index, const Manifold *manifold);

/* After the narrow phase. Returns the number of rows and of contacts that it is to solve. */
size_t joints_start(World *world, const Slice *slice);
/* In each substep, in this order: before the contacts push, after they do, after the bodies move,
 * and after the impacts. */
void joints_pull(World *world);
void joints_solve_assemblies(World *world);
void joints_fit_places(World *world, double elapsed);
void joints_fit_velocities(World *world);
/* After those: marks what has been loaded past its strength as broken. */
void joints_test_strength(World *world);
/* Remembers the forces. Returns the worst tension at the longest substep, over what is easy. */
double joints_finish(World *world, const Slice *slice);
/* After that, adds each linkage to the load of its island. */
void joints_tally(World *world, Load *loads);

/* Whether a much heavier body could carry this one away from its linkage. */
bool joints_may_be_dragged(const World *world, Slot slot);
/* Whether an impact on this body is shared at once with its linkage. */
bool joints_can_pass_on(const World *world, Slot slot);
/* Adds to a response of two bodies what their joints do in answer. */
void joints_pass_on(World *world, ImpactResponse *response);

#endif
