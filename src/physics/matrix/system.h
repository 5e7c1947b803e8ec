/* Bodies and the constraints between them, solved all at once by Newton's method.
 *
 * The unknowns are the bodies' velocities. Each constraint is a very stiff spring on a speed, and
 * the answer has the least energy of those springs and of the change from the free velocities. The
 * matrix is that of the bodies, so no mass ratio slows the method, constraints may repeat each
 * other, and any number of them can take hold or let go in one round. */
#ifndef PHYSICS_MATRIX_SYSTEM_H
#define PHYSICS_MATRIX_SYSTEM_H

#include "envelope.h"
#include "jacobian.h"
#include "physics/collision/manifold.h"

enum { IMMOVABLE = -1 };

typedef struct {
    Spatial free;         /* its velocity without the constraints */
    Spatial vel;          /* the answer so far */
    Spatial step;         /* what the last round added to that */
    double mass, inertia; /* 0 where it cannot give way */
    /* Added to the inertia in the matrix: how the torque of the constraints grows as it turns. */
    double stiffening;
    Slot slot;
    int32_t first_unknown; /* or IMMOVABLE */
} Node;

typedef enum {
    EQUATION_HOLD,     /* any impulse */
    EQUATION_PUSH,     /* none below 0 */
    EQUATION_PULL,     /* none above 0 */
    EQUATION_LIMITED,  /* none larger than `limit` */
    EQUATION_FRICTION, /* likewise, with a limit that follows the `points` equations before it */
    EQUATION_STIFFEN   /* none: it only adds to the matrix, as a node's stiffening does */
} EquationKind;

/* One equation of a constraint. It asks for the impulse base - stiffness x error. */
typedef struct {
    Jacobian jacobian;
    double error; /* as a speed, at the nodes' `vel` */
    double base, stiffness;
    double impulse;
    double mass; /* that its two bodies have for it, each by itself */
    double limit;
    double slip;   /* the error at which a limited impulse goes from 0 to its limit */
    double leeway; /* the speed by which it may be wrong and need no further round */
    double friction;
    double weight; /* in the matrix */
    int32_t a, b;  /* nodes */
    uint8_t kind, points;
    bool active; /* of a push or a pull: it holds in the next round */
} Equation;

/* All zeros is empty. */
typedef struct {
    ARRAY_OF(Node) nodes;
    ARRAY_OF(Equation) equations;
    ARRAY_OF(EnvelopeRow) rows;
    ARRAY_OF(double) matrix;
    ARRAY_OF(double) values; /* by unknown */
    IndexList work;
} System;

void system_free(System *system);
void system_clear(System *system);
/* Returns the body's node, which is added if it has none. `node_of` is by slot. It only speeds the
 * search, so it need not be cleared and may serve many systems. */
int32_t system_node(System *system, const World *world, IndexList *node_of, Slot slot);
/* Adds a push at one of a manifold's points. */
void system_add_point(System *system, int32_t a, int32_t b, const Manifold *manifold, int point);
/* Adds the friction of the `points` that were added last. `size` is that of their pair. */
void system_add_friction(System *system, const Manifold *manifold, int points, double friction,
                         double size);
/* Once all equations are there, gives them masses, and stiffnesses of `per_total` times the mass of
 * the whole system. A motor may have the whole length of a chain for its lever, and gets the most.
 */
void system_stiffen(System *system, double per_total);
/* One round. It updates the nodes' `vel` and the equations' errors and impulses, and returns
 * whether the equations that hold, and the limits, were the right ones. */
bool system_solve(System *system);
/* For when that does not come about: more rounds, in which equations only let go. Some may then be
 * left unmet, but none pulls that should push, which would add energy. */
void system_settle(System *system);

/* It does nothing from then on. */
static inline void equation_disable(Equation *equation) {
    equation->kind = EQUATION_STIFFEN;
    equation->impulse = equation->weight = 0;
}

static inline double equation_speed(const System *system, const Equation *equation) {
    return jacobian_speed(&equation->jacobian, &system->nodes.items[equation->a].vel,
                          &system->nodes.items[equation->b].vel);
}

/* ordering.c */

/* Once all equations are there. Returns false, and makes no matrix, if factoring it would take more
 * steps than `most_steps`. */
bool system_order(System *system, double most_steps);

#endif
