/* The direct solver: bodies and the constraints between them, solved all at once.
 *
 * The unknowns are the bodies' velocities. Each equation of a constraint is a very stiff spring on
 * a speed (a penalty), and the answer has the least energy of those springs and of the change from
 * the free velocities. The matrix is that of the bodies, so no mass ratio slows the method, and
 * equations may repeat each other. Which equations hold is found by trial, in rounds: an active-set
 * method. */
#ifndef PHYSICS_DIRECT_SYSTEM_H
#define PHYSICS_DIRECT_SYSTEM_H

#include "physics/jacobian.h"
#include "sparse.h"

enum { IMMOVABLE = -1 };

/* A body in a system. */
typedef struct {
    Spatial free;         /* its velocity without the constraints */
    Spatial vel;          /* the answer so far */
    Spatial step;         /* what the last round added to that */
    double mass, inertia; /* the mass is 0 if it is not dynamic */
    double inv_mass, inv_inertia;
    /* Added to the inertia in the matrix: how the torque of the constraints grows as it turns. */
    double stiffening;
    Slot slot;
    int32_t rank; /* in the matrix, or IMMOVABLE */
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
    double weight; /* in the matrix */
    double mass;   /* that its two bodies would have for it, if nothing else held them */
    double limit;
    double friction; /* if `points` is not 0, the limit is this times their impulses */
    double slip;  /* the error at which the smoothed law of a limited impulse reaches its limit */
    double force; /* the caller's: what it bore in the last step */
    int32_t a, b; /* nodes */
    int32_t rank_a, rank_b, block;
    uint8_t kind;
    uint8_t points; /* of friction: how many equations before it are its contact's points */
    /* The sign of the impulse. For a range, 0 means that it is slack. For a limited equation, 0
     * means that it holds, within its limit. */
    int8_t side;
} Equation;

/* All zeros is empty. */
typedef struct {
    ARRAY_OF(Node) nodes;
    ARRAY_OF(Equation) equations;
    SparseMatrix matrix;
    bool factored; /* the caller clears it when it changes a Jacobian or a stiffness */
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
/* Once all equations are there. Returns false if factoring would cost more than `most_cost`. */
bool system_order(System *system, int64_t most_cost);
/* Guesses which equations hold, from their speeds and bases. */
void system_guess(System *system);
/* Updates the nodes' velocities and the equations' speeds and impulses. Returns whether the
 * equations that held, and the limits, were the right ones. */
bool system_round(System *system, RoundKind kind);
/* Runs rounds, from this kind on, until they settle. Returns how many it took. */
int system_solve(System *system, RoundKind kind);

static inline double equation_speed(const System *system, const Equation *equation) {
    return jacobian_speed(&equation->jacobian, &system->nodes.items[equation->a].vel,
                          &system->nodes.items[equation->b].vel);
}

/* It does nothing from then on. */
static inline void equation_disable(Equation *equation) {
    equation->kind = EQUATION_STIFFEN;
    equation->impulse = equation->weight = equation->force = 0;
    equation->side = 0;
}

#endif
