/* The choice between the two solvers of solvers.h, which is made in each slice.
 *
 * Bodies that joints and contacts connect form a group. A loop is a closed path in it.
 *
 * A crowd is a large group with many loops, such as a pile. It goes to the soft solver, and so does
 * a net, which is a linkage with too many loops for the direct solver. Only a crowd's firm linkages
 * stay with the direct solver: those that are long, anchored, or of very uneven masses.
 *
 * Any other group with joints goes to the direct solver, unless soft joints would open no more than
 * soft contacts sink, as in a rolling cart whose parts weigh about the same.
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

/* A node of a union-find structure, as in base/sets.h. Only a group's root has its counts. */
typedef struct {
    uint64_t slice; /* the slice for which it is valid */
    Slot parent;
    int32_t bodies, loops;
    int32_t jointed, firm; /* bodies in linkages, and in those that need the direct solver */
    int32_t direct;        /* its DirectGroup, or END_OF_LIST */
    uint8_t signs;
} Group;

/* All zeros is ready for use. */
typedef struct {
    IndexList linkages; /* those of the region's movers. The caller fills these two lists */
    ARRAY_OF(Contact) contacts;
    ARRAY_OF(Group) groups;
    uint64_t slice;
} Choice;

void choice_find_groups(Choice *choice, const World *world);
/* After choice_find_groups, returns the root of a dynamic body's group. */
Group *choice_group_of(const Choice *choice, const World *world, Slot slot);

bool group_is_crowd(const Group *group);
/* Whether the direct solver takes all of its contacts. */
bool group_is_direct(const Group *group);
/* Whether the direct solver takes this linkage, even if it does not take the whole group. */
bool linkage_is_direct(const Group *group, const Linkage *linkage);

#endif
