/* The choice between the two solvers of solvers.h, which is made in each slice.
 *
 * Bodies that joints and contacts connect form a group. A loop is a closed path in it.
 *
 * A crowd is a large group with many loops, such as a pile. It goes to the soft solver, and so does
 * a net. Only its firm linkages stay with the direct solver: those that are long, anchored, or of
 * very uneven masses.
 *
 * Any other group with joints goes to the direct solver, unless soft joints would give no more than
 * soft contacts do, as in a rolling cart whose parts weigh about the same.
 *
 * A group without joints goes to the direct solver if it is a stack under a heavy load, or if a
 * heavy body is about to squeeze a light one against something else (a pinch). */
#ifndef PHYSICS_CHOICE_H
#define PHYSICS_CHOICE_H

#include "physics/collision/manifold.h"
#include "physics/joint/linkages.h"

/* A contact that waits for a solver. */
typedef struct {
    Manifold manifold;
    int32_t pair;
    int32_t next; /* the next contact of its direct group */
    bool pinches; /* see solvers_add_contact */
} Contact;

/* What has been noticed of a group. */
enum {
    SIGN_CROWD = 1,     /* it includes a body that is known to be in a crowd */
    SIGN_TANGLED = 2,   /* some of its bodies are being slid apart, which is for the soft solver */
    SIGN_LOADED = 4,    /* a contact would sag in the soft solver */
    SIGN_PINCHED = 8,   /* a heavy body is about to strike a light one */
    SIGN_PRESSED = 16,  /* a contact bears a load */
    SIGN_DEMANDING = 32 /* soft joints would visibly give */
};

/* By slot: a set of bodies, as in base/sets.h. Only its root has the counts. */
typedef struct {
    uint64_t slice; /* the one that this is of */
    Slot parent;
    int32_t bodies, loops;
    int32_t jointed, firm; /* bodies in linkages, and in those that need the direct solver */
    int32_t direct;        /* its DirectGroup, or END_OF_LIST */
    uint8_t signs;
} Group;

/* All zeros is a start. */
typedef struct {
    IndexList linkages; /* of the region's movers. The caller fills these two */
    ARRAY_OF(Contact) contacts;
    ARRAY_OF(Group) groups;
    uint64_t slice;
} Choice;

void choice_find_groups(Choice *choice, const World *world);
/* After that, the root of a dynamic body's group. */
Group *choice_group_of(const Choice *choice, const World *world, Slot slot);

bool group_is_crowd(const Group *group);
/* Whether the direct solver takes all of its contacts. */
bool group_is_direct(const Group *group);
/* Whether it takes this linkage of the group, if not the whole. */
bool linkage_is_direct(const Group *group, const Linkage *linkage);

#endif
