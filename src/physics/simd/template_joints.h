/* The kernels for soft joints: a part of template.h. */

typedef enum { ROWS_START, ROWS_PULL, ROWS_RELAX } RowPass;

KERNEL_PART void measure_centred(RowBatch *batch, int elem, const KernelStep *step) {
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    const Wide x = place.b[X] - place.a[X];
    const Wide y = place.b[Y] - place.a[Y];
    const Wide length = wide_sqrt(x * x + y * y);
    const Wide inverse = wide_inverse(length);
    COLUMN(batch->axis_x) = x * inverse;
    COLUMN(batch->axis_y) = y * inverse;
    COLUMN(batch->measure) = length;
}

KERNEL_PART void find_row_mass(RowBatch *batch, int elem) {
    BatchBodies *const bodies = &batch->bodies;
    const Wide length = COLUMN(batch->axis_x) * COLUMN(batch->axis_x) +
                        COLUMN(batch->axis_y) * COLUMN(batch->axis_y);
    COLUMN(batch->mass) = wide_inverse(
        (COLUMN(bodies->inv_mass_a) + COLUMN(bodies->inv_mass_b)) * length +
        (COLUMN(bodies->inv_inertia_a) * COLUMN(batch->lever_a) * COLUMN(batch->lever_a) +
         COLUMN(bodies->inv_inertia_b) * COLUMN(batch->lever_b) * COLUMN(batch->lever_b)));
}

/* Gives the bodies `impulse` along the row as it now lies, in place of what they have had from it.
 */
KERNEL_PART void replace_impulse(WideEnds *vel, RowBatch *batch, int elem, Wide impulse,
                                 bool centred) {
    const Wide x = impulse * COLUMN(batch->axis_x);
    const Wide y = impulse * COLUMN(batch->axis_y);
    apply_linear(vel, &batch->bodies, elem, x - COLUMN(batch->given_x), y - COLUMN(batch->given_y));
    COLUMN(batch->given_x) = x;
    COLUMN(batch->given_y) = y;
    if (!centred) {
        const Wide on_a = impulse * COLUMN(batch->lever_a);
        const Wide on_b = impulse * COLUMN(batch->lever_b);
        apply_torques(vel, &batch->bodies, elem, on_a - COLUMN(batch->given_a),
                      on_b - COLUMN(batch->given_b));
        COLUMN(batch->given_a) = on_a;
        COLUMN(batch->given_b) = on_b;
    }
}

KERNEL_PART void add_impulse(WideEnds *vel, RowBatch *batch, int elem, Wide impulse, bool centred) {
    const Wide x = impulse * COLUMN(batch->axis_x);
    const Wide y = impulse * COLUMN(batch->axis_y);
    apply_linear(vel, &batch->bodies, elem, x, y);
    COLUMN(batch->given_x) += x;
    COLUMN(batch->given_y) += y;
    if (!centred) {
        const Wide on_a = impulse * COLUMN(batch->lever_a);
        const Wide on_b = impulse * COLUMN(batch->lever_b);
        apply_torques(vel, &batch->bodies, elem, on_a, on_b);
        COLUMN(batch->given_a) += on_a;
        COLUMN(batch->given_b) += on_b;
    }
}

/* The speed at which a measure may move towards a bound that is `room` away. It must come back if
 * it is past the bound, while pulling. A row whose range is one value has no room either way. */
KERNEL_PART Wide allowed_speed(Wide room, Wide inv_step, bool pulling) {
    return wide_max(room, wide_of(0)) * inv_step +
           wide_min(room, wide_of(0)) * wide_of(pulling ? JOINT_PULL_RATE : 0);
}

KERNEL_PART void solve_row(WideEnds *vel, RowBatch *batch, int elem, const KernelStep *step,
                           bool centred, bool pulling) {
    const Wide zero = wide_of(0);
    const Wide speed = centred ? (vel->b[X] - vel->a[X]) * COLUMN(batch->axis_x) +
                                     (vel->b[Y] - vel->a[Y]) * COLUMN(batch->axis_y)
                               : along(vel, COLUMN(batch->axis_x), COLUMN(batch->axis_y),
                                       COLUMN(batch->lever_a), COLUMN(batch->lever_b)) -
                                     COLUMN(batch->speed);
    const Wide inv_step =
        wide_pick((WideMask)(COLUMN(batch->low) < COLUMN(batch->high)), wide_of(step->inv_step),
                  wide_of(pulling ? JOINT_PULL_RATE : 0));
    const Wide down = allowed_speed(COLUMN(batch->measure) - COLUMN(batch->low), inv_step, pulling);
    const Wide up = allowed_speed(COLUMN(batch->high) - COLUMN(batch->measure), inv_step, pulling);
    const Wide old = COLUMN(batch->impulse);
    Wide impulse = wide_max(old - COLUMN(batch->mass) * (speed + down), zero) +
                   wide_min(old - COLUMN(batch->mass) * (speed - up), zero);
    impulse *= wide_of(pulling ? step->kept : 1);
    impulse = wide_min(wide_max(impulse, -COLUMN(batch->limit)), COLUMN(batch->limit));
    COLUMN(batch->impulse) = impulse;
    add_impulse(vel, batch, elem, impulse - old, centred);
    if (pulling) {
        add_load(vel, &batch->bodies, elem, wide_abs(impulse));
    }
}

/* Each substep begins by repeating what the last one gave each body. The pull then turns that to
 * the row's new direction. */
KERNEL_PART void pass_elements(RowBatch *batch, int elem, const KernelStep *step, RowPass pass,
                               bool centred) {
    WideEnds vel = gather_ends(step->vel, &batch->bodies, elem);
    if (pass == ROWS_START) {
        COLUMN(batch->given_x) = COLUMN(batch->given_y) = wide_of(0);
        COLUMN(batch->given_a) = COLUMN(batch->given_b) = wide_of(0);
    }
    if (pass != ROWS_RELAX) {
        replace_impulse(&vel, batch, elem, COLUMN(batch->impulse), centred);
    }
    if (pass != ROWS_START) {
        solve_row(&vel, batch, elem, step, centred, pass == ROWS_PULL);
    }
    scatter_ends(step->vel, &batch->bodies, elem, &vel);
}

/* Measuring in a loop of its own keeps the square roots and divisions off the solver's critical
 * path. */
KERNEL_PART void pass_rows(RowRun run, KernelStep step, RowPass pass, bool centred) {
    for (RowBatch *batch = run.batches; pass != ROWS_PULL && batch < run.batches + run.count;
         batch++) {
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            if (centred) {
                measure_centred(batch, elem, &step);
            } else {
                find_row_mass(batch, elem);
            }
        }
    }
    for (RowBatch *batch = run.batches; batch < run.batches + run.count; batch++) {
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            pass_elements(batch, elem, &step, pass, centred);
        }
    }
}

KERNEL_PART void run_row_pass(RowRun run, const KernelStep *step, RowPass pass) {
    if (run.centred) {
        pass_rows(run, *step, pass, true);
    } else {
        pass_rows(run, *step, pass, false);
    }
}

KERNEL void start_rows(RowRun run, const KernelStep *step) {
    run_row_pass(run, step, ROWS_START);
}

KERNEL void pull_rows(RowRun run, const KernelStep *step) {
    run_row_pass(run, step, ROWS_PULL);
}

KERNEL void relax_rows(RowRun run, const KernelStep *step) {
    run_row_pass(run, step, ROWS_RELAX);
}
