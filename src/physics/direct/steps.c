#include "steps.h"

/* Puts each body where its velocity so far takes it in this time, and measures the rows there. */
static void try_move(Assembly *assembly, double time) {
    const Node *const nodes = assembly->system.nodes.items;
    AssemblyBody *const bodies = assembly->bodies.items;
    for (size_t i = 0, count = assembly->moving_count; i < count; i++) {
        AssemblyBody *const body = &bodies[i];
        const Spatial *const vel = &nodes[i].vel;
        TWO(body->now.place) = READ_TWO(body->start.place) + READ_TWO(*vel) * time;
        body->now.place.angle = body->start.place.angle + vel->angle * time;
        if (body->turns) {
            body->now.rotation = rotation_turned(body->start.rotation, vel->angle * time);
        }
    }
    assembly_measure(assembly);
}

/* How fast a step undoes an error: at `rate` times the error, but no faster than `fastest`. */
typedef struct {
    double rate, fastest;
} Correction;

/* The least speed at which a measure must rise, if it is `room` above its lower bound. */
HOT double least_speed(double room, double inv_step, Correction correction) {
    return room > 0 ? -room * inv_step : min_of(-room * correction.rate, correction.fastest);
}

/* Sets each row's target to the mean speed that ends the step within its range. */
static void set_row_targets(Assembly *assembly, double h, double motor_time,
                            Correction correction) {
    const double inv_step = 1 / h;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        AssemblyRow *const row = &assembly->rows.items[i];
        const Range range = row->row.range;
        Equation *const equation = &assembly->system.equations.items[i];
        row->start = row->measure;
        if (row->row.index == ROW_MOTOR) {
            equation->least = row_motor_speed(&row->row, row->link, row->start, inv_step);
            equation->limit = row->link->motor_effort * motor_time;
        } else if (equation->kind == EQUATION_RANGE) {
            equation->least = least_speed(row->start - range.low, inv_step, correction);
            equation->most = -least_speed(range.high - row->start, inv_step, correction);
        } else {
            equation->least = clamp((range.low - row->start) * correction.rate, -correction.fastest,
                                    correction.fastest);
        }
    }
}

HOT double gap_at(const Equation *point, double gap_base, const Placement *a, const Placement *b) {
    return gap_base + jacobian_speed(&point->jacobian, &a->place, &b->place);
}

/* A gap may close within the step, and an overlap shrinks by at most `sizes` a second. */
static void set_contact_targets(Assembly *assembly, double h, double rate, double sizes) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact *const contact = &assembly->contacts.items[i];
        Equation *const points = &assembly->system.equations.items[contact->first_equation];
        for (int32_t p = 0; p < contact->point_count; p++) {
            const double gap = gap_at(&points[p], contact->gap_bases[p], &bodies[points->a].start,
                                      &bodies[points->b].start);
            const double gentle = sizes * contact->size - gap * DEEP_PUSH_RATE;
            points[p].least = least_speed(
                gap, 1 / h, (Correction){contact->jammed ? 0 : rate, min_of(gentle, FASTEST_PUSH)});
        }
    }
}

/* Gives each row the mean speed with which it got to where it now is. Returns whether that is, to
 * within the tolerance, what the last round took it to be. */
static bool update_row_speeds(Assembly *assembly, double h) {
    const double inv_step = 1 / h;
    bool fits = true;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        Equation *const equation = &assembly->system.equations.items[i];
        if (row->row.index != ROW_MOTOR) {
            const double speed = (row->measure - row->start) * inv_step;
            const bool slack = equation->kind == EQUATION_STIFFEN ||
                               (equation->kind == EQUATION_RANGE && equation->side == 0 &&
                                speed >= equation->least && speed <= equation->most);
            fits &= slack || fabs(speed - equation->speed) * h <= FIT_TOLERANCE;
            equation->speed = speed;
        }
    }
    return fits;
}

/* RATTLE's first impulse. The directions stay those of the step's start, so the matrix does too. */
static bool fit_places(Assembly *assembly, double h) {
    System *const system = &assembly->system;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        const AssemblyBody *const body = &assembly->bodies.items[i];
        system->nodes.items[i].vel = spatial_add_scaled(body->start_vel, body->mean_accel, h / 2);
        system->nodes.items[i].free = spatial_add_scaled(body->start_vel, body->accel, h / 2);
    }
    set_row_targets(assembly, h, h / 2, (Correction){1 / h, OPEN_JOINT / h});
    set_contact_targets(assembly, h, 1 / h, GENTLE_PUSH);
    system_start(system, h / 2);
    try_move(assembly, h);
    update_row_speeds(assembly, h);
    for (int round = 0; round < MOST_NEWTON_ROUNDS; round++) {
        if (!system_solve(system, ROUND_EXACT)) {
            return false;
        }
        try_move(assembly, h);
        if (update_row_speeds(assembly, h)) {
            return true;
        }
    }
    return false;
}

static StepOutcome outcome_of_fit(const Assembly *assembly, double h) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    StepOutcome outcome = STEP_SMOOTH;
    for (size_t i = 0; i < assembly->system.equations.count; i++) {
        const Equation *const equation = &assembly->system.equations.items[i];
        if (i < assembly->rows.count &&
            !(2 * fabs(equation->impulse) * assembly->rows.items[i].row.sway * h <= MOST_TENSION)) {
            return STEP_FAILED;
        }
        if (equation->weight > 0 && (equation->kind != EQUATION_EXACT || equation->drives)) {
            const double before =
                jacobian_speed(&equation->jacobian, &bodies[equation->a].start_vel,
                               &bodies[equation->b].start_vel);
            const double after = equation->drives ? equation->least : 0;
            outcome = fabs(before - after) > ABRUPT_SPEED ? STEP_ABRUPT : outcome;
        }
    }
    return outcome;
}

/* Adds to the nodes' `free` the momentum that the first impulse gave along the old directions and
 * would not have given along the new ones. */
static void turn_rows(Assembly *assembly) {
    Node *const nodes = assembly->system.nodes.items;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        Equation *const equation = &assembly->system.equations.items[i];
        const Jacobian *const now = &assembly->rows.items[i].jacobian;
        const Two linear =
            (READ_TWO(equation->jacobian.axis) - READ_TWO(now->axis)) * equation->impulse;
        const Two torques =
            (READ_TWO(equation->jacobian.lever_a) - READ_TWO(now->lever_a)) * equation->impulse;
        Spatial *const a = &nodes[equation->a].free;
        Spatial *const b = &nodes[equation->b].free;
        equation->jacobian = *now;
        TWO(a->x) -= linear;
        a->angle -= torques[0];
        TWO(b->x) += linear;
        b->angle += torques[1];
    }
    assembly->system.factored &= assembly->rows.count == 0;
}

/* Forbids an approach at the points that have met, and leaves the others free. */
static void hold_contacts(Assembly *assembly) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact *const contact = &assembly->contacts.items[i];
        Equation *const points = &assembly->system.equations.items[contact->first_equation];
        for (int32_t p = 0; p < contact->point_count; p++) {
            const bool met = points[p].side != 0 ||
                             gap_at(&points[p], contact->gap_bases[p], &bodies[points->a].now,
                                    &bodies[points->b].now) <= FIT_TOLERANCE;
            points[p].least = met ? 0 : -HUGE_VAL;
        }
    }
}

/* Sets the nodes' `vel` as if the second impulse were as large as the first, and their `free` for a
 * solve that finds the sum of the two along the new directions. That lets it take back the push
 * that undid an error. Returns the greatest speed that a body has or could have gained. */
static double estimate_velocities(Assembly *assembly, double h) {
    System *const system = &assembly->system;
    for (size_t i = 0; i < system->nodes.count; i++) {
        system->nodes.items[i].free = (Spatial){0};
    }
    turn_rows(assembly);
    double fastest = 0;
    for (size_t i = 0, count = system->dynamic_count; i < count; i++) {
        const AssemblyBody *const body = &assembly->bodies.items[i];
        Node *const node = &system->nodes.items[i];
        const Two turned = READ_TWO(node->free) * node->inv_mass;
        const double spun = node->free.angle * node->inv_inertia;
        const Two vel = (2 * READ_TWO(node->vel) - READ_TWO(body->start_vel)) - turned;
        TWO(node->free) = (READ_TWO(body->start_vel) + READ_TWO(body->accel) * h) + turned;
        node->free.angle = (body->start_vel.angle + body->accel.angle * h) + spun;
        TWO(node->vel) = vel;
        node->vel.angle = (2 * node->vel.angle - body->start_vel.angle) - spun;
        const double gain = (fabs(body->accel.x) + fabs(body->accel.y)) * h;
        fastest = max_of(fabs(vel[0]) + fabs(vel[1]) + gain, fastest);
    }
    return fastest;
}

/* RATTLE's second impulse. In a smooth step the estimate is often good enough. */
static bool fit_velocities(Assembly *assembly, double h, double tolerance) {
    System *const system = &assembly->system;
    const double allowed = tolerance * estimate_velocities(assembly, h);
    assembly_hold_rows(assembly, 1 / h);
    hold_contacts(assembly);
    bool fits = tolerance > 0;
    for (Equation *equation = system->equations.items;
         equation < system->equations.items + system->equations.count; equation++) {
        equation->speed = equation_speed(system, equation);
        assembly_note_load(assembly, equation);
        equation->base = equation->impulse *= 2;
        equation->limit *= 2;
        const double error = equation->speed - equation->least;
        if (equation->kind == EQUATION_LIMITED) {
            fits &= equation->side == 0 ? fabs(error) * equation->inv_slip <= 1
                                        : equation->side * error <= 0;
        } else if (equation->kind == EQUATION_RANGE) {
            /* A base that is too large would leave the bodies parting, as if they had bounced. */
            const double before = equation->force * h;
            const bool unloads = fabs(equation->base) < fabs(before) / 2;
            equation->base = unloads                               ? 0
                             : fabs(equation->base) > fabs(before) ? before
                                                                   : equation->base;
            fits &= equation->side == 0
                        ? error >= -allowed && equation->speed - equation->most <= allowed
                        : fabs(equation->speed) <= allowed && !unloads;
        } else {
            fits &= equation->kind == EQUATION_STIFFEN || fabs(error) <= allowed;
        }
    }
    return fits || system_solve(system, ROUND_EXACT);
}

StepOutcome step_by_rattle(Assembly *assembly, double h, double tolerance) {
    if (assembly->stiffness != RIGID_JOINT) {
        assembly_stiffen(assembly, RIGID_JOINT, RIGID_CONTACT);
    }
    const StepOutcome outcome = fit_places(assembly, h) ? outcome_of_fit(assembly, h) : STEP_FAILED;
    const bool fits = outcome != STEP_FAILED &&
                      fit_velocities(assembly, h, outcome == STEP_SMOOTH ? tolerance : 0);
    return fits ? outcome : STEP_FAILED;
}

/* Each rod or rope gets one more equation, across itself, for its geometric stiffness. */
static void add_stiffeners(Assembly *assembly) {
    for (size_t i = 0; i < assembly->rows.count; i++) {
        if (assembly->rows.items[i].row.measure == MEASURE_DISTANCE) {
            Equation stiffener = assembly->system.equations.items[i];
            equation_disable(&stiffener);
            ARRAY_PUSH(assembly->system.equations, stiffener);
        }
    }
}

/* The geometric stiffness: a joint under tension resists the turning of its bodies and of itself.
 * Under compression it would help them turn. That is counted as resistance too, which keeps the
 * steps of Newton's method short. */
static void set_geometric_stiffness(Assembly *assembly, Equation *stiffeners, double h) {
    Node *const nodes = assembly->system.nodes.items;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        nodes[i].stiffening = 0;
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const Equation *const equation = &assembly->system.equations.items[i];
        const Vec2 axis = equation->jacobian.axis;
        const double pull = h * equation->impulse;
        const double along_a = vec_dot(
            axis, vec_rotate(row->link->point_a, assembly->bodies.items[equation->a].now.rotation));
        const double along_b = vec_dot(
            axis, vec_rotate(row->link->point_b, assembly->bodies.items[equation->b].now.rotation));
        nodes[equation->a].stiffening -= pull * along_a;
        nodes[equation->b].stiffening += pull * along_b;
        if (row->row.measure == MEASURE_DISTANCE) {
            stiffeners->jacobian = (Jacobian){vec_perp(axis), along_a, along_b};
            stiffeners->weight = fabs(pull) / row->link->length;
            stiffeners++->speed = 0;
        }
    }
}

/* The most that the last round changed how fast a joint or its arm turns. */
static double largest_turn(const Assembly *assembly, const Equation *stiffeners) {
    double fastest = 0;
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        if (assembly->bodies.items[i].turns) {
            fastest = max_of(fabs(assembly->system.matrix.values.items[i].angle), fastest);
        }
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        if (row->row.measure == MEASURE_DISTANCE) {
            fastest = max_of(fabs(stiffeners++->speed) / row->link->length, fastest);
        }
    }
    return fastest;
}

static bool run_newton(Assembly *assembly, Equation *stiffeners, double h) {
    double turn = 0;
    for (int round = 0; round < MOST_IMPLICIT_ROUNDS && turn <= WILD_TURN; round++) {
        try_move(assembly, h);
        assembly_set_jacobians(assembly);
        update_row_speeds(assembly, h);
        set_geometric_stiffness(assembly, stiffeners, h);
        const bool settled = system_round(&assembly->system, ROUND_SMOOTH);
        turn = largest_turn(assembly, stiffeners) * h;
        if (settled && turn <= SETTLED_TURN) {
            return true;
        }
    }
    if (!(turn <= USABLE_TURN)) {
        return false;
    }
    system_solve(&assembly->system, ROUND_RELEASE);
    return true;
}

/* Newton's method. Returns whether it has left velocities that are good enough to keep. */
static bool fit_new_places(Assembly *assembly, double h) {
    System *const system = &assembly->system;
    const size_t count = system->equations.count;
    add_stiffeners(assembly);
    const bool fits = run_newton(assembly, system->equations.items + count, h);
    system->equations.count = count;
    for (size_t i = 0; i < system->nodes.count; i++) {
        system->nodes.items[i].stiffening = 0;
    }
    return fits;
}

/* Without a base, an equation is a spring that gives a little under its load. A chain that is
 * pulled straight would otherwise need endless tension. */
static void start_as_springs(System *system, double h) {
    system_start(system, h);
    for (size_t i = 0; i < system->equations.count; i++) {
        system->equations.items[i].base *= system->equations.items[i].kind == EQUATION_LIMITED;
    }
}

StepOutcome step_by_backward_euler(Assembly *assembly, double h, bool may_fail) {
    System *const system = &assembly->system;
    /* A step that spans several substeps makes the same springs. */
    const double span = max_of(h / LONGEST_SUBSTEP, 1);
    const double stiffness = YIELDING_JOINT * span * span;
    if (assembly->stiffness != stiffness) {
        assembly_stiffen(assembly, stiffness, stiffness * (YIELDING_CONTACT / YIELDING_JOINT));
    }
    set_row_targets(assembly, h, h, (Correction){JOINT_MEND_RATE, FASTEST_PUSH});
    set_contact_targets(assembly, h, PUSH_RATE, IMPLICIT_PUSH);
    start_as_springs(system, h);
    const bool fits = fit_new_places(assembly, h);
    if (!fits && may_fail) {
        return STEP_FAILED;
    }
    /* Where the places will not fit, the velocities still can, along the joints as they lay at the
     * start. That problem is linear, and its answer has less energy than the free velocities. */
    if (!fits) {
        for (size_t i = 0; i < system->nodes.count; i++) {
            system->nodes.items[i].vel = assembly->bodies.items[i].start_vel;
        }
        try_move(assembly, 0);
        assembly_set_jacobians(assembly);
        set_row_targets(assembly, h, h, (Correction){0, 0});
        set_contact_targets(assembly, h, 0, 0);
        start_as_springs(system, h);
        system_solve(system, ROUND_SMOOTH);
    }
    try_move(assembly, h);
    assembly_set_jacobians(assembly);
    return STEP_ABRUPT;
}

static double widest_opening(const Assembly *assembly) {
    double widest = 0;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const double opening =
            max_of(row->row.range.low - row->measure, row->measure - row->row.range.high);
        widest = row->link->broken ? widest : max_of(opening, widest);
    }
    return widest;
}

/* How many times as fast as allowed the fastest body moves or turns, or 1. */
static double overshoot_of(const System *system, double fastest) {
    double overshoot = 1;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        const Spatial vel = system->nodes.items[i].vel;
        overshoot = max_of(
            max_of(vec_length(spatial_linear(vel)) / fastest, fabs(vel.angle) / JOINT_MEND_RATE),
            overshoot);
    }
    return overshoot;
}

bool step_close_joints(Assembly *assembly, double h) {
    System *const system = &assembly->system;
    const double opening = widest_opening(assembly);
    if (opening <= OPEN_JOINT) {
        return false;
    }
    for (size_t i = 0; i < system->nodes.count; i++) {
        system->nodes.items[i].vel = system->nodes.items[i].free = (Spatial){0};
    }
    const double fastest = max_of(FASTEST_PUSH, JOINT_MEND_RATE * opening);
    assembly_set_jacobians(assembly);
    assembly_stiffen(assembly, RIGID_JOINT, RIGID_CONTACT);
    set_row_targets(assembly, h, 0, (Correction){min_of(1 / h, fastest / opening), HUGE_VAL});
    set_contact_targets(assembly, h, 0, 0);
    for (size_t i = 0; i < assembly->rows.count; i++) {
        system->equations.items[i].least *= assembly->rows.items[i].row.index != ROW_MOTOR;
    }
    system_start(system, 0);
    system_solve(system, ROUND_SMOOTH);
    /* In a chain that is nearly straight, the linear answer swings the light links to and fro, and
     * leaves the load where it is. */
    const double overshoot = overshoot_of(system, fastest);
    if (overshoot > 2) {
        for (size_t i = 0; i < system->dynamic_count; i++) {
            Node *const node = &system->nodes.items[i];
            node->vel = spatial_scale(node->vel, 1 / overshoot);
        }
        fit_new_places(assembly, h);
    }
    try_move(assembly, h / overshoot_of(system, fastest));
    assembly_set_jacobians(assembly);
    for (size_t i = system->dynamic_count; i < system->nodes.count; i++) {
        system->nodes.items[i].vel = assembly->bodies.items[i].start_vel;
    }
    return true;
}
