/* Linkages that RATTLE cannot hold: long ones, and those that have lately been overloaded.
 *
 * RATTLE is explicit in the sideways pull of tension, meets its bounds one at a time, and leaves
 * contacts to a solver that knows only the two bodies that touch. So an island's implicit linkages,
 * their contacts and the bodies that those touch are put together in an assembly, and stepped as
 * one system by backward Euler. That is stable under any tension and takes time in proportion to a
 * chain's length, but it loses a little energy. */
#ifndef PHYSICS_JOINT_ASSEMBLY_H
#define PHYSICS_JOINT_ASSEMBLY_H

#include "linkage.h"
#include "physics/matrix/system.h"

typedef struct {
    Manifold manifold;
    int32_t pair;
    int32_t first_equation; /* one for each point, and then friction */
    double gap_bases[2];    /* as in a BatchPoint */
    double carried[3];      /* by equation: the impulse that the soft contacts are shown */
} AssemblyContact;

/* What is kept of a node through a substep. */
typedef struct {
    Spatial place; /* at its start */
    Spatial guess; /* the change in velocity that the soft contacts were shown */
    bool loaded;
} NodeStep;

typedef struct Assembly {
    System system;
    Slot island;
    IndexList linkages;
    ARRAY_OF(AssemblyContact) contacts;
    IndexList rows;                /* of its linkages */
    ARRAY_OF(NodeStep) node_steps; /* by node */
} Assembly;

void assemblies_free(Joints *joints);
void assemblies_add_contact(World *world, int32_t pair_index, const Manifold *manifold);
void assemblies_add_linkage(World *world, Linkage *linkage);
/* Of a row of an implicit linkage, once its assembly has started. */
Equation *assemblies_equation(const World *world, const Linkage *linkage, const Row *row);
/* Makes the system. Contacts that would make it too costly go to the contact solver. */
void assembly_start(World *world, Assembly *assembly, const Slice *slice);
/* Remembers the forces of the contacts, and hands those of the joints to their rows. */
void assembly_finish(World *world, const Assembly *assembly, const Slice *slice);

#endif
