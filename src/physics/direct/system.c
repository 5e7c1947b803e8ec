#include "system.h"

void system_free(System *system) {
    sparse_free(&system->matrix);
    FREE_ALL(system->nodes.items, system->equations.items);
}

/* A friction's limit follows the impulses of its points. */
HOT double equation_limit(const Equation *equation) {
    if (equation->points == 0) {
        return equation->limit;
    }
    const double second = equation->points > 1 ? max_of(equation[-2].impulse, 0) : 0;
    return equation->friction * (max_of(equation[-1].impulse, 0) + second);
}

/* A limited impulse gives a little before it reaches its limit. If it were rigid, two that oppose
 * each other would jump between their limits at the least difference in speed. */
HOT double limited_stiffness(const Equation *equation) {
    return min_of(equation->stiffness, equation->limit * equation->inv_slip);
}

/* The impulse that a limited equation would give at its present speed, if it had no limit. */
HOT double unlimited_impulse(const Equation *equation) {
    return equation->base - limited_stiffness(equation) * (equation->speed - equation->least);
}

HOT int8_t side_beyond(double value, double limit) {
    return (int8_t)((value > limit) - (value < -limit));
}

/* Guesses whether it holds, from its speed and its base. A friction comes after its points. */
HOT void equation_guess(Equation *equation) {
    equation->impulse = equation->base;
    if (equation->kind == EQUATION_RANGE) {
        const double unheld = equation->speed - equation->base * equation->mobility;
        const bool low =
            unheld < equation->least + (equation->base != 0 ? SETTLED_SPEED : -SETTLED_SPEED);
        equation->side = (int8_t)(low - (!low & (unheld > equation->most - SETTLED_SPEED)));
    } else if (equation->kind == EQUATION_LIMITED) {
        equation->limit = equation_limit(equation);
        equation->side = side_beyond(unlimited_impulse(equation), equation->limit);
    }
}

void system_start(System *system, double time) {
    Equation *const end = system->equations.items + system->equations.count;
    for (Equation *equation = system->equations.items; equation < end; equation++) {
        equation->speed = equation_speed(system, equation);
        equation->base = equation->force * time;
        equation_guess(equation);
    }
}

HOT double weigh_limited(Equation *equation, RoundKind kind) {
    const double limit = equation->limit;
    if (kind == ROUND_EXACT && equation->side != 0) {
        equation->impulse = equation->side * limit;
        return 0;
    }
    equation->base = clamp(equation->base, -limit, limit);
    equation->impulse = unlimited_impulse(equation);
    if (kind == ROUND_EXACT || fabs(equation->impulse) <= limit) {
        return limited_stiffness(equation);
    }
    /* The weight is the slope of the line from 0 to the limited impulse. Unlike the true slope,
     * which is 0, that cannot overshoot: it is iteratively reweighted least squares. */
    const double share = limit / fabs(equation->impulse);
    equation->impulse *= share;
    return limited_stiffness(equation) * share;
}

/* Sets the impulse at the present velocities, and returns how fast it falls with the speed. */
HOT double weigh(Equation *equation, RoundKind kind) {
    double wanted = equation->least;
    if (equation->kind == EQUATION_RANGE) {
        if (equation->side == 0) {
            return equation->impulse = 0;
        }
        wanted = equation->side > 0 ? equation->least : equation->most;
    } else if (equation->kind == EQUATION_LIMITED) {
        return weigh_limited(equation, kind);
    } else if (equation->kind == EQUATION_STIFFEN) {
        equation->impulse = 0;
        return equation->weight;
    }
    equation->impulse = equation->base - equation->stiffness * (equation->speed - wanted);
    return equation->stiffness;
}

/* The right-hand side is the momentum that the bodies lack at their present velocities. That of a
 * node that is not dynamic is written too, which saves a test for each equation. */
static void find_residual(System *system, RoundKind kind) {
    Spatial *const values = system->matrix.values.items;
    const Node *const nodes = system->nodes.items;
    for (size_t i = 0, count = system->dynamic_count; i < count; i++) {
        TWO(values[i].x) = (READ_TWO(nodes[i].free) - READ_TWO(nodes[i].vel)) * nodes[i].mass;
        values[i].angle = (nodes[i].free.angle - nodes[i].vel.angle) * nodes[i].inertia;
    }
    bool factored = system->factored;
    Equation *const end = system->equations.items + system->equations.count;
    for (Equation *equation = system->equations.items; equation < end; equation++) {
        const double weight = weigh(equation, kind);
        const double impulse = equation->impulse;
        const Two linear = READ_TWO(equation->jacobian.axis) * impulse;
        const Two torques = READ_TWO(equation->jacobian.lever_a) * impulse;
        Spatial *const a = &values[equation->a];
        Spatial *const b = &values[equation->b];
        factored &= weight == equation->weight;
        equation->weight = weight;
        TWO(a->x) -= linear;
        a->angle -= torques[0];
        TWO(b->x) += linear;
        b->angle += torques[1];
    }
    system->factored = factored;
}

HOT void add_to_diagonal(DiagonalBlock *block, Two squares, double yx, Two weighted, double lever,
                         double weight) {
    TWO(block->xx) += squares;
    TWO(block->ax) += weighted * lever;
    TWO(block->yx) += (Two){yx, weight * lever * lever};
}

HOT void add_to_matrix(DiagonalBlock *diagonal, Block *blocks, int32_t count,
                       const Equation *equation) {
    const double weight = equation->weight;
    const Two axis = READ_TWO(equation->jacobian.axis);
    const Two weighted = axis * weight;
    const Two squares = weighted * axis;
    const double yx = weighted[1] * axis[0];
    const double lever_a = equation->jacobian.lever_a;
    const double lever_b = equation->jacobian.lever_b;
    const int32_t a = equation->a;
    const int32_t b = equation->b;
    if (equation->block != END_OF_LIST) {
        Block *const block = &blocks[equation->block];
        const double of_row = a > b ? lever_a : lever_b;
        const double of_column = a > b ? lever_b : lever_a;
        TWO(block->linear[0]) -= (Two){squares[0], yx};
        TWO(block->linear[1]) -= (Two){yx, squares[1]};
        TWO(block->linear[2]) -= weighted * of_column;
        TWO(block->angle[0]) -= weighted * of_row;
        block->angle[2] -= weight * lever_a * lever_b;
    }
    if (a < count) {
        add_to_diagonal(&diagonal[a], squares, yx, weighted, lever_a, weight);
    }
    if (b < count) {
        add_to_diagonal(&diagonal[b], squares, yx, weighted, lever_b, weight);
    }
}

static void factor(System *system) {
    DiagonalBlock *const diagonal = system->matrix.diagonal.items;
    Block *const blocks = system->matrix.blocks.items;
    const int32_t count = (int32_t)system->dynamic_count;
    memset(blocks, 0, system->matrix.rows.count * sizeof(Block));
    for (int32_t i = 0; i < count; i++) {
        const Node *const node = &system->nodes.items[i];
        diagonal[i] = (DiagonalBlock){
            .xx = node->mass, .yy = node->mass, .aa = node->inertia + fabs(node->stiffening)};
    }
    const Equation *const end = system->equations.items + system->equations.count;
    for (const Equation *equation = system->equations.items; equation < end; equation++) {
        if (equation->weight > 0) {
            add_to_matrix(diagonal, blocks, count, equation);
        }
    }
    sparse_factor(&system->matrix);
    system->factored = true;
}

/* Each review returns whether the round treated the equation rightly, and sets its `side` for the
 * next round. */

HOT bool review_range(Equation *equation, RoundKind kind) {
    if (equation->side != 0) {
        const bool right =
            equation->side * equation->impulse * equation->mobility >= -SETTLED_SPEED;
        equation->side = (int8_t)(right ? equation->side : 0);
        return right;
    }
    if (kind != ROUND_RELEASE) {
        equation->side = (int8_t)((equation->speed < equation->least - SETTLED_SPEED) -
                                  (equation->speed > equation->most + SETTLED_SPEED));
    }
    return equation->side == 0;
}

HOT bool review_limited(Equation *equation, RoundKind kind) {
    const double given = equation->impulse;
    const double limit = equation->limit = equation_limit(equation);
    const double wanted = unlimited_impulse(equation);
    const double excess = fabs(given - clamp(wanted, -limit, limit)) - LIMIT_LEEWAY * limit;
    const int8_t side = side_beyond(wanted, limit);
    const bool sticks = (equation->side == 0 || kind != ROUND_EXACT) &&
                        fabs(given) <= limit * (1 + LIMIT_LEEWAY) &&
                        fabs(equation->speed - equation->least) * equation->inv_slip <= 1;
    /* Between slipping one way and the other, it may hold. */
    equation->side = (int8_t)(side == -equation->side ? 0 : side);
    equation->base = clamp(given, -limit, limit);
    return excess * equation->mobility <= SETTLED_SPEED || sticks;
}

/* Stiff equations magnify rounding. Where nothing fixed takes part, that must not add momentum. */
static void keep_momentum(System *system) {
    if (system->dynamic_count < system->nodes.count) {
        return;
    }
    Node *const end = system->nodes.items + system->nodes.count;
    Two gained = {0, 0};
    double mass = 0;
    for (const Node *node = system->nodes.items; node < end; node++) {
        gained += (READ_TWO(node->vel) - READ_TWO(node->free)) * node->mass;
        mass += node->mass;
    }
    const Two excess = gained / mass;
    for (Node *node = system->nodes.items; node < end; node++) {
        TWO(node->vel) -= excess;
    }
}

static void take_step(System *system) {
    Node *const nodes = system->nodes.items;
    Spatial *const steps = system->matrix.values.items;
    if (!system->factored) {
        factor(system);
    }
    sparse_solve(&system->matrix);
    for (size_t i = 0, count = system->dynamic_count; i < count; i++) {
        TWO(nodes[i].vel) += READ_TWO(steps[i]);
        nodes[i].vel.angle += steps[i].angle;
    }
    for (size_t i = system->dynamic_count; i < system->nodes.count; i++) {
        steps[i] = (Spatial){0};
    }
    keep_momentum(system);
}

bool system_round(System *system, RoundKind kind) {
    system->rounds++;
    find_residual(system, kind);
    take_step(system);
    const Spatial *const steps = system->matrix.values.items;
    bool settled = true;
    Equation *const end = system->equations.items + system->equations.count;
    for (Equation *equation = system->equations.items; equation < end; equation++) {
        const double change =
            jacobian_speed(&equation->jacobian, &steps[equation->a], &steps[equation->b]);
        equation->speed += change;
        equation->impulse -= equation->weight * change;
        if (equation->kind == EQUATION_RANGE) {
            settled &= review_range(equation, kind);
        } else if (equation->kind == EQUATION_LIMITED) {
            settled &= review_limited(equation, kind);
        }
    }
    return settled;
}

static double mass_product(const Node *node, Spatial a, Spatial b) {
    return node->mass * (a.x * b.x + a.y * b.y) +
           (node->inv_inertia > 0 ? node->inertia * a.angle * b.angle : 0);
}

/* The work that motors and kinematic bodies do, which may rightly add energy. */
static double driving_work(const System *system) {
    static const Spatial still;
    double work = 0;
    for (size_t i = 0; i < system->equations.count; i++) {
        const Equation *const equation = &system->equations.items[i];
        const Node *const nodes = system->nodes.items;
        const double carried = jacobian_speed(
            &equation->jacobian,
            (size_t)equation->a < system->dynamic_count ? &still : &nodes[equation->a].vel,
            (size_t)equation->b < system->dynamic_count ? &still : &nodes[equation->b].vel);
        work += equation->impulse * ((equation->drives ? equation->speed : 0) - carried);
    }
    return positive_part(work);
}

/* In an answer that has not settled, other impulses may also add energy. This scales all velocities
 * down until they add none. Scaling them alike keeps the equations that were met. */
static void remove_work(System *system) {
    Node *const end = system->nodes.items + system->dynamic_count;
    double along = driving_work(system);
    double squared = 0;
    for (const Node *node = system->nodes.items; node < end; node++) {
        along += mass_product(node, node->free, node->vel);
        squared += mass_product(node, node->vel, node->vel);
    }
    if (squared <= max_of(along, 0)) {
        return;
    }
    for (Node *node = system->nodes.items; node < end; node++) {
        node->vel = spatial_scale(node->vel, max_of(along, 0) / squared);
    }
    system->scaled = true;
    keep_momentum(system);
    for (size_t i = 0; i < system->equations.count; i++) {
        system->equations.items[i].speed = equation_speed(system, &system->equations.items[i]);
    }
}

bool system_solve(System *system, RoundKind first) {
    for (RoundKind kind = first; kind <= ROUND_RELEASE; kind++) {
        for (int round = 0; round < ROUNDS_OF_A_KIND; round++) {
            if (system_round(system, kind)) {
                return kind != ROUND_RELEASE;
            }
        }
    }
    remove_work(system);
    return false;
}
