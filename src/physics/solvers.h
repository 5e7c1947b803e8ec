/* The two solvers for joints and lasting contacts, and the choice between them.
 *
 * The direct solver (direct/) finds the impulses of many constraints at once, whatever their
 * masses, but its cost grows quickly with the loops among them. The soft solver (contact/,
 * joint/soft.h) goes over the constraints one by one, which is cheap, and good enough where the
 * masses are alike.
 *
 * In each slice, bodies that joints and contacts connect form a group.
 *  - A group with few loops goes to the direct solver whole, if it has joints or a heavy load.
 *  - A large group with many loops is a crowd, and goes to the soft solver. So does a net.
 *  - A linkage whose joints would open there stays with the direct solver, and so does one in a
 * small group with many loops. It takes along its contacts with fixed bodies and with heavier ones.
 */
#ifndef PHYSICS_SOLVERS_H
#define PHYSICS_SOLVERS_H

#include "collision/manifold.h"
#include "slice.h"

typedef struct Solvers Solvers;

Solvers *solvers_create(void);
void solvers_destroy(Solvers *solvers);

/* Before the narrow phase: sets each mover's `undecided`. */
void solvers_prepare(World *world);
/* From the narrow phase: a contact of an undecided body. All others go straight to pack_contact.
 * One that `pinches` is for the direct solver alone, and is otherwise watched for impacts. */
void solvers_add_contact(World *world, int32_t pair, const Manifold *manifold, bool pinches);

typedef struct {
    size_t soft;   /* contacts and rows */
    size_t direct; /* groups */
} SolverCounts;

/* After the narrow phase: gives each contact and linkage to a solver. */
SolverCounts solvers_assign(World *world);

/* In each substep, before and after the bodies move. `left` counts this substep too. */
void solvers_push(World *world, const Slice *slice, bool first, int left);
void solvers_relax(World *world);
/* Remembers the forces, and returns what the soft solver asks of the next slice. */
Load solvers_finish(World *world, const Slice *slice);
/* After that, adds the same to the load of each island. */
void solvers_tally(World *world, Load *loads);

#endif
