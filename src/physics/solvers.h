/* Runs the two solvers for joints and lasting contacts. choice.h says which gets what.
 *
 * The direct solver (direct/) finds the impulses of many constraints at once, whatever their
 * masses, but its cost grows quickly with the loops among them. The soft solver (contact/,
 * joint/soft.h) goes over the constraints one by one. That is cheap, and good enough where the
 * masses are alike. A direct linkage among soft contacts takes along its contacts with fixed bodies
 * and with heavier ones, which the soft solver would get wrong. */
#ifndef PHYSICS_SOLVERS_H
#define PHYSICS_SOLVERS_H

#include "physics/collision/manifold.h"

typedef struct Solvers Solvers;

Solvers *solvers_create(void);
void solvers_destroy(Solvers *solvers);

/* Before the narrow phase: decides whether it must sort the contacts between the solvers. */
void solvers_prepare(World *world);
/* The narrow phase calls this for each contact that may go to the direct solver, and pack_contact
 * for all others. A contact that `pinches` is never given to the soft solver: if the direct solver
 * does not take it, it is watched for impacts. */
void solvers_add_contact(World *world, int32_t pair, const Manifold *manifold, bool pinches);

/* After the narrow phase: gives each contact and linkage to a solver. Returns whether there are
 * any. */
bool solvers_assign(World *world);

/* In each substep, before and after the bodies move. `left` counts this substep too. */
void solvers_push(World *world, const Slice *slice, bool first, int left);
void solvers_relax(World *world);
/* Remembers the forces, and returns the soft solver's demand for shorter substeps. */
Demand solvers_finish(World *world, const Slice *slice);
/* After that, adds the same to the demand of each island. */
void solvers_tally(World *world, Demand *demands);

#endif
