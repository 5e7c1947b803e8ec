/* An assembly: bodies, with their joints and contacts, as one system for the direct solver. */
#ifndef PHYSICS_DIRECT_ASSEMBLY_H
#define PHYSICS_DIRECT_ASSEMBLY_H

#include "physics/collision/manifold.h"
#include "physics/joint/linkages.h"
#include "system.h"

/* A row of a joint. Its equation has the same index. */
typedef struct {
    const Row *row;
    LinkState *link;
    double start, measure; /* what it measures as a step starts, and where the bodies now are */
    double impulse;        /* that it has given in the span so far, if its group is breakable */
    Jacobian jacobian;     /* where they now are */
} AssemblyRow;

typedef struct {
    int32_t pair;
    int32_t first_equation; /* one for each point, and then friction */
    int32_t point_count;
    double gap_bases[2]; /* as in a BatchPoint */
    double size;
} AssemblyContact;

/* What is kept of a node beside its part in the system. */
typedef struct {
    Placement now;
    Placement start;   /* of the step that is being tried */
    Spatial start_vel; /* likewise */
    Spatial accel;
    Spatial first_place, first_vel; /* at the start of a span; see groups.h */
    bool turns;                     /* its rotation is needed */
    bool loaded;                    /* some equation has acted on it */
} AssemblyBody;

/* All zeros is empty. */
typedef struct {
    System system;
    ARRAY_OF(AssemblyBody) bodies; /* by node */
    ARRAY_OF(AssemblyRow) rows;
    ARRAY_OF(AssemblyContact) contacts;
    double mass;
    double stiffness; /* of its joints, as assembly_stiffen last had it */
} Assembly;

void assembly_free(Assembly *assembly);
void assembly_clear(Assembly *assembly);
/* Returns the body's node, which is added if it has none. */
int32_t assembly_node(Assembly *assembly, World *world, Slot slot);
/* All rows must be added before any contact. */
void assembly_add_rows(Assembly *assembly, World *world, const Row *rows, size_t count);
/* With those of its points whose gap is at most `widest`, of which there must be one. */
void assembly_add_contact(Assembly *assembly, World *world, const Pair *pair,
                          const Manifold *manifold, double widest);

/* Puts a body at a place of the scratch memory. */
void assembly_place(Assembly *assembly, const World *world, size_t node, Spatial place);
/* Finds each row's measure and Jacobian where the bodies now are. */
void assembly_measure(Assembly *assembly);
/* Makes those Jacobians the equations'. */
void assembly_aim(Assembly *assembly);
/* Gives the equations stiffnesses of so many times the mass of the whole. A row that holds an angle
 * may have the length of a chain for its lever, and gets the most that rounding allows. */
void assembly_stiffen(Assembly *assembly, double of_joints, double of_contacts);
/* Asks of each row that it keep its speed at 0, if it has reached an end of its range. `inv_step`
 * is for row_motor_speed. */
void assembly_hold_rows(Assembly *assembly, double inv_step);

static inline void assembly_note_load(Assembly *assembly, const Equation *equation) {
    assembly->bodies.items[equation->a].loaded |= equation->impulse != 0;
    assembly->bodies.items[equation->b].loaded |= equation->impulse != 0;
}

#endif
