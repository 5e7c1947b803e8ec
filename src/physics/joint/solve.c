/* Finds the impulses that make one linkage fit. */
#include "internal.h"

#include "physics/impact/sweep.h"
#include "rows.h"

/* How far b's end must go back along the row's axis. */
static inline double place_error(World *world, const Row *row) {
    if (row->measure > MEASURE_Y) {
        return row_progress(world, row) - row->goal;
    }
    Vec2 offsets[2];
    const Vec2 span = row_span(world, row, offsets);
    const double along = vec_dot(span, row->jacobian.axis);
    if (row->measure != MEASURE_DISTANCE) {
        return along - row->goal;
    }
    /* A rod that would turn by more than 60 degrees in a substep is stretched instead. */
    const double across = vec_cross(span, row->jacobian.axis);
    const double squared = row->goal * row->goal;
    return along - sqrt(max_of(squared - across * across, squared / 4));
}

static inline double velocity_error(const Row *row, const Spatial *a, const Spatial *b) {
    return jacobian_speed(&row->jacobian, a, b) - (row->law == LAW_SPEED ? row->length : 0);
}

/* To as much of `wanted` as the row's bounds allow. */
static inline void change_impulse(World *world, Row *row, double wanted, Fit fit) {
    Scratch *const scratch = world->scratch;
    const double impulse = clamp(wanted, row->low, row->high);
    const double change = impulse - row->impulse;
    row->impulse = impulse;
    if (fit == FIT_PLACES) {
        row_apply(world, row, row->jacobian, change * scratch->joints->substep, scratch->place);
    } else {
        row_apply(world, row, row->jacobian, change, scratch->vel);
    }
}

void linkage_sweep(World *world, const Linkage *linkage, Fit fit) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    const Spatial *const vel = world->scratch->vel;
    const double inv_step = 1 / world->scratch->joints->substep;
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        const double step = fit == FIT_PLACES
                                ? row->mass * inv_step * place_error(world, row)
                                : row->mass * velocity_error(row, &vel[row->a], &vel[row->b]);
        change_impulse(world, row, row->impulse - step, fit);
    }
}

/* The speed of one row from a unit impulse on another, through one body that they may share. */
static double coupling_through(const World *world, const Row *row, Slot slot, double lever,
                               const Row *other) {
    if (slot != other->a && slot != other->b) {
        return 0;
    }
    const Collider *const collider = &world->colliders.items[slot];
    const double other_lever = slot == other->b ? other->jacobian.lever_b : other->jacobian.lever_a;
    const double coupling = collider->inv_mass * vec_dot(row->jacobian.axis, other->jacobian.axis) +
                            collider->inv_inertia * lever * other_lever;
    return slot == other->b ? coupling : -coupling;
}

static Envelope factored_matrix(const World *world, Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    const Envelope matrix = {joints->envelope.items + linkage->first_row, linkage->row_count,
                             joints->matrix.items};
    if (linkage->factored) {
        return matrix;
    }
    const Row *const rows = linkage_rows(joints, linkage);
    for (int32_t i = 0; i < matrix.count; i++) {
        const Row *const row = &rows[i];
        for (int32_t j = matrix.rows[i].first; j <= i; j++) {
            *envelope_entry(matrix, i, j) =
                row->fixed || rows[j].fixed
                    ? 0
                    : coupling_through(world, row, row->b, row->jacobian.lever_b, &rows[j]) -
                          coupling_through(world, row, row->a, row->jacobian.lever_a, &rows[j]);
        }
        *envelope_entry(matrix, i, i) += row->fixed ? 0 : row->give;
    }
    envelope_factor(matrix);
    linkage->factored = true;
    return matrix;
}

static void set_fixed(Linkage *linkage, Row *row, bool fixed) {
    linkage->factored = linkage->factored && row->fixed == fixed;
    row->fixed = fixed;
}

/* Writes each row's error as a speed, and returns whether all are small. If `freeing`, a row at a
 * bound is freed when its error draws it inside. */
static bool measure_errors(World *world, Linkage *linkage, Fit fit, bool freeing, double *errors) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    const double h = world->scratch->joints->substep;
    const double inv_step = 1 / h;
    const Spatial *const vel = world->scratch->vel;
    bool small = true;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        Row *const row = &rows[i];
        errors[i] = fit == FIT_PLACES
                        ? place_error(world, row) * inv_step + row->give * row->impulse
                        : velocity_error(row, &vel[row->a], &vel[row->b]) +
                              row->give * (row->impulse - row->first_half);
        if (freeing) {
            set_fixed(linkage, row,
                      (row->impulse >= row->high && errors[i] <= 0) ||
                          (row->impulse <= row->low && errors[i] >= 0));
        }
        const double tolerance =
            FIT_TOLERANCE * (1 + (row->law == LAW_SPEED ? 0 : fabs(row->length)));
        small = small && (row->fixed ||
                          fabs(errors[i]) * (fit == FIT_PLACES ? h : LONGEST_SUBSTEP) <= tolerance);
    }
    return small;
}

/* The share of the steps that can be taken before a row meets a bound. That row is then fixed. */
static double share_within_bounds(Linkage *linkage, Row *rows, const double *steps) {
    double share = 1;
    Row *blocker = NULL;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        const double room =
            steps[i] > 0 ? rows[i].impulse - rows[i].low : rows[i].high - rows[i].impulse;
        if (room <= 0 && steps[i] != 0) {
            set_fixed(linkage, &rows[i], true);
            share = 0;
        } else if (room < share * fabs(steps[i])) {
            share = room / fabs(steps[i]);
            blocker = &rows[i];
        }
    }
    if (blocker && share > 0) {
        set_fixed(linkage, blocker, true);
    }
    return share;
}

/* Newton's method with the matrix of the substep's start, and an active set for the bounds. */
bool linkage_solve(World *world, Linkage *linkage, Fit fit) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    double *const steps = world->scratch->joints->steps.items;
    for (int32_t i = 0; i < linkage->row_count && linkage->bounded; i++) {
        change_impulse(world, &rows[i], rows[i].impulse, fit);
    }
    double share = 1;
    for (int round = 0; round < MOST_NEWTON_ROUNDS; round++) {
        if (measure_errors(world, linkage, fit, linkage->bounded && share == 1, steps) &&
            round > 0) {
            return true;
        }
        envelope_solve(factored_matrix(world, linkage), steps);
        share = linkage->bounded ? share_within_bounds(linkage, rows, steps) : 1;
        for (int32_t i = 0; i < linkage->row_count; i++) {
            change_impulse(world, &rows[i], rows[i].impulse - share * steps[i], fit);
        }
        if (fit == FIT_VELOCITIES && !linkage->bounded) {
            return true;
        }
    }
    return false;
}

double linkage_project(World *world, Linkage *linkage, Spatial *vel, double time) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    double *const steps = world->scratch->joints->steps.items;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        steps[i] = jacobian_speed(&rows[i].jacobian, &vel[rows[i].a], &vel[rows[i].b]);
    }
    envelope_solve(factored_matrix(world, linkage), steps);
    const double inv_step = 1 / world->scratch->joints->substep;
    double work = 0;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        const Spatial a = velocity_before(world->scratch, rows[i].a, time, inv_step);
        const Spatial b = velocity_before(world->scratch, rows[i].b, time, inv_step);
        work -= steps[i] * velocity_error(&rows[i], &a, &b);
        row_apply(world, &rows[i], rows[i].jacobian, -steps[i], vel);
    }
    return work;
}

/* Writes into `trial` the move that would end every excess, and returns the largest excess. */
static double find_mending(World *world, Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    Row *const rows = linkage_rows(joints, linkage);
    double *const steps = joints->steps.items;
    double worst = 0;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        steps[i] = rows[i].excess;
        worst = max_of(fabs(rows[i].excess), worst);
        set_fixed(linkage, &rows[i], rows[i].fixed && rows[i].excess == 0);
    }
    if (worst > 0) {
        envelope_solve(factored_matrix(world, linkage), steps);
        for (int32_t i = 0; i < linkage->row_count; i++) {
            row_apply(world, &rows[i], rows[i].jacobian, -steps[i], joints->trial.items);
        }
    }
    return worst;
}

void linkage_mend(World *world, Linkage *linkage) {
    const double worst = find_mending(world, linkage);
    if (worst == 0) {
        return;
    }
    const Joints *const joints = world->scratch->joints;
    const Slot *const members = linkage_members(joints, linkage);
    const double farthest = max_of(FASTEST_PUSH, JOINT_MEND_RATE * worst) * joints->substep;
    double overshoot = 1;
    for (int32_t i = 0; i < linkage->member_count; i++) {
        const Spatial move = joints->trial.items[members[i]];
        overshoot = max_of(max_of(vec_length(spatial_linear(move)) / farthest,
                                  fabs(move.angle) / (JOINT_MEND_RATE * joints->substep)),
                           overshoot);
    }
    for (int32_t i = 0; i < linkage->member_count; i++) {
        Spatial *const place = &world->scratch->place[members[i]];
        *place = spatial_add_scaled(*place, joints->trial.items[members[i]], 1 / overshoot);
        joints->trial.items[members[i]] = (Spatial){0};
        world->scratch->body_steps[members[i]].touched = true;
    }
}
