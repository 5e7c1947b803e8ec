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
/* From the narrow phase: a contact of an undecided body. All others go straight to pack_contact.
 * One that `pinches` is for the direct solver alone, and is otherwise watched for impacts. */
void solvers_add_contact(World *world, int32_t pair, const Manifold *manifold, bool pinches);

/* After the narrow phase: gives each contact and linkage to a solver. Returns whether there are
 * any. */
bool solvers_assign(World *world);

/* In each substep, before and after the bodies move. `left` counts this substep too. */
void solvers_push(World *world, const Slice *slice, bool first, int left);
void solvers_relax(World *world);
/* Remembers the forces, and returns what the soft solver asks of the next slice. */
Load solvers_finish(World *world, const Slice *slice);
/* After that, adds the same to the load of each island. */
void solvers_tally(World *world, Load *loads);

#endif
