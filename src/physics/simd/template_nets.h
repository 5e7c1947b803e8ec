/* The kernels for the joints of nets: a part of template.h. */

typedef enum { ROWS_AIM, ROWS_REPEAT, ROWS_PULL, ROWS_RELAX } RowPass;

KERNEL_PART void aim_elements(RowBatch *batch, int elem, const KernelStep *step) {
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    const Wide x = place.b[X] - place.a[X];
    const Wide y = place.b[Y] - place.a[Y];
    const Wide length = wide_sqrt(x * x + y * y);
    const Wide inverse = wide_inverse(length);
    COLUMN(batch->axis_x) = x * inverse;
    COLUMN(batch->axis_y) = y * inverse;
    COLUMN(batch->error) = length - COLUMN(batch->length);
}

KERNEL_PART Wide row_speed(const WideEnds *vel, RowBatch *batch, int elem, bool turns) {
    if (turns) {
        return along(vel, COLUMN(batch->axis_x), COLUMN(batch->axis_y), COLUMN(batch->lever_a),
                     COLUMN(batch->lever_b)) -
               COLUMN(batch->speed);
    }
    return (vel->b[X] - vel->a[X]) * COLUMN(batch->axis_x) +
           (vel->b[Y] - vel->a[Y]) * COLUMN(batch->axis_y);
}

/* Returns the change in the impulse. A rope may take up its slack within the substep. */
KERNEL_PART Wide solve_row(WideEnds *vel, RowBatch *batch, int elem, const KernelStep *step,
                           bool turns, bool pulling) {
    const Wide slack = wide_min(COLUMN(batch->error), wide_of(0)) * COLUMN(batch->slackens);
    Wide bias = slack * wide_of(step->inv_step);
    if (pulling) {
        bias += (COLUMN(batch->error) - slack) * wide_of(NET_PULL_RATE);
    }
    const Wide old = COLUMN(batch->impulse);
    Wide impulse = old - COLUMN(batch->mass) * (row_speed(vel, batch, elem, turns) + bias);
    impulse *= wide_of(pulling ? step->kept : 1);
    impulse = wide_min(wide_max(impulse, COLUMN(batch->low)), COLUMN(batch->high));
    COLUMN(batch->impulse) = impulse;
    return impulse - old;
}

KERNEL_PART void pass_elements(RowBatch *batch, int elem, const KernelStep *step, RowPass pass,
                               bool turns) {
    if (!turns && pass == ROWS_AIM) {
        aim_elements(batch, elem, step);
    }
    if (pass == ROWS_AIM) {
        return;
    }
    WideEnds vel = gather_ends(step->vel, &batch->bodies, elem);
    Wide change = COLUMN(batch->impulse);
    if (pass != ROWS_REPEAT) {
        change = solve_row(&vel, batch, elem, step, turns, pass == ROWS_PULL);
    }
    apply_linear(&vel, &batch->bodies, elem, change * COLUMN(batch->axis_x),
                 change * COLUMN(batch->axis_y));
    if (turns) {
        apply_torques(&vel, &batch->bodies, elem, change * COLUMN(batch->lever_a),
                      change * COLUMN(batch->lever_b));
    }
    scatter_ends(step->vel, &batch->bodies, elem, &vel);
}

KERNEL_PART void pass_rows(RowRun run, RowPass pass) {
    for (RowBatch *batch = run.batches; batch < run.batches + run.count; batch++) {
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            if (batch->turns[elem / QUAD]) {
                pass_elements(batch, elem, &run.step, pass, true);
            } else {
                pass_elements(batch, elem, &run.step, pass, false);
            }
        }
    }
}

KERNEL void aim_rows(RowRun run) {
    pass_rows(run, ROWS_AIM);
}

KERNEL void pull_rows(RowRun run) {
    pass_rows(run, ROWS_REPEAT);
    pass_rows(run, ROWS_PULL);
}

/* Aiming in a pass of its own keeps the square roots off the solver's critical path. */
KERNEL void relax_rows(RowRun run) {
    pass_rows(run, ROWS_AIM);
    pass_rows(run, ROWS_RELAX);
}
