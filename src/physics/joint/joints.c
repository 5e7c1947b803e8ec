#include "joints.h"

#include "implicit.h"
#include "method.h"
#include "physics/collision/margin.h"
#include "physics/islands.h"

typedef void LinkageAction(World *world, Linkage *linkage);

static inline void for_each_active(World *world, LinkageAction *action) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        if (!linkage->implicit) {
            action(world, linkage);
        }
    }
}

/* Aims the row, and sets its goal for the next move. Returns whether it is taut. */
static bool aim(World *world, Row *row) {
    const Joints *const joints = world->scratch->joints;
    const double error = row_aim(world, row);
    if (row->kind == ROW_MOTOR) {
        const Spatial *const place = world->scratch->place;
        row->goal = place[row->b].angle - place[row->a].angle + row->length * joints->substep;
        return true;
    }
    row->give = joints->give / row->mass;
    const double usual =
        (ROUNDING_DRIFT * (1 + row->length) + 2 * row->give * fabs(row->last_total)) *
        joints->substep;
    row->excess = error - clamp(error, row->kind == ROW_ROPE ? -HUGE_VAL : -usual, usual);
    row->goal = row->length + row->excess;
    return row->kind != ROW_ROPE || error >= 0;
}

static void start_row(World *world, Row *row, const Slice *slice) {
    const LinkState *const link = &world->links.items[row->link];

    const bool limited = row->kind == ROW_MOTOR && link->motor_torque > 0;
    row->low = limited ? -link->motor_torque * slice->substep / 2 : -HUGE_VAL;
    row->high = row->kind == ROW_ROPE ? 0 : -row->low;
    row->carried = link->force[row->index] * slice->carried_step;
    row->last_total = link->last_force[row->index] * slice->carried_step;
    row->fixed = false;
}

static void start_linkage(World *world, Linkage *linkage, const Slice *slice) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    linkage->factored = linkage->swept = linkage->overloaded = false;
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        start_row(world, row, slice);
        if (linkage->exact && !linkage->implicit) {
            aim(world, row);
        }
    }
    if (linkage->implicit) {
        assemblies_add_linkage(world, linkage);
    } else if (!linkage->exact) {
        net_start(world, linkage);
    }
}

/* A wake-up in the narrow phase brings it here again. */
void joints_gather(World *world) {
    Joints *const joints = world->scratch->joints;
    assemblies_clear(joints);
    for (size_t i = 0; i < joints->active.count; i++) {
        joints->linkages.items[joints->active.items[i]].active = false;
    }
    joints->active.count = 0;
    const IndexList movers = world->scratch->movers;
    for (size_t i = 0; i < movers.count && joints->linkages.count > 0; i++) {
        Linkage *const linkage = linkage_of(joints, movers.items[i]);
        if (linkage && !linkage->active) {
            linkage->active = true;
            method_choose(world, linkage);
            ARRAY_PUSH(joints->active, (int32_t)(linkage - joints->linkages.items));
        }
    }
}

void joints_add_contact(World *world, int32_t pair_index, const Manifold *manifold) {
    assemblies_add_touch(world, pair_index, manifold);
}

size_t joints_start(World *world, const Slice *slice) {
    Joints *const joints = world->scratch->joints;
    size_t row_count = 0;
    joints->substep = slice->substep;
    joints->net_step = kernel_step(world, slice);
    const double shortening = LONGEST_SUBSTEP / slice->substep;
    joints->give = min_of(JOINT_GIVE * shortening * shortening, MOST_JOINT_GIVE);
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        start_linkage(world, linkage, slice);
        row_count += (size_t)linkage->row_count;
    }
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        assembly_start(world, &joints->assemblies.items[i], slice);
        row_count += joints->assemblies.items[i].touches.count;
    }
    return row_count;
}

static void note_members(const Joints *joints, const Linkage *linkage, const Spatial *values) {
    for (int32_t i = linkage->first_member; i < linkage->first_member + linkage->member_count;
         i++) {
        joints->before.items[i] = values[joints->members.items[i]];
    }
}

/* Counts the change in velocity since note_members as no contact's doing. `lag_share` of it is to
 * be left out of the move. */
static void book_velocities(Scratch *scratch, const Linkage *linkage, double lag_share) {
    const Joints *const joints = scratch->joints;
    for (int32_t i = linkage->first_member; i < linkage->first_member + linkage->member_count;
         i++) {
        BodyStep *const body_step = &scratch->body_steps[joints->members.items[i]];
        const Spatial change =
            spatial_sub(scratch->vel[joints->members.items[i]], joints->before.items[i]);
        body_step->unpressed = spatial_add_scaled(body_step->unpressed, change, 1);
        body_step->lag = spatial_add_scaled(body_step->lag, change, lag_share);
        if (change.x != 0 || change.y != 0 || change.angle != 0) {
            body_step->touched = body_step->pressed = true;
        }
    }
}

/* Warm starting. RATTLE would give half of the impulse now and half after the move, but the
 * contacts must feel the whole load. So all is given now, and half is booked as lag, which the move
 * leaves out. */
static void pull(World *world, Linkage *linkage) {
    Scratch *const scratch = world->scratch;
    Row *const rows = linkage_rows(scratch->joints, linkage);
    note_members(scratch->joints, linkage, scratch->vel);
    if (!linkage->exact) {
        net_pull(world, linkage);
        book_velocities(scratch, linkage, 0);
        return;
    }
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        row->carried = row_safe_to_carry(row, row->carried, scratch->joints->substep);
        row->impulse = row->carried / 2;
        row_apply(world, row, row->jacobian, row->carried, scratch->vel);
    }
    book_velocities(scratch, linkage, 0.5);
}

void joints_pull(World *world) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        implicit_pull(world, &joints->assemblies.items[i]);
    }
    for_each_active(world, pull);
}

void joints_solve_assemblies(World *world) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        implicit_solve(world, &joints->assemblies.items[i]);
    }
}

static bool is_stable(const Joints *joints, const Linkage *linkage) {
    const Row *const rows = linkage_rows(joints, linkage);
    bool stable = true;
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        stable = stable && 2 * fabs(row->impulse) * row->sway * joints->substep <= MOST_TENSION;
    }
    return stable;
}

/* RATTLE's first impulse, such that the new places fit. Above MOST_TENSION the exact answer is
 * unstable and adds energy, so one Gauss-Seidel sweep takes its place, which loses some. */
static void fit_places(World *world, Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    if (linkage_solve(world, linkage, FIT_PLACES) && is_stable(joints, linkage)) {
        return;
    }
    for (int32_t i = 0; i < linkage->member_count; i++) {
        world->scratch->place[joints->members.items[linkage->first_member + i]] =
            joints->before.items[linkage->first_member + i];
    }
    for (int32_t i = 0; i < linkage->row_count; i++) {
        linkage_rows(joints, linkage)[i].impulse = linkage_rows(joints, linkage)[i].carried / 2;
    }
    linkage_sweep(world, linkage, FIT_PLACES);
    linkage->swept = true;
}

static void book_places(World *world, const Linkage *linkage) {
    Scratch *const scratch = world->scratch;
    const Joints *const joints = scratch->joints;
    for (int32_t i = linkage->first_member; i < linkage->first_member + linkage->member_count;
         i++) {
        const Slot slot = joints->members.items[i];
        const Spatial shift = spatial_sub(scratch->place[slot], joints->before.items[i]);
        scratch->body_steps[slot].lag =
            spatial_add_scaled(scratch->body_steps[slot].lag, shift, -1 / joints->substep);
    }
}

void joints_fit_places(World *world, double elapsed) {
    const Joints *const joints = world->scratch->joints;
    for (size_t active = 0; active < joints->active.count; active++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[active]];
        if (!linkage->exact || linkage->implicit) {
            continue;
        }
        note_members(joints, linkage, world->scratch->place);
        fit_places(world, linkage);
        book_places(world, linkage);
        linkage_mend(world, linkage);
        for (int32_t i = 0; i < linkage->member_count; i++) {
            check_motion_margin(world->scratch, joints->members.items[linkage->first_member + i],
                                elapsed);
        }
    }
}

/* RATTLE's second impulse acts along the joint's new direction. pull() gave the whole warm-start
 * impulse along the old one, so the part that the fit of places did not use is turned to the new
 * direction here, and serves as the first guess. */
static void turn_rows(World *world, Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        const Jacobian old = row->jacobian;
        const bool taut = aim(world, row);
        const Jacobian turn = {vec_sub(row->jacobian.axis, old.axis),
                               row->jacobian.lever_a - old.lever_a,
                               row->jacobian.lever_b - old.lever_b};
        row->first_half = row->impulse;
        row->impulse = row->carried - row->first_half;
        row_apply(world, row, turn, row->impulse, world->scratch->vel);
        if (!taut && row->first_half == 0) {
            row->low = 0;
        }
    }
    linkage->factored = false;
}

static void fit_velocities(World *world, Linkage *linkage) {
    Scratch *const scratch = world->scratch;
    note_members(scratch->joints, linkage, scratch->vel);
    if (!linkage->exact) {
        net_relax(world, linkage);
        book_velocities(scratch, linkage, 0);
        return;
    }
    turn_rows(world, linkage);
    if (!linkage_solve(world, linkage, FIT_VELOCITIES)) {
        linkage_sweep(world, linkage, FIT_VELOCITIES);
        linkage->swept = true;
    }
    book_velocities(scratch, linkage, 0);
    Row *const rows = linkage_rows(scratch->joints, linkage);
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        const double total = row->first_half + row->impulse;
        const double most = FASTEST_GROWTH * fabs(row->last_total);
        row->carried = clamp(total, -most, most);
        row->last_total = total;
        row->low = row->kind == ROW_ROPE ? -HUGE_VAL : row->low;
    }
}

void joints_fit_velocities(World *world) {
    for_each_active(world, fit_velocities);
}

static void finish_linkage(World *world, Linkage *linkage, const Slice *slice) {
    if (!linkage->exact) {
        net_finish(world, linkage);
    }
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    double worst = 0;
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        LinkState *const link = &world->links.items[row->link];
        link->force[row->index] = slice_force(slice, link->force[row->index], row->carried);
        link->last_force[row->index] =
            slice_force(slice, link->last_force[row->index], row->last_total);
        worst = max_of(fabs(link->force[row->index]) * row->sway, worst);
    }
    linkage->strain = worst * (LONGEST_SUBSTEP * LONGEST_SUBSTEP / EASY_TENSION);
    method_review(world, linkage);
}

double joints_finish(World *world, const Slice *slice) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        assembly_finish(world, &joints->assemblies.items[i], slice);
    }
    double worst = 0;
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        finish_linkage(world, linkage, slice);
        worst = max_of(linkage->strain, worst);
    }
    return worst;
}

void joints_tally(World *world, Load *loads) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count; i++) {
        const Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        load_add(&loads[island_of(world, joints->members.items[linkage->first_member])],
                 (Load){linkage->strain, (size_t)linkage->row_count});
    }
}

bool joints_may_be_dragged(const World *world, Slot slot) {
    const Linkage *const linkage = linkage_of(world->scratch->joints, slot);
    return linkage && method_is_watchful(world, linkage);
}

static Linkage *linkage_that_passes_on(const Joints *joints, Slot slot) {
    Linkage *const linkage = linkage_of(joints, slot);
    return linkage && linkage->active && linkage->exact && !linkage->implicit &&
                   linkage->member_count < LONG_LINKAGE
               ? linkage
               : NULL;
}

bool joints_can_pass_on(const World *world, Slot slot) {
    return linkage_that_passes_on(world->scratch->joints, slot) != NULL;
}

static void pass_through(World *world, Linkage *linkage, ImpactResponse *response) {
    const Joints *const joints = world->scratch->joints;
    for (int end = 0; end < 2; end++) {
        if (linkage_that_passes_on(joints, response->slots[end]) == linkage) {
            joints->trial.items[response->slots[end]] = response->changes[end];
        }
    }
    response->work += linkage_project(world, linkage, joints->trial.items, response->time);
    for (int32_t i = 0; i < linkage->member_count; i++) {
        const Slot slot = joints->members.items[linkage->first_member + i];
        const bool struck = slot == response->slots[0] || slot == response->slots[1];
        const int entry = struck ? slot == response->slots[1] : response->count++;
        response->slots[entry] = slot;
        response->changes[entry] = joints->trial.items[slot];
        joints->trial.items[slot] = (Spatial){0};
    }
}

void joints_pass_on(World *world, ImpactResponse *response) {
    Linkage *const first = linkage_that_passes_on(world->scratch->joints, response->slots[0]);
    Linkage *const second = linkage_that_passes_on(world->scratch->joints, response->slots[1]);
    if (first) {
        pass_through(world, first, response);
    }
    if (second && second != first) {
        pass_through(world, second, response);
    }
}
