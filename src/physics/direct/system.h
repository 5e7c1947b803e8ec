/* The direct solver: bodies and the constraints between them, solved all at once.
 *
 * The unknowns are the bodies' velocities. Each equation of a constraint is a very stiff penalty on
 * the error in a speed. The answer minimizes the sum of those penalties and the kinetic energy of
 * the change from the free velocities. The matrix has a block for each body, so no mass ratio slows
 * the method, and equations may repeat each other. Which inequalities are active is found by trial,
 * in rounds: an active-set method. */
#ifndef PHYSICS_DIRECT_SYSTEM_H
#define PHYSICS_DIRECT_SYSTEM_H

#include "sparse.h"

/* A body in a system. */
typedef struct {
    Spatial free;         /* its velocity without the constraints */
    Spatial vel;          /* the answer so far */
    double mass, inertia; /* set only for a dynamic body, like all that follow */
    double inv_mass, inv_inertia;
    /* Added to the inertia in the matrix: how the torque of the constraints grows as it turns. */
    double stiffening;
} Node;

typedef enum {
    EQUATION_EXACT,   /* the speed is `least`, by any impulse: most rows of a joint */
    EQUATION_RANGE,   /* it stays from `least` to `most`: a contact, a rope, the ends of a range */
    EQUATION_LIMITED, /* it is `least`, as far as an impulse of `limit` allows: a motor, friction */
    EQUATION_STIFFEN  /* no impulse: it only adds its weight to the matrix */
} EquationKind;

/* While an equation holds, its impulse is base - stiffness x (speed - wanted speed). */
typedef struct {
    Jacobian jacobian;
    double speed; /* at the nodes' `vel`. The caller sets it, and each round updates it */
    double least, most;
    double base, stiffness;
    double impulse;
    double weight;   /* in the matrix */
    double mobility; /* its speed from a unit impulse, if nothing else held its bodies */
    double limit;
    double friction; /* if `points` is not 0, the limit is this times their impulses */
    double inv_slip; /* one over the error at which a limited impulse goes from 0 to its limit */
    double force;    /* set by the caller: its force in the last step, for a warm start */
    int32_t a, b;    /* nodes */
    int32_t block;   /* the matrix's block between those nodes, or END_OF_LIST */
    uint8_t kind;
    uint8_t points; /* of friction: how many equations before it are its contact's points */
    /* The sign of the impulse. For a range, 0 means that it is slack. For a limited equation, 0
     * means that it holds, within its limit. */
    int8_t side;
    bool drives; /* it is a motor's */
} Equation;

/* All zeros is empty. */
typedef struct {
    ARRAY_OF(Node) nodes; /* the dynamic ones first, by their rank in the matrix */
    size_t dynamic_count;
    ARRAY_OF(Equation) equations;
    SparseMatrix matrix; /* its `values`, by node, are what the last round added to `vel` */
    bool scaled;    /* system_solve has changed velocities without impulses. The caller clears it */
    int32_t rounds; /* how many it has run */
    bool factored;  /* the caller clears it when it changes a Jacobian or a stiffness */
} System;

/* How a round treats inequalities. Each is safer and less exact than the one before. */
typedef enum {
    ROUND_EXACT,
    /* A limited impulse follows a smooth law, which cannot jump to and fro between its limits. */
    ROUND_SMOOTH,
    /* Also, a range may let go but not take hold. Some may then be left unmet, but none pulls that
     * should push, which would add energy. */
    ROUND_RELEASE
} RoundKind;

void system_free(System *system);
/* Prepares each equation for a solve: finds its speed at the nodes' `vel`, sets its base to `force`
 * times `time`, and guesses whether it is active. */
void system_start(System *system, double time);
/* Updates the nodes' velocities and the equations' speeds and impulses. Returns whether the
 * equations that held, and the limits, were the right ones. */
bool system_round(System *system, RoundKind kind);
/* Runs rounds, from this kind on, until they settle. Returns whether all equations are then met. If
 * not, the answer still has no more energy than the free velocities. */
bool system_solve(System *system, RoundKind first);

static inline double equation_speed(const System *system, const Equation *equation) {
    return jacobian_speed(&equation->jacobian, &system->nodes.items[equation->a].vel,
                          &system->nodes.items[equation->b].vel);
}

/* The equation does nothing from then on. */
static inline void equation_disable(Equation *equation) {
    equation->kind = EQUATION_STIFFEN;
    equation->impulse = equation->weight = equation->force = 0;
    equation->side = 0;
}

#endif
