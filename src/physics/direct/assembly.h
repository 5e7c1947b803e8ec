/* An assembly: bodies, with their joints and contacts, as one system for the direct solver. */
#ifndef PHYSICS_DIRECT_ASSEMBLY_H
#define PHYSICS_DIRECT_ASSEMBLY_H

#include "physics/collision/manifold.h"
#include "physics/joint/linkages.h"
#include "system.h"

/* A row of a joint. Its equation has the same index. */
typedef struct {
    Row row;
    LinkState *link;
    double turn;           /* link_turn, for a row that measures it; otherwise 0 */
    double start, measure; /* what it measures as a step starts, and where the bodies now are */
    double impulse;        /* its sum over the span so far, if the links are gauged or can break */
    Jacobian jacobian;     /* at the bodies' `now` */
} AssemblyRow;

typedef struct {
    int32_t pair;
    int32_t first_equation; /* one for each point, and then friction */
    int32_t point_count;
    double gap_bases[2]; /* as in a BatchPoint */
    double size;
    bool jammed; /* an overlap is kept from growing, but not undone */
} AssemblyContact;

/* What is kept of a node beside its part in the system. */
typedef struct {
    Placement now;
    Placement start;   /* of the step that is being tried */
    Spatial start_vel; /* likewise */
    Spatial accel;
    Spatial mean_accel; /* over the last step, if that was smooth: a guess for the next */
    Spatial first_place, first_vel; /* at the start of a span; see groups.h */
    Slot slot;
    bool turns;  /* its rotation is needed */
    bool loaded; /* some equation has acted on it */
} AssemblyBody;

/* All zeros is empty. */
typedef struct {
    IndexList dynamic, fixed; /* slots, in the order of their adding */
    System system;
    ARRAY_OF(AssemblyBody) bodies; /* by node */
    size_t moving_count;           /* the nodes after these are static */
    ARRAY_OF(AssemblyRow) rows;
    ARRAY_OF(AssemblyContact) contacts;
    bool is_gauged; /* it has links, and the world gauges them */
    bool has_names; /* one of its links has a name, and so its impulses are counted */
    double mass;
    double stiffness; /* the last `of_joints` that assembly_stiffen was given */
} Assembly;

void assembly_free(Assembly *assembly);
void assembly_clear(Assembly *assembly);
/* Returns the body's index in `dynamic`, or else the complement of that in `fixed`. It is added if
 * it is not there. */
int32_t assembly_add_body(Assembly *assembly, const World *world, Slot slot);
/* All rows must be added before any contact. */
void assembly_add_rows(Assembly *assembly, World *world, const Row *rows, size_t count);
/* Adds a contact with those of its points whose gap is at most `widest`. There must be one. */
AssemblyContact *assembly_add_contact(Assembly *assembly, World *world, const Pair *pair,
                                      const Manifold *manifold, double widest);

/* After all rows and contacts: orders the matrix and makes the nodes. Returns false if factoring
 * would cost more than `most_cost`. */
bool assembly_order(Assembly *assembly, const World *world, int64_t most_cost);

/* Finds each row's measure and Jacobian where the bodies now are. */
void assembly_measure(Assembly *assembly);
/* Copies those Jacobians into the equations. */
void assembly_set_jacobians(Assembly *assembly);
/* Sets each equation's stiffness to the assembly's mass times one of these factors. A row that
 * holds an angle may have a whole chain for its lever, so it gets the most that rounding allows. */
void assembly_stiffen(Assembly *assembly, double of_joints, double of_contacts);
/* Adds the last solve's impulses, times `factor`, to what the named links have given. */
void assembly_count_impulses(const Assembly *assembly, double factor);
/* Tells each link's gauge of its load. A row's force is `factor` times its impulse in the last
 * solution. With `of_span`, its earlier impulses in the span are added; only a group has those. */
void assembly_gauge_links(const Assembly *assembly, bool of_span, double factor);
/* Finds the loads in the same way, breaks the link that is farthest past its strength, and returns
 * whether there was one. The caller must then solve again without it. */
bool assembly_break_weakest(Assembly *assembly, bool of_span, double factor);

/* Sets the rows' targets for a solve of velocities: a speed of 0, a motor's speed, or no motion
 * past an end of a range that has been reached. `inv_step` is for row_motor_speed. */
void assembly_hold_rows(Assembly *assembly, double inv_step);

static inline void assembly_add_linkage(Assembly *assembly, World *world, const Linkage *linkage) {
    assembly_add_rows(assembly, world, linkage_rows(world, linkage), (size_t)linkage->row_count);
}

static inline void assembly_note_load(Assembly *assembly, const Equation *equation) {
    if (equation->impulse != 0) {
        AssemblyBody *const bodies = assembly->bodies.items;
        bodies[equation->a].loaded = bodies[equation->b].loaded = true;
    }
}

#endif
