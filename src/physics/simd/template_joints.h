/* The kernels for soft joints: a part of template.h. They measure what joint/rows.h does. */

/* A rotation by about this angle. Its length is 1, and its angle is right to 0.1% up to a
 * radian. */
KERNEL_PART WideVec turn_by(Wide angle) {
    const Wide square = angle * angle;
    const Wide tangent =
        angle * (wide_of(0.5) + square * (wide_of(1.0 / 24) + square * wide_of(1.0 / 240)));
    const Wide scale = wide_of(2) / (wide_of(1) + tangent * tangent);
    return (WideVec){scale - wide_of(1), scale * tangent};
}

KERNEL_PART void measure_centred(JointBatch *batch, int elem, const KernelStep *step) {
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    const Wide x = place.b[X] - place.a[X];
    const Wide y = place.b[Y] - place.a[Y];
    const Wide length = wide_sqrt(x * x + y * y);
    const Wide inverse = wide_inverse(length);
    COLUMN(batch->axis_x) = x * inverse;
    COLUMN(batch->axis_y) = y * inverse;
    COLUMN(batch->rows[ROW_ALONG].measure) = length;
}

KERNEL_PART void set_levers(JointBatch *batch, int elem, int row, Wide lever_a, Wide lever_b) {
    BatchBodies *const bodies = &batch->bodies;
    COLUMN(batch->lever_a[row]) = lever_a;
    COLUMN(batch->lever_b[row]) = lever_b;
    COLUMN(batch->rows[row].mass) =
        wide_inverse((COLUMN(bodies->inv_mass_a) + COLUMN(bodies->inv_mass_b)) +
                     (COLUMN(bodies->inv_inertia_a) * lever_a * lever_a +
                      COLUMN(bodies->inv_inertia_b) * lever_b * lever_b));
}

KERNEL_PART void measure_joint(JointBatch *batch, int elem, const KernelStep *step) {
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    const WideVec turn_a = turn_by(place.a[ANGLE] - COLUMN(batch->angle_a));
    const WideVec turn_b = turn_by(place.b[ANGLE] - COLUMN(batch->angle_b));
    const WideVec a = turned(turn_a, COLUMN(batch->offset_a[X]), COLUMN(batch->offset_a[Y]));
    WideVec b = turned(turn_b, COLUMN(batch->offset_b[X]), COLUMN(batch->offset_b[Y]));
    const WideVec span = {(place.b[X] - place.a[X]) + (b.x - a.x),
                          (place.b[Y] - place.a[Y]) + (b.y - a.y)};
    WideVec axis = {wide_of(1), wide_of(0)};
    if (batch->has_axes) {
        const WideMask slides = (WideMask)(COLUMN(batch->slides) > wide_of(0));
        const Wide inverse = wide_inverse(wide_sqrt(span.x * span.x + span.y * span.y));
        axis = pick_vec((WideMask)(COLUMN(batch->spans) > wide_of(0)),
                        (WideVec){span.x * inverse, span.y * inverse}, axis);
        axis =
            pick_vec(slides, turned(turn_b, COLUMN(batch->rail[X]), COLUMN(batch->rail[Y])), axis);
        b = pick_vec(slides, (WideVec){b.x - span.x, b.y - span.y}, b);
    }
    const WideVec measures = seen_along(axis, span);
    const WideVec arm_a = seen_along(axis, a);
    const WideVec arm_b = seen_along(axis, b);
    COLUMN(batch->axis_x) = axis.x;
    COLUMN(batch->axis_y) = axis.y;
    COLUMN(batch->rows[ROW_ALONG].measure) = measures.x;
    COLUMN(batch->rows[ROW_ACROSS].measure) = measures.y;
    COLUMN(batch->rows[ROW_TURN].measure) = COLUMN(batch->turn) + (place.b[ANGLE] - place.a[ANGLE]);
    set_levers(batch, elem, ROW_ALONG, -arm_a.y, -arm_b.y);
    set_levers(batch, elem, ROW_ACROSS, arm_a.x, arm_b.x);
}

/* An impulse on b, and the torques about a and b. */
typedef struct {
    Wide x, y, on_a, on_b;
} WideWrench;

KERNEL_PART WideWrench wrench_of(JointBatch *batch, int elem, Wide first, Wide second, Wide turn) {
    const WideVec linear =
        turned((WideVec){COLUMN(batch->axis_x), COLUMN(batch->axis_y)}, first, second);
    return (WideWrench){linear.x, linear.y,
                        first * COLUMN(batch->lever_a[ROW_ALONG]) +
                            second * COLUMN(batch->lever_a[ROW_ACROSS]) + turn,
                        first * COLUMN(batch->lever_b[ROW_ALONG]) +
                            second * COLUMN(batch->lever_b[ROW_ACROSS]) + turn};
}

/* All of the link's impulses, along its rows as they now lie. */
KERNEL_PART WideWrench whole_wrench(JointBatch *batch, int elem, bool centred) {
    const Wide first = COLUMN(batch->rows[ROW_ALONG].impulse);
    if (centred) {
        return (WideWrench){.x = first * COLUMN(batch->axis_x), .y = first * COLUMN(batch->axis_y)};
    }
    const Wide motor = COLUMN(batch->rows[ROW_MOTOR].impulse);
    const Wide sliding = motor * COLUMN(batch->slides);
    return wrench_of(batch, elem, first + sliding, COLUMN(batch->rows[ROW_ACROSS].impulse),
                     COLUMN(batch->rows[ROW_TURN].impulse) + (motor - sliding));
}

/* Each substep begins by repeating what the last one gave each body. This replaces a link's part of
 * that by the same impulses along its new directions. */
KERNEL_PART void replace_given(WideEnds *vel, JointBatch *batch, int elem, bool centred) {
    const WideWrench whole = whole_wrench(batch, elem, centred);
    apply_linear(vel, &batch->bodies, elem, whole.x - COLUMN(batch->given_x),
                 whole.y - COLUMN(batch->given_y));
    if (!centred) {
        apply_torques(vel, &batch->bodies, elem, whole.on_a - COLUMN(batch->given_a),
                      whole.on_b - COLUMN(batch->given_b));
    }
}

/* Adds the link's present impulses to what it has given, or takes them from that. */
KERNEL_PART void count_given(JointBatch *batch, int elem, bool centred, double kept, double sign) {
    const WideWrench whole = whole_wrench(batch, elem, centred);
    COLUMN(batch->given_x) = COLUMN(batch->given_x) * wide_of(kept) + whole.x * wide_of(sign);
    COLUMN(batch->given_y) = COLUMN(batch->given_y) * wide_of(kept) + whole.y * wide_of(sign);
    if (!centred) {
        COLUMN(batch->given_a) =
            COLUMN(batch->given_a) * wide_of(kept) + whole.on_a * wide_of(sign);
        COLUMN(batch->given_b) =
            COLUMN(batch->given_b) * wide_of(kept) + whole.on_b * wide_of(sign);
    }
}

/* Keeps the row's speed from `least` to `most`, and returns the change in its impulse. */
KERNEL_PART Wide solve_row(BatchRow *row, int elem, Wide speed, Wide least, Wide most, Wide kept) {
    const Wide old = COLUMN(row->impulse);
    const Wide wanted = wide_max(old - COLUMN(row->mass) * (speed - least), wide_of(0)) +
                        wide_min(old - COLUMN(row->mass) * (speed - most), wide_of(0));
    COLUMN(row->impulse) =
        wide_min(wide_max(wanted * kept, -COLUMN(row->limit)), COLUMN(row->limit));
    return COLUMN(row->impulse) - old;
}

typedef struct {
    Wide least, most;
} WideRange;

/* The speeds that the row's range allows. A measure may reach its bound within the substep. While
 * pulling, one that is past it must return. */
KERNEL_PART WideRange allowed_speeds(BatchRow *row, int elem, Wide measure, const KernelStep *step,
                                     bool pulling) {
    const Wide rate = wide_of(pulling ? JOINT_PULL_RATE : 0);
    const Wide below = COLUMN(row->low) - measure;
    const Wide above = COLUMN(row->high) - measure;
    const Wide inv_step = wide_pick((WideMask)(below < above), wide_of(step->inv_step), rate);
    return (WideRange){wide_min(below * inv_step, below * rate),
                       wide_max(above * inv_step, above * rate)};
}

KERNEL_PART Wide solve_range(BatchRow *row, int elem, Wide speed, const KernelStep *step,
                             bool pulling) {
    const WideRange allowed = allowed_speeds(row, elem, COLUMN(row->measure), step, pulling);
    return solve_row(row, elem, speed, allowed.least, allowed.most,
                     wide_of(pulling ? step->kept : 1));
}

KERNEL_PART void solve_linear(WideEnds *vel, JointBatch *batch, int elem, int row, Wide x, Wide y,
                              const KernelStep *step, bool pulling) {
    const Wide lever_a = COLUMN(batch->lever_a[row]);
    const Wide lever_b = COLUMN(batch->lever_b[row]);
    const Wide change =
        solve_range(&batch->rows[row], elem, along(vel, x, y, lever_a, lever_b), step, pulling);
    apply_linear(vel, &batch->bodies, elem, change * x, change * y);
    apply_torques(vel, &batch->bodies, elem, change * lever_a, change * lever_b);
}

/* As in row_motor_speed, it slows so as not to pass the end of its range. */
KERNEL_PART void solve_motor(WideEnds *vel, JointBatch *batch, int elem, const KernelStep *step,
                             bool pulling) {
    BatchRow *const motor = &batch->rows[ROW_MOTOR];
    const WideMask slides = (WideMask)(COLUMN(batch->slides) > wide_of(0));
    const Wide travel = wide_pick(slides, COLUMN(batch->rows[ROW_ALONG].measure),
                                  COLUMN(batch->rows[ROW_TURN].measure));
    const WideRange allowed = allowed_speeds(motor, elem, travel, step, pulling);
    const Wide wanted = wide_min(wide_max(COLUMN(motor->measure), allowed.least), allowed.most);
    const WideWrench unit = wrench_of(batch, elem, COLUMN(batch->slides), wide_of(0),
                                      wide_of(1) - COLUMN(batch->slides));
    COLUMN(motor->mass) =
        wide_pick(slides, COLUMN(batch->rows[ROW_ALONG].mass), COLUMN(batch->rows[ROW_TURN].mass));
    const Wide change = solve_row(motor, elem, along(vel, unit.x, unit.y, unit.on_a, unit.on_b),
                                  wanted, wanted, wide_of(1));
    apply_linear(vel, &batch->bodies, elem, change * unit.x, change * unit.y);
    apply_torques(vel, &batch->bodies, elem, change * unit.on_a, change * unit.on_b);
}

KERNEL_PART void solve_joint(WideEnds *vel, JointBatch *batch, int elem, const KernelStep *step,
                             bool centred, bool pulling) {
    if (centred) {
        const Wide x = COLUMN(batch->axis_x);
        const Wide y = COLUMN(batch->axis_y);
        const Wide speed = (vel->b[X] - vel->a[X]) * x + (vel->b[Y] - vel->a[Y]) * y;
        const Wide change = solve_range(&batch->rows[ROW_ALONG], elem, speed, step, pulling);
        apply_linear(vel, &batch->bodies, elem, change * x, change * y);
        return;
    }
    if (batch->has_motors) {
        solve_motor(vel, batch, elem, step, pulling);
    }
    if (batch->holds_turns) {
        const Wide change =
            solve_range(&batch->rows[ROW_TURN], elem, vel->b[ANGLE] - vel->a[ANGLE], step, pulling);
        apply_torques(vel, &batch->bodies, elem, change, change);
    }
    solve_linear(vel, batch, elem, ROW_ALONG, COLUMN(batch->axis_x), COLUMN(batch->axis_y), step,
                 pulling);
    solve_linear(vel, batch, elem, ROW_ACROSS, -COLUMN(batch->axis_y), COLUMN(batch->axis_x), step,
                 pulling);
}

KERNEL_PART void pass_joint(JointBatch *batch, int elem, const KernelStep *step, Pass pass,
                            bool centred) {
    WideEnds vel = gather_ends(step->vel, &batch->bodies, elem);
    if (pass == PASS_START) {
        COLUMN(batch->given_x) = COLUMN(batch->given_y) = wide_of(0);
    }
    if (pass == PASS_START && !centred) {
        COLUMN(batch->given_a) = COLUMN(batch->given_b) = wide_of(0);
    }
    if (pass == PASS_RELAX) {
        count_given(batch, elem, centred, 1, -1);
    } else {
        replace_given(&vel, batch, elem, centred);
    }
    if (pass != PASS_START) {
        solve_joint(&vel, batch, elem, step, centred, pass == PASS_PUSH);
    }
    count_given(batch, elem, centred, pass == PASS_RELAX, 1);
    if (pass == PASS_PUSH) {
        Wide load = wide_abs(COLUMN(batch->given_x)) + wide_abs(COLUMN(batch->given_y));
        if (!centred) {
            load += wide_abs(COLUMN(batch->given_b));
        }
        add_load(&vel, &batch->bodies, elem, load);
    }
    scatter_ends(step->vel, &batch->bodies, elem, &vel);
}

/* Measuring in a loop of its own keeps the square roots and divisions off the solver's critical
 * path. */
KERNEL_PART void pass_joints(JointRun run, KernelStep step, Pass pass, bool centred) {
    JointBatch *const end = joint_batch_at(run.batches, run.count, centred);
    for (JointBatch *batch = run.batches; pass != PASS_PUSH && batch < end;
         batch = joint_batch_at(batch, 1, centred)) {
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            if (centred) {
                measure_centred(batch, elem, &step);
            } else {
                measure_joint(batch, elem, &step);
            }
        }
    }
    for (JointBatch *batch = run.batches; batch < end; batch = joint_batch_at(batch, 1, centred)) {
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            pass_joint(batch, elem, &step, pass, centred);
        }
    }
}

KERNEL_PART void run_joint_pass(JointRun run, const KernelStep *step, Pass pass) {
    if (run.centred) {
        pass_joints(run, *step, pass, true);
    } else {
        pass_joints(run, *step, pass, false);
    }
}

KERNEL void start_joints(JointRun run, const KernelStep *step) {
    run_joint_pass(run, step, PASS_START);
}

KERNEL void pull_joints(JointRun run, const KernelStep *step) {
    run_joint_pass(run, step, PASS_PUSH);
}

KERNEL void relax_joints(JointRun run, const KernelStep *step) {
    run_joint_pass(run, step, PASS_RELAX);
}

#define SOLVER_KERNELS \
    { start_contacts, push_contacts, relax_contacts, start_joints, pull_joints, relax_joints }
