#include "system.h"

void system_free(System *system) {
    sparse_free(&system->matrix);
    FREE_ALL(system->nodes.items, system->equations.items);
}

bool system_order(System *system, int64_t most_cost) {
    SparseMatrix *const matrix = &system->matrix;
    Node *const nodes = system->nodes.items;
    Equation *const equations = system->equations.items;
    int32_t count = 0;
    for (size_t i = 0; i < system->nodes.count; i++) {
        nodes[i].rank = nodes[i].mass > 0 ? count++ : IMMOVABLE;
    }
    matrix->edges.count = 0;
    for (size_t i = 0; i < system->equations.count; i++) {
        const Edge edge = {nodes[equations[i].a].rank, nodes[equations[i].b].rank};
        const bool repeats =
            i > 0 && equations[i].a == equations[i - 1].a && equations[i].b == equations[i - 1].b;
        if (edge.a != IMMOVABLE && edge.b != IMMOVABLE && !repeats) {
            ARRAY_PUSH(matrix->edges, edge);
        }
    }
    if (!sparse_order(matrix, count, most_cost)) {
        return false;
    }
    for (size_t i = 0; i < system->nodes.count; i++) {
        nodes[i].rank = nodes[i].mass > 0 ? matrix->rank_of.items[nodes[i].rank] : IMMOVABLE;
    }
    for (size_t i = 0; i < system->equations.count; i++) {
        const int32_t a = equations[i].rank_a = nodes[equations[i].a].rank;
        const int32_t b = equations[i].rank_b = nodes[equations[i].b].rank;
        equations[i].block = a == IMMOVABLE || b == IMMOVABLE
                                 ? END_OF_LIST
                                 : sparse_block(matrix, int_max(a, b), int_min(a, b));
    }
    system->factored = false;
    return true;
}

/* A point that has only just taken hold has no impulse yet, but its friction may hold with it. */
HOT double limit_of(const Equation *equation) {
    if (equation->points == 0) {
        return equation->limit;
    }
    double pressure = 0;
    for (const Equation *point = equation - equation->points; point < equation; point++) {
        pressure += point->side != 0 ? max_of(point->impulse, LEAST_MASS) : 0;
    }
    return equation->friction * pressure;
}

/* The sign of an impulse that opposes the error, or 0 if there is hardly any. */
HOT int8_t side_against(double error) {
    return (int8_t)((error < -SETTLED_SPEED) - (error > SETTLED_SPEED));
}

void system_guess(System *system) {
    for (Equation *equation = system->equations.items;
         equation < system->equations.items + system->equations.count; equation++) {
        equation->impulse = equation->base;
        if (equation->kind == EQUATION_RANGE) {
            const double unheld = equation->speed - equation->base / equation->mass;
            equation->side = (int8_t)(unheld < equation->least + SETTLED_SPEED  ? 1
                                      : unheld > equation->most - SETTLED_SPEED ? -1
                                                                                : 0);
        } else if (equation->kind == EQUATION_LIMITED) {
            const double error = equation->speed - equation->least;
            equation->limit = limit_of(equation);
            equation->side = side_against(error);
            if (fabs(equation->base - equation->mass * error) < STICKING_SHARE * equation->limit) {
                equation->side = 0;
            }
        }
    }
}

/* Past its limit, the weight is the slope of the line from 0 to the limited impulse. Unlike the
 * true slope, which is 0, that cannot overshoot: it is iteratively reweighted least squares. */
static double weigh_smoothly(Equation *equation) {
    const double stiffness = min_of(equation->stiffness, equation->limit / equation->slip);
    const double wanted = clamp(equation->base, -equation->limit, equation->limit) -
                          stiffness * (equation->speed - equation->least);
    const double share = fabs(wanted) > equation->limit ? equation->limit / fabs(wanted) : 1;
    equation->impulse = wanted * share;
    return stiffness * share;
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
        if (kind != ROUND_EXACT) {
            return weigh_smoothly(equation);
        }
        if (equation->side != 0 || equation->limit == 0) {
            equation->impulse = equation->side * equation->limit;
            return 0;
        }
    } else if (equation->kind == EQUATION_STIFFEN) {
        equation->impulse = 0;
        return equation->weight;
    }
    equation->impulse = equation->base - equation->stiffness * (equation->speed - wanted);
    return equation->stiffness;
}

HOT void add_impulse(Triple *values, int32_t rank, Vec2 axis, double lever, double impulse) {
    if (rank != IMMOVABLE) {
        values[rank].at[0] += impulse * axis.x;
        values[rank].at[1] += impulse * axis.y;
        values[rank].at[2] += impulse * lever;
    }
}

/* The right-hand side is the momentum that the bodies lack at their present velocities. */
static void find_residual(System *system, RoundKind kind) {
    Triple *const values = system->matrix.values.items;
    for (const Node *node = system->nodes.items; node < system->nodes.items + system->nodes.count;
         node++) {
        if (node->rank != IMMOVABLE) {
            values[node->rank] = (Triple){{node->mass * (node->free.x - node->vel.x),
                                           node->mass * (node->free.y - node->vel.y),
                                           node->inertia * (node->free.angle - node->vel.angle)}};
        }
    }
    bool factored = system->factored;
    Equation *const end = system->equations.items + system->equations.count;
    for (Equation *equation = system->equations.items; equation < end; equation++) {
        const double weight = weigh(equation, kind);
        const double impulse = equation->impulse;
        const Jacobian jacobian = equation->jacobian;
        factored &= weight == equation->weight;
        equation->weight = weight;
        if (impulse != 0) {
            add_impulse(values, equation->rank_a, jacobian.axis, jacobian.lever_a, -impulse);
            add_impulse(values, equation->rank_b, jacobian.axis, jacobian.lever_b, impulse);
        }
    }
    system->factored = factored;
}

HOT void add_to_diagonal(DiagonalBlock *block, Vec2 axis, double lever, double weight) {
    const Vec2 weighted = vec_scale(axis, weight);
    block->xx += weighted.x * axis.x;
    block->yx += weighted.y * axis.x;
    block->yy += weighted.y * axis.y;
    block->ax += weighted.x * lever;
    block->ay += weighted.y * lever;
    block->aa += weight * lever * lever;
}

HOT void add_to_matrix(SparseMatrix *matrix, const Equation *equation) {
    const Jacobian j = equation->jacobian;
    const double weight = equation->weight;
    if (equation->rank_a != IMMOVABLE) {
        add_to_diagonal(&matrix->diagonal.items[equation->rank_a], j.axis, j.lever_a, weight);
    }
    if (equation->rank_b != IMMOVABLE) {
        add_to_diagonal(&matrix->diagonal.items[equation->rank_b], j.axis, j.lever_b, weight);
    }
    if (equation->block != END_OF_LIST) {
        const bool a_is_later = equation->rank_a > equation->rank_b;
        const double row[3] = {j.axis.x, j.axis.y, a_is_later ? j.lever_a : j.lever_b};
        const double column[3] = {j.axis.x, j.axis.y, a_is_later ? j.lever_b : j.lever_a};
        Block *const block = &matrix->blocks.items[equation->block];
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            block->at[i / 3][i % 3] -= weight * row[i / 3] * column[i % 3];
        }
    }
}

static void factor(System *system) {
    SparseMatrix *const matrix = &system->matrix;
    memset(matrix->blocks.items, 0, matrix->rows.count * sizeof(Block));
    for (const Node *node = system->nodes.items; node < system->nodes.items + system->nodes.count;
         node++) {
        if (node->rank != IMMOVABLE) {
            matrix->diagonal.items[node->rank] = (DiagonalBlock){
                .xx = node->mass, .yy = node->mass, .aa = node->inertia + fabs(node->stiffening)};
        }
    }
    const Equation *const end = system->equations.items + system->equations.count;
    for (const Equation *equation = system->equations.items; equation < end; equation++) {
        if (equation->weight > 0) {
            add_to_matrix(matrix, equation);
        }
    }
    sparse_factor(matrix);
    system->factored = true;
}

/* Each review returns whether the equation was treated rightly, and decides for the next round. */

HOT bool review_range(Equation *equation, RoundKind kind) {
    if (equation->side != 0) {
        const bool right = equation->side * equation->impulse >= -SETTLED_SPEED * equation->mass;
        equation->side = right ? equation->side : 0;
        return right;
    }
    if (kind != ROUND_RELEASE) {
        equation->side = (int8_t)((equation->speed < equation->least - SETTLED_SPEED) -
                                  (equation->speed > equation->most + SETTLED_SPEED));
    }
    return equation->side == 0;
}

HOT bool review_limited(Equation *equation, RoundKind kind) {
    const double impulse = equation->impulse;
    const double error = equation->speed - equation->least;
    const bool was_idle = equation->limit == 0;
    const double limit = equation->limit = limit_of(equation);
    const double spare = limit - fabs(impulse);
    const int8_t sign = impulse > 0 ? 1 : -1;
    equation->base = clamp(impulse, -limit, limit);
    if (kind != ROUND_EXACT) {
        const double leeway = SMOOTH_LEEWAY * limit + equation->slip * equation->mass;
        equation->side = spare > leeway ? 0 : sign;
        return spare >= -leeway && (spare <= leeway || fabs(error) <= equation->slip);
    }
    const double leeway = LIMIT_LEEWAY * limit + SETTLED_SPEED * equation->mass;
    if (was_idle || limit == 0) {
        equation->side = side_against(error);
        return fabs(spare) <= leeway || (was_idle && equation->side == 0);
    }
    if (equation->side == 0) {
        equation->side = spare >= -leeway ? 0 : sign;
        return equation->side == 0;
    }
    equation->side = equation->side * error > SETTLED_SPEED ? 0 : equation->side;
    return equation->side != 0 &&
           (fabs(spare) <= leeway || (spare > 0 && side_against(error) == 0));
}

/* Stiff equations magnify rounding. Where nothing fixed takes part, that must not add momentum. */
static void keep_momentum(System *system) {
    Node *const end = system->nodes.items + system->nodes.count;
    Vec2 gained = {0, 0};
    double mass = 0;
    for (const Node *node = system->nodes.items; node < end; node++) {
        gained =
            vec_add_scaled(gained, spatial_linear(spatial_sub(node->vel, node->free)), node->mass);
        mass += node->mass;
    }
    const Vec2 excess = vec_scale(gained, 1 / mass);
    for (Node *node = system->nodes.items; node < end; node++) {
        node->vel.x -= excess.x;
        node->vel.y -= excess.y;
    }
}

bool system_round(System *system, RoundKind kind) {
    find_residual(system, kind);
    if (!system->factored) {
        factor(system);
    }
    sparse_solve(&system->matrix);
    Node *const nodes = system->nodes.items;
    for (Node *node = nodes; node < nodes + system->nodes.count; node++) {
        if (node->rank != IMMOVABLE) {
            const double *const step = system->matrix.values.items[node->rank].at;
            node->step = spatial_of((Vec2){step[0], step[1]}, step[2]);
            node->vel.x += step[0];
            node->vel.y += step[1];
            node->vel.angle += step[2];
        }
    }
    if (system->matrix.rank_of.count == system->nodes.count) {
        keep_momentum(system);
    }
    bool settled = true;
    Equation *const end = system->equations.items + system->equations.count;
    for (Equation *equation = system->equations.items; equation < end; equation++) {
        const double change =
            jacobian_speed(&equation->jacobian, &nodes[equation->a].step, &nodes[equation->b].step);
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

int system_solve(System *system, RoundKind kind) {
    int rounds = 0;
    for (; kind <= ROUND_RELEASE; kind++) {
        for (int round = 0; round < ROUNDS_OF_A_KIND; round++) {
            rounds++;
            if (system_round(system, kind)) {
                return rounds;
            }
        }
    }
    return rounds;
}
