#include "system.h"

#include <string.h>

void system_free(System *system) {
    FREE_ALL(system->nodes.items, system->equations.items, system->rows.items, system->matrix.items,
             system->values.items, system->work.items);
}

void system_clear(System *system) {
    system->nodes.count = system->equations.count = 0;
}

int32_t system_node(System *system, const World *world, IndexList *node_of, Slot slot) {
    while (node_of->count <= (size_t)slot) {
        ARRAY_PUSH(*node_of, 0);
    }
    int32_t *const known = &node_of->items[slot];
    if ((size_t)*known >= system->nodes.count || system->nodes.items[*known].slot != slot) {
        const Collider *const collider = &world->colliders.items[slot];
        *known = (int32_t)system->nodes.count;
        ARRAY_PUSH(system->nodes, (Node){.mass = inverse_or_zero(collider->inv_mass),
                                         .inertia = inverse_or_zero(collider->inv_inertia),
                                         .slot = slot});
    }
    return *known;
}

void system_add_point(System *system, int32_t a, int32_t b, const Manifold *manifold, int point) {
    const ContactPoint at = manifold->points[point];
    ARRAY_PUSH(system->equations, (Equation){.jacobian = {manifold->normal, at.lever_a, at.lever_b},
                                             .a = a,
                                             .b = b,
                                             .kind = EQUATION_PUSH});
}

void system_add_friction(System *system, const Manifold *manifold, int points, double friction,
                         double size) {
    const Equation *const last = &system->equations.items[system->equations.count - 1];
    const Equation equation = {
        .jacobian = {vec_perp(manifold->normal), manifold->slide_lever_a, manifold->slide_lever_b},
        .slip = STICKING_SLIP * size,
        .leeway = STICKING_SLIP * size,
        .friction = friction,
        .a = last->a,
        .b = last->b,
        .kind = EQUATION_FRICTION,
        .points = (uint8_t)points};
    ARRAY_PUSH(system->equations, equation);
}

static double mobility_at(const Node *node, Vec2 axis, double lever) {
    return vec_dot(axis, axis) * inverse_or_zero(node->mass) +
           lever * lever * inverse_or_zero(node->inertia);
}

void system_stiffen(System *system, double per_total) {
    const Node *const nodes = system->nodes.items;
    double total = 0;
    for (size_t i = 0; i < system->nodes.count; i++) {
        total += nodes[i].mass;
    }
    for (Equation *equation = system->equations.items;
         equation < system->equations.items + system->equations.count; equation++) {
        const Jacobian jacobian = equation->jacobian;
        equation->mass =
            inverse_or_zero(mobility_at(&nodes[equation->a], jacobian.axis, jacobian.lever_a) +
                            mobility_at(&nodes[equation->b], jacobian.axis, jacobian.lever_b));
        const double lighter = 1 / (inverse_or_zero(nodes[equation->a].mass) +
                                    inverse_or_zero(nodes[equation->b].mass));
        const bool turns_only = vec_is_zero(jacobian.axis);
        equation->stiffness =
            equation->mass *
            (turns_only ? MOST_STIFFNESS : min_of(per_total * total / lighter, MOST_STIFFNESS));
    }
}

static double friction_limit(const Equation *equation) {
    double pressure = 0;
    for (const Equation *point = equation - equation->points; point < equation; point++) {
        pressure += max_of(point->impulse, 0);
    }
    return equation->friction * pressure;
}

/* Past its limit, the weight is the slope of the line from 0 to the limited impulse. Unlike the
 * true slope, which is 0, that cannot overshoot: it is iteratively reweighted least squares. */
static void weigh_limited(Equation *equation) {
    const double stiffness = min_of(equation->stiffness, equation->limit / equation->slip);
    const double wanted =
        clamp(equation->base, -equation->limit, equation->limit) - stiffness * equation->error;
    const double share = fabs(wanted) > equation->limit ? equation->limit / fabs(wanted) : 1;
    equation->weight = stiffness * share;
    equation->impulse = wanted * share;
}

/* Sets the impulse at the present velocities, and how fast it changes with them. */
static void weigh(Equation *equation) {
    if (equation->kind == EQUATION_LIMITED || equation->kind == EQUATION_FRICTION) {
        weigh_limited(equation);
    } else if (equation->kind == EQUATION_STIFFEN) {
        equation->impulse = 0;
    } else {
        const bool holds = equation->kind == EQUATION_HOLD || equation->active;
        equation->weight = holds ? equation->stiffness : 0;
        equation->impulse = holds ? equation->base - equation->stiffness * equation->error : 0;
    }
}

static Envelope matrix_of(const System *system) {
    return (Envelope){system->rows.items, (int32_t)system->rows.count, system->matrix.items};
}

/* An equation's Jacobian for one of its nodes. */
typedef struct {
    int32_t first_unknown;
    double part[3];
} End;

HOT End end_of(const Node *node, Vec2 axis, double lever, double sign) {
    return (End){node->first_unknown,
                 {sign * axis.x, sign * axis.y, node->inertia > 0 ? sign * lever : 0}};
}

/* The block of a node with itself is kept only as far as its diagonal. */
HOT void add_block(Envelope matrix, const End *row, const End *column, double weight, bool own) {
    for (int i = 0; i < 3; i++) {
        double *const entries =
            envelope_entry(matrix, row->first_unknown + i, column->first_unknown);
        for (int j = 0; j < (own ? i + 1 : 3); j++) {
            entries[j] += weight * row->part[i] * column->part[j];
        }
    }
}

HOT void add_end(System *system, const End *end, const Equation *equation) {
    if (end->first_unknown != IMMOVABLE) {
        add_block(matrix_of(system), end, end, equation->weight, true);
        for (int i = 0; i < 3; i++) {
            system->values.items[end->first_unknown + i] += equation->impulse * end->part[i];
        }
    }
}

static void add_equation(System *system, const Equation *equation) {
    const Jacobian jacobian = equation->jacobian;
    const End a = end_of(&system->nodes.items[equation->a], jacobian.axis, jacobian.lever_a, -1);
    const End b = end_of(&system->nodes.items[equation->b], jacobian.axis, jacobian.lever_b, 1);
    add_end(system, &a, equation);
    add_end(system, &b, equation);
    if (a.first_unknown != IMMOVABLE && b.first_unknown != IMMOVABLE) {
        const bool a_is_later = a.first_unknown > b.first_unknown;
        add_block(matrix_of(system), a_is_later ? &a : &b, a_is_later ? &b : &a, equation->weight,
                  false);
    }
}

static void add_node(System *system, const Node *node) {
    const int32_t first = node->first_unknown;
    const Spatial change = spatial_sub(node->free, node->vel);
    const double stiffening = node->inertia > 0 ? fabs(node->stiffening) : 0;
    *envelope_entry(matrix_of(system), first, first) = node->mass;
    *envelope_entry(matrix_of(system), first + 1, first + 1) = node->mass;
    *envelope_entry(matrix_of(system), first + 2, first + 2) = node->inertia + stiffening;
    system->values.items[first] = node->mass * change.x;
    system->values.items[first + 1] = node->mass * change.y;
    system->values.items[first + 2] = node->inertia * change.angle;
}

/* The equations go backwards, so that friction sees the pressure that the last round found. */
static void assemble(System *system) {
    memset(system->matrix.items, 0, system->matrix.count * sizeof(double));
    for (size_t i = 0; i < system->nodes.count; i++) {
        if (system->nodes.items[i].first_unknown != IMMOVABLE) {
            add_node(system, &system->nodes.items[i]);
        }
    }
    for (size_t i = system->equations.count; i-- > 0;) {
        Equation *const equation = &system->equations.items[i];
        equation->limit =
            equation->kind == EQUATION_FRICTION ? friction_limit(equation) : equation->limit;
        weigh(equation);
        if (equation->weight > 0) {
            add_equation(system, equation);
        }
    }
}

/* Stiff equations magnify rounding. Where nothing fixed takes part, that must not add momentum. */
static void keep_momentum(System *system) {
    Node *const nodes = system->nodes.items;
    Vec2 gained = {0, 0};
    double mass = 0;
    for (const Node *node = nodes; node < nodes + system->nodes.count; node++) {
        if (node->first_unknown == IMMOVABLE) {
            return;
        }
        gained =
            vec_add_scaled(gained, spatial_linear(spatial_sub(node->vel, node->free)), node->mass);
        mass += node->mass;
    }
    for (Node *node = nodes; node < nodes + system->nodes.count; node++) {
        node->vel = spatial_add_scaled(node->vel, spatial_of(gained, 0), -1 / mass);
    }
}

static void take_step(System *system) {
    for (Node *node = system->nodes.items; node < system->nodes.items + system->nodes.count;
         node++) {
        if (node->first_unknown != IMMOVABLE) {
            const double *const values = &system->values.items[node->first_unknown];
            node->step = spatial_of((Vec2){values[0], values[1]}, values[2]);
            node->vel = spatial_add_scaled(node->vel, node->step, 1);
        }
    }
}

/* `sign` is that of the impulses that it can give. Returns whether it was rightly on or off. */
static bool review_one_sided(Equation *equation, double sign) {
    const double wanted = sign * (equation->base - equation->stiffness * equation->error);
    const bool right = equation->active ? wanted >= -SETTLED_SPEED * equation->mass
                                        : sign * equation->error >= -SETTLED_SPEED;
    equation->active = right ? equation->active : !equation->active;
    equation->impulse = sign * max_of(sign * equation->impulse, 0);
    return right;
}

/* Returns whether it kept to its limit, and used all of that if it slips. */
static bool review_limited(Equation *equation) {
    const double limit =
        equation->kind == EQUATION_FRICTION ? friction_limit(equation) : equation->limit;
    const double leeway = LIMIT_LEEWAY * limit + equation->leeway * equation->mass;
    const double spare = limit - fabs(equation->impulse);
    equation->base = equation->impulse = clamp(equation->impulse, -limit, limit);
    return spare >= -leeway && (spare <= leeway || fabs(equation->error) <= equation->leeway);
}

static bool review(Equation *equation) {
    switch (equation->kind) {
    case EQUATION_PUSH:
        return review_one_sided(equation, 1);
    case EQUATION_PULL:
        return review_one_sided(equation, -1);
    case EQUATION_LIMITED:
    case EQUATION_FRICTION:
        return review_limited(equation);
    default:
        return true;
    }
}

bool system_solve(System *system) {
    assemble(system);
    envelope_factor(matrix_of(system));
    envelope_solve(matrix_of(system), system->values.items);
    take_step(system);
    keep_momentum(system);
    bool settled = true;
    for (Equation *equation = system->equations.items;
         equation < system->equations.items + system->equations.count; equation++) {
        const double change =
            jacobian_speed(&equation->jacobian, &system->nodes.items[equation->a].step,
                           &system->nodes.items[equation->b].step);
        equation->error += change;
        equation->impulse -= equation->weight * change;
        settled &= review(equation);
    }
    return settled;
}

void system_settle(System *system) {
    Equation *const equations = system->equations.items;
    bool released = true;
    for (int round = 0; round < MOST_SETTLING_ROUNDS && released; round++) {
        system_solve(system);
        released = false;
        for (Equation *equation = equations; equation < equations + system->equations.count;
             equation++) {
            const bool held =
                (equation->kind == EQUATION_PUSH || equation->kind == EQUATION_PULL) &&
                equation->weight > 0;
            released = released || (held && !equation->active);
            equation->active = equation->active && held;
        }
    }
}
