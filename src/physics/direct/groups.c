#include "groups.h"

#include "steps.h"

/* Adds a step's impulses to the span's, for breaking links and for their gauges. */
static void count_span(DirectGroup *group, double span_time) {
    Assembly *const assembly = &group->assembly;
    if (assembly->is_gauged) {
        assembly_gauge_links(assembly, true, 1 / span_time);
    }
    for (size_t i = 0; i < assembly->rows.count && (group->breakable || assembly->is_gauged); i++) {
        assembly->rows.items[i].impulse += assembly->system.equations.items[i].impulse;
    }
}

static void keep_forces(Assembly *assembly, double h) {
    const double inv_step = 1 / h;
    for (size_t i = 0; i < assembly->system.equations.count; i++) {
        Equation *const equation = &assembly->system.equations.items[i];
        equation->force = equation->impulse * inv_step;
        assembly_note_load(assembly, equation);
    }
    for (size_t i = 0; i < assembly->system.dynamic_count && assembly->system.scaled; i++) {
        assembly->bodies.items[i].loaded = true;
    }
    assembly->system.scaled = false;
}

static void return_to_start(Assembly *assembly) {
    for (size_t i = 0; i < assembly->moving_count; i++) {
        assembly->bodies.items[i].now = assembly->bodies.items[i].start;
    }
    assembly_measure(assembly);
    assembly_set_jacobians(assembly);
}

/* The substep has already accelerated each mover, by twice its lag. */
static void load_bodies(World *world, Assembly *assembly) {
    const Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        AssemblyBody *const body = &assembly->bodies.items[i];
        const BodyStep *const body_step = &scratch->body_steps[body->slot];
        /* With placement_at, gcc builds the copy on the stack, and stalls on reading it back. */
        body->start.place = body->now.place = scratch->place[body->slot];
        body->start.rotation = body->now.rotation =
            placement_rotation(world, body->slot, scratch->place[body->slot].angle);
        body->accel = body_step->accel;
        body->mean_accel = (Spatial){0};
        body->start_vel = assembly->system.nodes.items[i].vel =
            spatial_add_scaled(body_step->unpressed, body_step->lag, -2);
        body->loaded = false;
    }
    assembly_measure(assembly);
    assembly_set_jacobians(assembly);
}

static Pace pace_of(const Assembly *assembly) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    Pace pace = {0, 0};
    for (size_t i = 0; i < assembly->moving_count; i++) {
        const double spin = bodies[i].turns ? bodies[i].start_vel.angle : 0;
        pace.turning = max_of(spin * spin, pace.turning);
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const Equation *const equation = &assembly->system.equations.items[i];
        pace.swaying = max_of(fabs(equation->force) * row->row.sway, pace.swaying);
        if (row->row.measure == MEASURE_DISTANCE) {
            const Spatial apart =
                spatial_sub(bodies[equation->b].start_vel, bodies[equation->a].start_vel);
            const double spin =
                vec_cross(row->jacobian.axis, spatial_linear(apart)) / row->link->length;
            pace.turning = max_of(spin * spin, pace.turning);
        }
    }
    return pace;
}

static double tension_in(const DirectGroup *group, double h) {
    return group->pace.swaying * h * h;
}

static double longest_step(Pace pace, double most_turn, double most_tension) {
    return 1 / sqrt(max_of(pace.turning / (most_turn * most_turn), pace.swaying / most_tension) +
                    DBL_MIN);
}

/* Whether nothing but the method would take energy from it. */
static bool is_free(const DirectGroup *group) {
    return !group->pressed && group->anchors < 2;
}

/* Returns the number of substeps in a span. It is the least for an anchored free group, since a
 * pendulum keeps its energy only if its steps are all of one length. The same goes for a breakable
 * group, since a link breaks by its mean force over a span. */
static int choose_span(const DirectGroup *group, double h, int left) {
    double longest = 0;
    if (group->breakable || group->grabbed) {
        longest = 0;
    } else if (group->taut > 0) {
        longest = longest_step(group->pace, TAUT_TURN, HUGE_VAL);
    } else if (group->pressed) {
        longest = longest_step(group->pace, MOST_TURN, EASY_TENSION);
    } else if (group->anchors == 0) {
        longest = longest_step(group->pace, FREE_TURN, FREE_TURN * FREE_TURN);
    }
    const int pieces = pieces_of(left * h, max_of(longest, LONGEST_SUBSTEP));
    return (left + pieces - 1) / pieces;
}

/* Only a small group can afford steps that are much shorter than a substep. */
static double shortest_step(const DirectGroup *group) {
    const int most = DIRECT_REFINEMENT_BUDGET / (int)group->assembly.system.nodes.count;
    return LONGEST_SUBSTEP / int_max(1, int_min(most, is_free(group) ? MOST_REFINEMENT : 2));
}

static StepOutcome try_backward_euler(Assembly *assembly, double h, bool may_fail) {
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        const AssemblyBody *const body = &assembly->bodies.items[i];
        assembly->system.nodes.items[i].vel = body->start_vel;
        assembly->system.nodes.items[i].free = spatial_add_scaled(body->start_vel, body->accel, h);
    }
    return step_by_backward_euler(assembly, h, may_fail);
}

/* The next step corrects an error in the velocities, but its forces then include that correction.
 * So links that can break allow no error. */
static double tolerance_of(const DirectGroup *group, bool ends_slice) {
    if (group->breakable) {
        return 0;
    }
    return !ends_slice ? PASSING_TOLERANCE : group->pressed ? PRESSED_TOLERANCE : FINAL_TOLERANCE;
}

/* Friction or joints may have wedged an overlap, and pushing it apart then takes any force. Returns
 * whether any contact was pushing. */
static bool stop_pushing(Assembly *assembly) {
    bool any = false;
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        AssemblyContact *const contact = &assembly->contacts.items[i];
        const Equation *const points = &assembly->system.equations.items[contact->first_equation];
        if (max_of(points[0].least, points[contact->point_count - 1].least) > ABRUPT_SPEED) {
            contact->jammed = any = true;
        }
    }
    return any;
}

/* Backward Euler takes over where RATTLE's step cannot be made any shorter. */
static StepOutcome try_step(DirectGroup *group, double h, bool ends_slice) {
    Assembly *const assembly = &group->assembly;
    if (group->taut > 0) {
        return try_backward_euler(assembly, h, h > 1.5 * LONGEST_SUBSTEP);
    }
    const bool is_shortest = h < 1.5 * shortest_step(group);
    if (!is_shortest || (tension_in(group, h) <= HARD_TENSION && !group->overloaded)) {
        StepOutcome outcome = step_by_rattle(assembly, h, tolerance_of(group, ends_slice));
        if (outcome == STEP_FAILED && stop_pushing(assembly)) {
            return_to_start(assembly);
            outcome = step_by_rattle(assembly, h, 0);
        }
        if (outcome != STEP_FAILED || !is_shortest) {
            return outcome;
        }
        return_to_start(assembly);
        group->overloaded = is_free(group);
    }
    group->taut = is_free(group) ? 0 : TAUT_SLICES;
    return try_backward_euler(assembly, h, false);
}

static void start_next_step(DirectGroup *group) {
    const double inv_step = group->abrupt ? 0 : 1 / group->step;
    for (size_t i = 0; i < group->assembly.moving_count; i++) {
        AssemblyBody *const body = &group->assembly.bodies.items[i];
        const Spatial vel = group->assembly.system.nodes.items[i].vel;
        body->start = body->now;
        body->mean_accel = spatial_scale(spatial_sub(vel, body->start_vel), inv_step);
        body->start_vel = vel;
    }
}

static double choose_step(const DirectGroup *group, double time, double longest) {
    const double most_tension = group->taut > 0 ? HUGE_VAL : EASY_TENSION;
    if (time <= longest && tension_in(group, time) <= most_tension &&
        group->pace.turning * time * time <= MOST_TURN * MOST_TURN) {
        return time;
    }
    const double wanted = min_of(longest_step(group->pace, MOST_TURN, most_tension), longest);
    return time / pieces_of(time, max_of(wanted,
                                         group->taut > 0 ? LONGEST_SUBSTEP : shortest_step(group)));
}

static void take_steps(DirectGroup *group, double span_time, bool ends_slice) {
    Assembly *const assembly = &group->assembly;
    double longest = HUGE_VAL;
    group->abrupt = false;
    for (double time = span_time; time > 0;) {
        const double h = group->step = choose_step(group, time, longest);
        const StepOutcome outcome = try_step(group, h, ends_slice && h == time);
        if (outcome == STEP_FAILED ||
            (group->breakable && assembly_break_weakest(assembly, true, 1 / span_time))) {
            longest = outcome == STEP_FAILED ? h / 2 : longest;
            return_to_start(assembly);
            continue;
        }
        count_span(group, span_time);
        keep_forces(assembly, h);
        assembly_count_impulses(assembly, 1);
        group->abrupt |= outcome == STEP_ABRUPT;
        group->steps++;
        time -= h;
        if (time > 0) {
            start_next_step(group);
            group->pace = pace_of(assembly);
        }
    }
}

static uint32_t count_impacts(const World *world, const Assembly *assembly) {
    uint32_t count = 0;
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        count += world->scratch->body_steps[assembly->bodies.items[i].slot].impacts;
    }
    return count;
}

/* A group that is taut stays so while its tension is anywhere near what made it so. */
static void review_tension(DirectGroup *group) {
    const double tension = tension_in(group, LONGEST_SUBSTEP);
    if (is_free(group)) {
        group->taut = 0;
    } else if (tension > (group->taut > 0 ? EASY_TENSION / 4 : HARD_TENSION)) {
        group->taut = TAUT_SLICES;
    }
}

static void start_span(DirectGroup *group) {
    for (size_t i = 0; i < group->assembly.moving_count; i++) {
        AssemblyBody *const body = &group->assembly.bodies.items[i];
        body->first_place = body->start.place;
        body->first_vel = body->start_vel;
    }
    const bool counts = group->breakable || group->assembly.is_gauged;
    for (size_t i = 0; i < group->assembly.rows.count && counts; i++) {
        group->assembly.rows.items[i].impulse = 0;
    }
}

/* Starts from where the bodies are, and chooses the spans for the rest of the slice. */
static void start_afresh(World *world, DirectGroup *group, double h, int left) {
    Assembly *const assembly = &group->assembly;
    load_bodies(world, assembly);
    group->pace = pace_of(assembly);
    review_tension(group);
    group->span = choose_span(group, h, left);
    start_span(group);
    const bool may_close =
        group->taut == 0 && tension_in(group, shortest_step(group)) <= HARD_TENSION;
    if (may_close && step_close_joints(assembly, group->span * h)) {
        for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
            assembly->bodies.items[i].start = assembly->bodies.items[i].now;
            assembly->bodies.items[i].loaded = true;
        }
    }
}

/* Sets up the next substep of the span. In it the velocities change evenly, and the places follow a
 * parabola. A body that nothing has acted on is left to move as a free one. */
static void follow_span(const Scratch *scratch, DirectGroup *group, double h) {
    const double share = 1.0 / group->span;
    const double to_come = (group->span - ++group->followed) * share;
    const double lag_share = group->abrupt ? 0 : share / 2;
    /* The move will add the velocity less the lag. This share of the gain corrects that. */
    const double bend = (group->abrupt ? to_come : 0.5) * h;
    const Node *node = group->assembly.system.nodes.items;
    const AssemblyBody *const end =
        group->assembly.bodies.items + group->assembly.system.dynamic_count;
    for (const AssemblyBody *body = group->assembly.bodies.items; body < end; body++, node++) {
        if (!body->loaded) {
            continue;
        }
        BodyStep *const body_step = &scratch->body_steps[body->slot];
        Spatial *const place = &scratch->place[body->slot];
        Spatial *const vel = &scratch->vel[body->slot];
        const Two gain = READ_TWO(node->vel) - READ_TWO(body->first_vel);
        const double spin_gain = node->vel.angle - body->first_vel.angle;
        TWO(place->x) += (READ_TWO(body->now.place) - READ_TWO(body->first_place)) * share +
                         (gain * bend - READ_TWO(node->vel) * h);
        TWO(place->angle) += (Two){(body->now.place.angle - body->first_place.angle) * share +
                                       (spin_gain * bend - node->vel.angle * h),
                                   0};
        TWO(vel->x) = TWO(body_step->unpressed.x) = READ_TWO(node->vel) - gain * to_come;
        TWO(vel->angle) = TWO(body_step->unpressed.angle) =
            (Two){node->vel.angle - spin_gain * to_come, 0};
        TWO(body_step->lag.x) = gain * lag_share;
        TWO(body_step->lag.angle) = (Two){spin_gain * lag_share, 0};
        body_step->touched = body_step->pressed = true;
    }
}

/* Changes `unpressed` too, or the soft solver would repeat the change in the next substep. */
static void change_velocity(Scratch *scratch, const Assembly *assembly, size_t index, double sign) {
    const Node *const node = &assembly->system.nodes.items[index];
    const Slot slot = assembly->bodies.items[index].slot;
    const Spatial change = spatial_motion(spatial_sub(node->vel, node->free));
    scratch->vel[slot] = spatial_add_scaled(scratch->vel[slot], change, sign);
    scratch->body_steps[slot].unpressed =
        spatial_add_scaled(scratch->body_steps[slot].unpressed, change, sign);
}

static void solve_on_trial(World *world, Assembly *assembly, double h) {
    load_bodies(world, assembly);
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        assembly->system.nodes.items[i].free = world->scratch->vel[assembly->bodies.items[i].slot];
    }
    step_by_backward_euler(assembly, h, false);
    keep_forces(assembly, h);
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        change_velocity(world->scratch, assembly, i, 1);
    }
}

void group_advance(World *world, DirectGroup *group, double h, int left) {
    if (group->mixed) {
        solve_on_trial(world, &group->assembly, h);
        return;
    }
    const uint32_t impacts = world->scratch->off_course.count > 0 || group->span == 0
                                 ? count_impacts(world, &group->assembly)
                                 : group->impacts;
    const bool ended = group->followed == group->span;
    /* The assembly is still up to date, unless something else has acted on its bodies. */
    const bool outdated = group->span == 0 || impacts != group->impacts ||
                          (ended && (group->abrupt || group->grabbed));
    if (outdated) {
        start_afresh(world, group, h, left);
    } else if (ended) {
        group->span = int_min(group->span, left);
        start_next_step(group);
        start_span(group);
    }
    if (outdated || ended) {
        take_steps(group, group->span * h, group->span == left);
        group->followed = 0;
    }
    group->impacts = impacts;
    follow_span(world->scratch, group, h);
}

void group_solve_after_soft(World *world, DirectGroup *group, double h) {
    Scratch *const scratch = world->scratch;
    Assembly *const assembly = &group->assembly;
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        change_velocity(scratch, assembly, i, -1);
        assembly->system.nodes.items[i].free = scratch->vel[assembly->bodies.items[i].slot];
        assembly->bodies.items[i].loaded = false;
    }
    start_span(group);
    do {
        return_to_start(assembly);
        step_by_backward_euler(assembly, h, false);
    } while (group->breakable && assembly_break_weakest(assembly, true, 1 / h));
    count_span(group, h);
    keep_forces(assembly, h);
    assembly_count_impulses(assembly, 1);
    /* Backward Euler moves a body straight at its new velocity, so its lag must come to 0. */
    for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
        const Slot slot = assembly->bodies.items[i].slot;
        BodyStep *const body_step = &scratch->body_steps[slot];
        if (assembly->bodies.items[i].loaded) {
            change_velocity(scratch, assembly, i, 1);
            body_step->lag =
                spatial_scale(spatial_sub(scratch->vel[slot], body_step->unpressed), -0.5);
            body_step->touched = body_step->pressed = true;
        }
    }
}

/* An impact moves bodies in straight lines, which opens the joints of those that it turns. */
static void close_after_impacts(World *world, DirectGroup *group) {
    Assembly *const assembly = &group->assembly;
    if (group->mixed || group->taut > 0 || count_impacts(world, assembly) == group->impacts) {
        return;
    }
    load_bodies(world, assembly);
    if (step_close_joints(assembly, LONGEST_SUBSTEP)) {
        for (size_t i = 0; i < assembly->system.dynamic_count; i++) {
            world->scratch->place[assembly->bodies.items[i].slot] =
                assembly->bodies.items[i].now.place;
        }
    }
}

/* The remembered force is at most `weight`. Where bodies are wedged, it would otherwise grow from
 * step to step. */
static void store_contact_force(World *world, const Assembly *assembly,
                                const AssemblyContact *contact, double weight) {
    const Equation *const points = &assembly->system.equations.items[contact->first_equation];
    double force = 0;
    double torque = 0;
    for (int32_t p = 0; p < contact->point_count; p++) {
        force += max_of(points[p].force, 0);
        torque += max_of(points[p].force, 0) * points[p].jacobian.lever_b;
    }
    Pair *const pair = &world->pairs.items[contact->pair];
    pair->force = force;
    pair->torque = torque;
    pair->friction = points[contact->point_count].force;
    pair->direct = true;
    if (force > weight) {
        pair_scale_force(pair, weight / force);
    }
}

void group_finish(World *world, DirectGroup *group) {
    const Assembly *const assembly = &group->assembly;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        row->link->force[row->row.index] = assembly->system.equations.items[i].force;
    }
    const double weight = assembly->mass * (vec_length(world->def.gravity) + CARRIED_ACCELERATION);
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        store_contact_force(world, assembly, &assembly->contacts.items[i], weight);
    }
    close_after_impacts(world, group);
}
