#include "groups.h"

#include "physics/slice.h"
#include "steps.h"

void group_finish(World *world, const DirectGroup *group) {
    const Assembly *const assembly = &group->assembly;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        row->link->force[row->row->index] = assembly->system.equations.items[i].force;
    }
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact *const contact = &assembly->contacts.items[i];
        const Equation *const points = &assembly->system.equations.items[contact->first_equation];
        Pair *const pair = &world->pairs.items[contact->pair];
        pair->force = pair->torque = 0;
        for (int32_t p = 0; p < contact->point_count; p++) {
            const double force = max_of(points[p].force, 0);
            pair->force += force;
            pair->torque += force * points[p].jacobian.lever_b;
        }
        pair->friction = points[contact->point_count].force;
    }
}

/* Breaks the link whose mean force over the span is farthest past its strength, and returns whether
 * there was one. The last step is then taken again without it, which may relieve the others: a
 * chain parts in one place. */
static bool break_weakest_link(Assembly *assembly, double span_time) {
    WeakestLink weakest = {0};
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        weakest_link_consider(&weakest, row->row, row->link,
                              (row->impulse + assembly->system.equations.items[i].impulse) /
                                  span_time);
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        if (!weakest.link) {
            assembly->rows.items[i].impulse += assembly->system.equations.items[i].impulse;
        } else if (assembly->rows.items[i].link == weakest.link) {
            weakest.link->broken = true;
            equation_disable(&assembly->system.equations.items[i]);
        }
    }
    return weakest.link != NULL;
}

static void keep_forces(Assembly *assembly, double h) {
    const double inv_step = 1 / h;
    for (size_t i = 0; i < assembly->system.equations.count; i++) {
        Equation *const equation = &assembly->system.equations.items[i];
        equation->force = equation->impulse * inv_step;
        assembly_note_load(assembly, equation);
    }
}

static void return_to_start(Assembly *assembly) {
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        assembly->bodies.items[i].now = assembly->bodies.items[i].start;
    }
    assembly_measure(assembly);
    assembly_aim(assembly);
}

/* The substep has already given each mover its acceleration, and twice its lag is what that added.
 */
static void load_bodies(World *world, Assembly *assembly) {
    const Scratch *const scratch = world->scratch;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        Node *const node = &assembly->system.nodes.items[i];
        AssemblyBody *const body = &assembly->bodies.items[i];
        const BodyStep *const body_step = &scratch->body_steps[node->slot];
        assembly_place(assembly, world, i, scratch->place[node->slot]);
        body->start = body->now;
        body->first_place = body->now.place;
        body->accel = body_step->accel;
        body->start_vel = body->first_vel = node->vel =
            node->mass > 0 ? spatial_add_scaled(body_step->unpressed, body_step->lag, -2)
                           : scratch->vel[node->slot];
        body->loaded = false;
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        assembly->rows.items[i].impulse = 0;
    }
    assembly_measure(assembly);
    assembly_aim(assembly);
}

/* Squares of angular frequencies, which a step must be short enough to follow. */
typedef struct {
    double turning, swaying;
} Pace;

static Pace pace_of(const Assembly *assembly) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    Pace pace = {0, 0};
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        const double spin = bodies[i].turns ? bodies[i].start_vel.angle : 0;
        pace.turning = max_of(spin * spin, pace.turning);
    }
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const Equation *const equation = &assembly->system.equations.items[i];
        pace.swaying = max_of(fabs(equation->force) * row->row->sway, pace.swaying);
        if (row->row->measure == MEASURE_DISTANCE) {
            const Spatial apart =
                spatial_sub(bodies[equation->b].start_vel, bodies[equation->a].start_vel);
            const double spin =
                vec_cross(row->jacobian.axis, spatial_linear(apart)) / row->link->length;
            pace.turning = max_of(spin * spin, pace.turning);
        }
    }
    return pace;
}

static double longest_step(Pace pace, double most_turn, double most_tension) {
    return 1 / sqrt(max_of(pace.turning / (most_turn * most_turn), pace.swaying / most_tension) +
                    DBL_MIN);
}

/* Whether a contact without bounce bears a load, so that the group does not keep its energy anyway.
 */
static bool is_pressed(const World *world, const Assembly *assembly) {
    const Collider *const colliders = world->colliders.items;
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const Pair *const pair = &world->pairs.items[assembly->contacts.items[i].pair];
        if (pair->force > 0 && colliders[pair->a].bounce < 1 && colliders[pair->b].bounce < 1) {
            return true;
        }
    }
    return false;
}

/* A free pendulum keeps its energy only if its steps are all of one length. A link breaks by the
 * mean force of a step, which must not depend on this choice either. */
static int choose_span(const DirectGroup *group, Pace pace, double h, int left) {
    double longest = 0;
    const bool may_span = !group->breakable && !group->grabbed;
    if (may_span && group->pressed) {
        longest = longest_step(pace, PRESSED_TURN, EASY_TENSION);
    } else if (may_span && group->anchors == 0) {
        longest = longest_step(pace, FREE_TURN, FREE_TURN * FREE_TURN);
    }
    const int pieces = pieces_of(left * h, max_of(longest, LONGEST_SUBSTEP));
    return (left + pieces - 1) / pieces;
}

/* Only a small group can afford steps that are much shorter than a substep. They are not worth it
 * to one that is pressed or stretched between anchors, unless a few are enough for RATTLE. */
static double shortest_step(const DirectGroup *group, Pace pace) {
    const int most = DIRECT_REFINEMENT_BUDGET / (int)group->assembly.system.nodes.count;
    const bool is_free = !group->pressed && group->anchors < 2;
    const double shortest =
        LONGEST_SUBSTEP / int_max(1, int_min(most, is_free ? MOST_REFINEMENT : 2));
    return is_free || pace.swaying * shortest * shortest <= HARD_TENSION ? shortest
                                                                         : LONGEST_SUBSTEP;
}

static void set_free_velocities(Assembly *assembly, double h) {
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        const AssemblyBody *const body = &assembly->bodies.items[i];
        assembly->system.nodes.items[i].vel = body->start_vel;
        assembly->system.nodes.items[i].free = spatial_add_scaled(body->start_vel, body->accel, h);
    }
}

/* Backward Euler takes over where the step cannot be made any shorter. */
static StepOutcome try_step(Assembly *assembly, Pace pace, double h, bool is_shortest) {
    if (!is_shortest || pace.swaying * h * h <= HARD_TENSION) {
        const StepOutcome outcome = step_by_rattle(assembly, h);
        if (outcome != STEP_FAILED || !is_shortest) {
            return outcome;
        }
        return_to_start(assembly);
    }
    set_free_velocities(assembly, h);
    step_by_backward_euler(assembly, h);
    return STEP_ABRUPT;
}

static void start_next_step(Assembly *assembly) {
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        assembly->bodies.items[i].start = assembly->bodies.items[i].now;
        assembly->bodies.items[i].start_vel = assembly->system.nodes.items[i].vel;
    }
}

static void take_steps(DirectGroup *group, Pace pace, double span_time) {
    Assembly *const assembly = &group->assembly;
    const double shortest = shortest_step(group, pace);
    double longest = HUGE_VAL;
    group->abrupt = false;
    for (double time = span_time; time > 0;) {
        longest = min_of(longest_step(pace, MOST_TURN, EASY_TENSION), longest);
        const double h = time / pieces_of(time, max_of(longest, shortest));
        const StepOutcome outcome = try_step(assembly, pace, h, h < 1.5 * shortest);
        if (outcome == STEP_FAILED ||
            (group->breakable && break_weakest_link(assembly, span_time))) {
            longest = outcome == STEP_FAILED ? h / 2 : longest;
            return_to_start(assembly);
            continue;
        }
        keep_forces(assembly, h);
        group->abrupt |= outcome == STEP_ABRUPT;
        time -= h;
        if (time > 0) {
            start_next_step(assembly);
            pace = pace_of(assembly);
        }
    }
}

static uint32_t count_impacts(const World *world, const Assembly *assembly) {
    uint32_t count = 0;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        count += world->scratch->body_steps[assembly->system.nodes.items[i].slot].impacts;
    }
    return count;
}

static void plan_span(World *world, DirectGroup *group, double h, int left) {
    Assembly *const assembly = &group->assembly;
    load_bodies(world, assembly);
    const Pace pace = pace_of(assembly);
    group->pressed = is_pressed(world, assembly);
    group->span = choose_span(group, pace, h, left);
    group->followed = 0;
    const bool is_taut = pace.swaying * LONGEST_SUBSTEP * LONGEST_SUBSTEP > HARD_TENSION;
    if (!is_taut && step_close_joints(assembly, group->span * h)) {
        for (size_t i = 0; i < assembly->system.nodes.count; i++) {
            assembly->bodies.items[i].start = assembly->bodies.items[i].now;
            assembly->bodies.items[i].loaded = true;
        }
    }
    take_steps(group, pace, group->span * h);
}

/* Sets up the next substep of the span. In it the velocities change evenly, and the places follow a
 * parabola. A body that nothing has acted on is left to move as a free one. */
static void follow_span(Scratch *scratch, DirectGroup *group, double h) {
    const Assembly *const assembly = &group->assembly;
    const double share = 1.0 / group->span;
    const double middle = (group->followed++ + 0.5) * share - 0.5;
    const double to_come = (group->span - group->followed) * share;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        const Node *const node = &assembly->system.nodes.items[i];
        const AssemblyBody *const body = &assembly->bodies.items[i];
        if (node->mass == 0 || !body->loaded) {
            continue;
        }
        BodyStep *const body_step = &scratch->body_steps[node->slot];
        const Spatial gain = spatial_motion(spatial_sub(node->vel, body->first_vel));
        const Spatial vel = spatial_add_scaled(spatial_motion(node->vel), gain, -to_come);
        const Spatial lag = spatial_scale(gain, group->abrupt ? 0 : share / 2);
        const Spatial travel = spatial_add_scaled(
            spatial_scale(spatial_sub(body->now.place, body->first_place), share), gain,
            group->abrupt ? 0 : middle * h);
        /* The move will add the rest. */
        scratch->place[node->slot] = spatial_add_scaled(
            scratch->place[node->slot], spatial_add_scaled(travel, spatial_sub(vel, lag), -h), 1);
        scratch->vel[node->slot] = body_step->unpressed = vel;
        body_step->lag = lag;
        body_step->touched = body_step->pressed = true;
    }
}

/* Counts a change in velocity as not the soft solver's, which would repeat it in the next substep.
 */
static void change_velocity(Scratch *scratch, const Node *node, double sign) {
    const Spatial change = spatial_motion(spatial_sub(node->vel, node->free));
    Spatial *const unpressed = &scratch->body_steps[node->slot].unpressed;
    scratch->vel[node->slot] = spatial_add_scaled(scratch->vel[node->slot], change, sign);
    *unpressed = spatial_add_scaled(*unpressed, change, sign);
}

static void solve_on_trial(World *world, Assembly *assembly, double h) {
    Node *const nodes = assembly->system.nodes.items;
    load_bodies(world, assembly);
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        nodes[i].free = world->scratch->vel[nodes[i].slot];
    }
    step_by_backward_euler(assembly, h);
    keep_forces(assembly, h);
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        change_velocity(world->scratch, &nodes[i], 1);
    }
}

void group_advance(World *world, DirectGroup *group, double h, int left) {
    if (group->mixed) {
        solve_on_trial(world, &group->assembly, h);
        return;
    }
    const uint32_t impacts = count_impacts(world, &group->assembly);
    if (group->followed == group->span || impacts != group->impacts) {
        group->impacts = impacts;
        plan_span(world, group, h, left);
    }
    follow_span(world->scratch, group, h);
}

void group_answer_soft(World *world, DirectGroup *group, double h) {
    Scratch *const scratch = world->scratch;
    Assembly *const assembly = &group->assembly;
    Node *const nodes = assembly->system.nodes.items;
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        change_velocity(scratch, &nodes[i], -1);
        nodes[i].free = scratch->vel[nodes[i].slot];
        assembly->bodies.items[i].loaded = false;
    }
    do {
        return_to_start(assembly);
        step_by_backward_euler(assembly, h);
    } while (group->breakable && break_weakest_link(assembly, h));
    keep_forces(assembly, h);
    /* Backward Euler moves a body straight at its new velocity, so its lag has to come to nothing.
     */
    for (size_t i = 0; i < assembly->system.nodes.count; i++) {
        BodyStep *const body_step = &scratch->body_steps[nodes[i].slot];
        if (nodes[i].mass > 0 && assembly->bodies.items[i].loaded) {
            change_velocity(scratch, &nodes[i], 1);
            body_step->lag =
                spatial_scale(spatial_sub(scratch->vel[nodes[i].slot], body_step->unpressed), -0.5);
            body_step->touched = body_step->pressed = true;
        }
    }
}
