/* The substep of an assembly. */
#include "internal.h"

#include "physics/collision/narrow.h"
#include "rows.h"

static Row *row_of(const World *world, const Assembly *assembly, size_t index) {
    return &world->scratch->joints->rows.items[assembly->rows.items[index]];
}

/* The ends of a joint as they now lie. A hinge's two rows share them. */
typedef struct {
    int32_t link;
    Vec2 span, offsets[2];
} Ends;

/* Sets the Jacobian, and returns the row's measure. */
static inline double aim(World *world, const Row *row, Equation *equation, Ends *ends) {
    if (ends->link != row->link) {
        ends->link = row->link;
        ends->span = row_span(world, row, ends->offsets);
    }
    return row_extent(world, row, ends->span, ends->offsets, &equation->jacobian);
}

/* An error is mended slowly, which makes the joint a damped spring: it neither flings nor rings. A
 * rope that is almost taut starts as taut: many can let go in one round, but take hold only in
 * turn. */
static void set_goal(Row *row, Equation *equation, double error, double h) {
    row->excess = row->law == LAW_AT_MOST ? max_of(error, 0) : error;
    row->goal = row->length + row->excess -
                clamp(JOINT_MEND_RATE * row->excess, -FASTEST_PUSH, FASTEST_PUSH) * h;
    equation->active = equation->impulse < 0 || error > -NEARLY_TAUT * fabs(row->length);
}

static void add_guess(const World *world, Assembly *assembly, const Equation *equation,
                      double impulse) {
    const int32_t nodes[2] = {equation->a, equation->b};
    const double levers[2] = {equation->jacobian.lever_a, equation->jacobian.lever_b};
    for (int end = 0; end < 2; end++) {
        const Collider *const collider =
            &world->colliders.items[assembly->system.nodes.items[nodes[end]].slot];
        Spatial *const guess = &assembly->node_steps.items[nodes[end]].guess;
        const Spatial unit = spatial_of(vec_scale(equation->jacobian.axis, collider->inv_mass),
                                        levers[end] * collider->inv_inertia);
        *guess = spatial_add_scaled(*guess, unit, end == 0 ? -impulse : impulse);
    }
}

static void start_rows(World *world, Assembly *assembly) {
    const double h = world->scratch->joints->substep;
    Ends ends = {.link = END_OF_LIST};
    for (size_t i = 0; i < assembly->rows.count; i++) {
        Row *const row = row_of(world, assembly, i);
        Equation *const equation = &assembly->system.equations.items[row->equation];
        const double extent = aim(world, row, equation, &ends);
        if (row->law == LAW_SPEED) {
            row_keep_in_range(world, row);
        } else {
            set_goal(row, equation, extent - row->length, h);
        }
        add_guess(world, assembly, equation, row_safe_to_carry(row, equation->impulse, h));
    }
}

/* A gap may close within the substep, and an overlap shrinks gently. */
static void start_contact(const World *world, Assembly *assembly, const AssemblyContact *contact) {
    const Scratch *const scratch = world->scratch;
    const Pair *const pair = &world->pairs.items[contact->pair];
    Equation *const equations = &assembly->system.equations.items[contact->first_equation];
    for (int i = 0; i <= contact->manifold.count; i++) {
        equations[i].error = equation_speed(&assembly->system, &equations[i]);
        add_guess(world, assembly, &equations[i], contact->carried[i]);
    }
    for (int i = 0; i < contact->manifold.count; i++) {
        const double h = scratch->joints->substep;
        const double gap =
            contact->gap_bases[i] +
            parting_speed(&contact->manifold, i, scratch->place[pair->a], scratch->place[pair->b]);
        const double gentle = IMPLICIT_PUSH * pair_size(world, pair) - gap * DEEP_PUSH_RATE;
        const double least = max_of(gap * PUSH_RATE, -min_of(gentle, FASTEST_PUSH));
        equations[i].error += max_of(gap / h, least);
        equations[i].active = equations[i].impulse > 0 || equations[i].error < 0;
    }
}

/* Counts a change in velocity as no soft contact's doing. */
static void change_velocity(Scratch *scratch, Slot slot, Spatial change) {
    Spatial *const unpressed = &scratch->body_steps[slot].unpressed;
    scratch->vel[slot] = spatial_add_scaled(scratch->vel[slot], change, 1);
    *unpressed = spatial_add_scaled(*unpressed, change, 1);
}

/* Newton's method starts from the velocities of the last substep, which fitted. */
void implicit_pull(World *world, Assembly *assembly) {
    Scratch *const scratch = world->scratch;
    System *const system = &assembly->system;
    for (size_t i = 0; i < system->nodes.count; i++) {
        Node *const node = &system->nodes.items[i];
        const BodyStep *const body_step = &scratch->body_steps[node->slot];
        const Spatial vel = node->mass > 0
                                ? spatial_add_scaled(body_step->unpressed, body_step->lag, -2)
                                : scratch->vel[node->slot];
        node->vel = spatial_motion(vel);
        assembly->node_steps.items[i] = (NodeStep){.place = scratch->place[node->slot]};
    }
    start_rows(world, assembly);
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        start_contact(world, assembly, &assembly->contacts.items[i]);
    }
    for (size_t i = 0; i < system->nodes.count; i++) {
        change_velocity(scratch, system->nodes.items[i].slot, assembly->node_steps.items[i].guess);
    }
}

/* Puts the bodies where their velocities so far take them in this time. */
static void try_move(Scratch *scratch, Assembly *assembly, double time) {
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        Node *const node = &assembly->system.nodes.items[i];
        scratch->place[node->slot] =
            spatial_add_scaled(assembly->node_steps.items[i].place, node->vel, time);
        node->stiffening = 0;
    }
}

/* The geometric stiffness: a joint under tension resists turning, of its bodies and of itself.
 * Under pressure it helps, but counting that as resistance too keeps the steps short. */
static void stiffen(System *system, const Row *row, Equation *equation, const Ends *ends,
                    double h) {
    const Vec2 axis = equation->jacobian.axis;
    const double pull = h * equation->impulse;
    system->nodes.items[equation->a].stiffening -= pull * vec_dot(axis, ends->offsets[0]);
    system->nodes.items[equation->b].stiffening += pull * vec_dot(axis, ends->offsets[1]);
    if (row->measure == MEASURE_DISTANCE) {
        equation[1].jacobian = jacobian_along(vec_perp(axis), ends->offsets);
        equation[1].weight = fabs(pull) / row->length;
        equation[1].error = 0;
    }
}

static void aim_rows(World *world, Assembly *assembly) {
    System *const system = &assembly->system;
    const double h = world->scratch->joints->substep;
    const double inv_step = 1 / h;
    Ends ends = {.link = END_OF_LIST};
    try_move(world->scratch, assembly, h);
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const Row *const row = row_of(world, assembly, i);
        Equation *const equation = &system->equations.items[row->equation];
        if (row->law == LAW_SPEED) {
            equation->error = equation_speed(system, equation) - row->length;
        } else {
            equation->error = (aim(world, row, equation, &ends) - row->goal) * inv_step;
            stiffen(system, row, equation, &ends, h);
        }
    }
}

/* The most that the last round changed how far a joint or its arm turns in the substep. */
static double largest_turn(const World *world, const Assembly *assembly) {
    const Node *const nodes = assembly->system.nodes.items;
    double fastest = 0;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const Row *const row = row_of(world, assembly, i);
        const Equation *const equation = &assembly->system.equations.items[row->equation];
        if (!row->centred) {
            fastest = max_of(
                max_of(fabs(nodes[equation->a].step.angle), fabs(nodes[equation->b].step.angle)),
                fastest);
        }
        if (row->measure == MEASURE_DISTANCE) {
            fastest = max_of(fabs(equation[1].error) / row->length, fastest);
        }
    }
    return fastest * world->scratch->joints->substep;
}

/* Where the places will not fit, the velocities still can, along the joints as they now lie. That
 * problem is linear, and its answer has less energy than the free velocities. */
static void aim_at_velocities(World *world, Assembly *assembly) {
    System *const system = &assembly->system;
    Ends ends = {.link = END_OF_LIST};
    try_move(world->scratch, assembly, 0);
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const Row *const row = row_of(world, assembly, i);
        Equation *const equation = &system->equations.items[row->equation];
        if (row->law != LAW_SPEED) {
            const double error = aim(world, row, equation, &ends) - row->length;
            equation->error = equation_speed(system, equation) +
                              (error - row->excess) / world->scratch->joints->substep;
        }
        if (row->measure == MEASURE_DISTANCE) {
            equation[1].weight = 0;
        }
    }
}

static void run_newton(World *world, Assembly *assembly) {
    double turn = 0;
    for (int round = 0; round < MOST_IMPLICIT_ROUNDS && turn <= WILD_TURN; round++) {
        aim_rows(world, assembly);
        const bool settled = system_solve(&assembly->system);
        turn = largest_turn(world, assembly);
        if (settled && turn <= SETTLED_TURN) {
            return;
        }
    }
    if (!(turn <= USABLE_TURN)) {
        aim_at_velocities(world, assembly);
    }
    system_settle(&assembly->system);
}

/* Backward Euler moves a body straight at its new velocity, so its lag has to come to nothing. One
 * that bears no load keeps to its parabola. */
static void book(Scratch *scratch, const Node *node, const NodeStep *node_step) {
    BodyStep *const body_step = &scratch->body_steps[node->slot];
    scratch->place[node->slot] = node_step->place;
    if (node->mass > 0 && node_step->loaded) {
        change_velocity(scratch, node->slot, spatial_sub(node->vel, node->free));
        body_step->lag = spatial_add_scaled(
            (Spatial){0}, spatial_sub(scratch->vel[node->slot], body_step->unpressed), -0.5);
        body_step->touched = body_step->pressed = true;
    }
}

/* A blow must not be shown to the soft contacts as a load: they would go on bearing it when it is
 * over, and throw the bodies back. So no more is carried than `heaviest`, the most that a load is.
 */
static void carry(AssemblyContact *contact, const Equation *equations, double heaviest) {
    const double most = heaviest + equations[0].mass * CARRIED_SPEED;
    double found = 0;
    for (int i = 0; i < contact->manifold.count; i++) {
        found += equations[i].impulse;
    }
    for (int i = 0; i <= contact->manifold.count; i++) {
        contact->carried[i] = equations[i].impulse * (found > most ? most / found : 1);
    }
}

void implicit_solve(World *world, Assembly *assembly) {
    Scratch *const scratch = world->scratch;
    System *const system = &assembly->system;
    NodeStep *const node_steps = assembly->node_steps.items;
    for (size_t i = 0; i < system->nodes.count; i++) {
        const Slot slot = system->nodes.items[i].slot;
        change_velocity(scratch, slot, spatial_sub((Spatial){0}, node_steps[i].guess));
        system->nodes.items[i].free = spatial_motion(scratch->vel[slot]);
    }
    run_newton(world, assembly);
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        AssemblyContact *const contact = &assembly->contacts.items[i];
        carry(contact, &system->equations.items[contact->first_equation],
              scratch->joints->weight * scratch->joints->substep);
    }
    for (size_t i = 0; i < system->equations.count; i++) {
        const Equation *const equation = &system->equations.items[i];
        const bool loads = equation->kind != EQUATION_FRICTION &&
                           (equation->kind != EQUATION_PUSH || equation->weight > 0);
        node_steps[equation->a].loaded |= loads;
        node_steps[equation->b].loaded |= loads;
    }
    for (size_t i = 0; i < system->nodes.count; i++) {
        book(scratch, &system->nodes.items[i], &node_steps[i]);
    }
}
