/* The contact solver, by the soft step: in each substep one pass of warm-started sequential
 * impulses with soft constraints, and after the move one that relaxes the push. Contacts are packed
 * into batches for the vector kernels. */
#ifndef PHYSICS_CONTACT_CONTACTS_H
#define PHYSICS_CONTACT_CONTACTS_H

#include "physics/collision/narrow.h"
#include "physics/joint/linkages.h"

typedef struct Contacts Contacts;

Contacts *contacts_create(void);
void contacts_destroy(Contacts *contacts);

size_t contacts_count(const World *world);
/* Once a slice: stops a world whose bodies have lain in one another for too long. */
void contacts_limit_overlap(World *world);

/* In the first substep of a slice, applies the impulses that the contacts last had. */
void contacts_start(World *world, const Slice *slice);
/* These two come before and after the bodies move, in each substep. */
void contacts_push(World *world);
void contacts_relax(World *world);
/* Remembers the forces. */
Demand contacts_finish(World *world, const Slice *slice);
/* After that, adds each contact to the demand of its island. */
void contacts_tally(World *world, Demand *demands);

/* How far a contact sags at the longest substep, over what is allowed. `load` is its force times
 * the sum of its bodies' inverse masses. */
static inline double strain_of(double load, double size, bool two_points) {
    const double allowed = min_of(MOST_STRAIN * size, two_points ? MOST_FACE_SAG : HUGE_VAL);
    return load * (LONGEST_SUBSTEP * LEAK / PUSH_RATE) / allowed;
}

/* Whether a shift of its bodies undoes the pair's overlap. That would pull joints open. */
static inline bool slides_apart(const World *world, const Pair *pair) {
    return pair->tangled && !linkage_of(world, pair->a) && !linkage_of(world, pair->b);
}

#endif
