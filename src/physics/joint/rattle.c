/* The substep of a linkage by RATTLE; see joints.h. For a net, these call nets.c instead. */
#include "internal.h"

#include "physics/collision/margin.h"
#include "rows.h"

bool rattle_aim(World *world, Row *row) {
    const Joints *const joints = world->scratch->joints;
    const double error = row_aim(world, row);
    if (row->law == LAW_SPEED) {
        row->goal = row_progress(world, row) + row->length * joints->substep;
        return true;
    }
    row->give = joints->give / row->mass;
    const double usual =
        (ROUNDING_DRIFT * (1 + fabs(row->length)) + 2 * row->give * fabs(row->last_total)) *
        joints->substep;
    row->excess = error - clamp(error, row->law == LAW_AT_MOST ? -HUGE_VAL : -usual, usual);
    row->goal = row->length + row->excess;
    return row->law != LAW_AT_MOST || error >= 0;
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
void rattle_pull(World *world, Linkage *linkage) {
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
        world->scratch->place[linkage_members(joints, linkage)[i]] =
            joints->before.items[linkage->first_member + i];
    }
    Row *const rows = linkage_rows(joints, linkage);
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        row->impulse = row->carried / 2;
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

void rattle_fit_places(World *world, Linkage *linkage, double elapsed) {
    const Joints *const joints = world->scratch->joints;
    note_members(joints, linkage, world->scratch->place);
    fit_places(world, linkage);
    book_places(world, linkage);
    linkage_mend(world, linkage);
    for (int32_t i = 0; i < linkage->member_count; i++) {
        check_motion_margin(world->scratch, linkage_members(joints, linkage)[i], elapsed);
    }
}

/* RATTLE's second impulse acts along the joint's new direction. rattle_pull gave the whole
 * warm-start impulse along the old one, so the part that the fit of places did not use is turned to
 * the new direction here, and serves as the first guess. */
static void turn_rows(World *world, Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        const Jacobian old = row->jacobian;
        const bool taut = rattle_aim(world, row);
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

void rattle_fit_velocities(World *world, Linkage *linkage) {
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
        row->low = -row->most;
    }
}
