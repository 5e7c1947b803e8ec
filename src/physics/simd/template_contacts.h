/* The kernels for lasting contacts: a part of template.h. */

KERNEL_PART Wide along_normal(const WideEnds *ends, Batch *batch, int elem, int point) {
    return along(ends, COLUMN(batch->normal_x), COLUMN(batch->normal_y),
                 COLUMN(batch->points[point].lever_a), COLUMN(batch->points[point].lever_b));
}

/* Changes in a contact's impulses: at each point, and of friction. */
typedef struct {
    Wide first, second, slide;
} Impulses;

KERNEL_PART void apply_impulses(WideEnds *vel, Batch *batch, int elem, const Impulses *impulses,
                                bool two_points) {
    Wide total = impulses->first;
    Wide torque_a = impulses->first * COLUMN(batch->points[0].lever_a);
    Wide torque_b = impulses->first * COLUMN(batch->points[0].lever_b);
    if (two_points) {
        total += impulses->second;
        torque_a += impulses->second * COLUMN(batch->points[1].lever_a);
        torque_b += impulses->second * COLUMN(batch->points[1].lever_b);
    }
    const WideVec linear =
        turned((WideVec){COLUMN(batch->normal_x), COLUMN(batch->normal_y)}, total, impulses->slide);
    apply_linear(vel, &batch->bodies, elem, linear.x, linear.y);
    apply_torques(vel, &batch->bodies, elem,
                  torque_a + impulses->slide * COLUMN(batch->slide_lever_a),
                  torque_b + impulses->slide * COLUMN(batch->slide_lever_b));
}

/* The relative velocity at one pair of levers from a unit impulse at another. */
KERNEL_PART Wide mobility(Batch *batch, int elem, Wide levers_a, Wide levers_b) {
    return (COLUMN(batch->bodies.inv_mass_a) + COLUMN(batch->bodies.inv_mass_b)) +
           (COLUMN(batch->bodies.inv_inertia_a) * levers_a +
            COLUMN(batch->bodies.inv_inertia_b) * levers_b);
}

KERNEL_PART Wide point_mobility(Batch *batch, int elem, int p, int q) {
    return mobility(batch, elem,
                    COLUMN(batch->points[p].lever_a) * COLUMN(batch->points[q].lever_a),
                    COLUMN(batch->points[p].lever_b) * COLUMN(batch->points[q].lever_b));
}

KERNEL_PART void start_point(const WideEnds *place, Batch *batch, int elem, int p) {
    BatchPoint *const point = &batch->points[p];
    COLUMN(point->gap_base) = COLUMN(point->gap) - along_normal(place, batch, elem, p);
    COLUMN(point->mass) = wide_inverse(point_mobility(batch, elem, p, p));
}

/* An overlap is pushed apart gently for the bodies' size, and beyond that by what it takes to bear
 * twice the present force. That force is shared between two points so as to keep its torque, which
 * needs no matching of this slice's points to the last one's. */
KERNEL_PART void carry_forces(Batch *batch, int elem, const KernelStep *step, bool two_points) {
    BatchPoint *const points = batch->points;
    const Wide carried = wide_of(step->carried_step);
    const Wide impulse = COLUMN(points[0].impulse) * carried;
    const Wide gentle = COLUMN(batch->least_speed) * wide_of(GENTLE_PUSH);
    const Wide for_load = impulse * wide_of(2 * step->leak) *
                          (COLUMN(batch->bodies.inv_mass_a) + COLUMN(batch->bodies.inv_mass_b));
    COLUMN(batch->least_speed) =
        -wide_max(gentle, wide_min(gentle + for_load, wide_of(FASTEST_PUSH)));
    COLUMN(batch->slide_impulse) *= carried;
    COLUMN(points[0].impulse) = impulse;
    if (two_points) {
        const Wide lever = COLUMN(points[0].lever_b);
        const Wide second = (COLUMN(points[1].impulse) * carried - impulse * lever) /
                            (COLUMN(points[1].lever_b) - lever);
        COLUMN(points[1].impulse) = wide_min(wide_max(second, wide_of(0)), impulse);
        COLUMN(points[0].impulse) -= COLUMN(points[1].impulse);
    }
}

KERNEL_PART void take_traits(Batch *batch, int elem, const KernelStep *step) {
    const WideEnds traits = gather_ends(step->traits, &batch->bodies, elem);
    const Wide size = wide_min(traits.a[TRAIT_SIZE], traits.b[TRAIT_SIZE]);
    COLUMN(batch->bodies.inv_mass_a) = traits.a[TRAIT_INV_MASS];
    COLUMN(batch->bodies.inv_mass_b) = traits.b[TRAIT_INV_MASS];
    COLUMN(batch->bodies.inv_inertia_a) = traits.a[TRAIT_INV_INERTIA];
    COLUMN(batch->bodies.inv_inertia_b) = traits.b[TRAIT_INV_INERTIA];
    COLUMN(batch->friction) = traits.a[TRAIT_SQRT_FRICTION] * traits.b[TRAIT_SQRT_FRICTION];
    COLUMN(batch->size) = size;
    COLUMN(batch->least_speed) =
        (Wide)((WideMask)(COLUMN(batch->least_speed) > wide_of(0)) & (WideMask)size);
}

KERNEL_PART void start_elements(Batch *batch, int elem, const KernelStep *step, bool two_points) {
    take_traits(batch, elem, step);
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    carry_forces(batch, elem, step, two_points);
    start_point(&place, batch, elem, 0);
    if (two_points) {
        start_point(&place, batch, elem, 1);
        const Wide coupling = point_mobility(batch, elem, 0, 1) * wide_of(COUPLING_KEPT);
        COLUMN(batch->coupling) = coupling;
        COLUMN(batch->joint_mass) =
            wide_inverse(point_mobility(batch, elem, 1, 1) -
                         coupling * (coupling * COLUMN(batch->points[0].mass)));
    }
    const Wide lever_a = COLUMN(batch->slide_lever_a);
    const Wide lever_b = COLUMN(batch->slide_lever_b);
    COLUMN(batch->slide_mass) =
        wide_inverse(mobility(batch, elem, lever_a * lever_a, lever_b * lever_b));

    WideEnds vel = gather_ends(step->vel, &batch->bodies, elem);
    Impulses impulses = {.first = COLUMN(batch->points[0].impulse),
                         .slide = COLUMN(batch->slide_impulse)};
    if (two_points) {
        impulses.second = COLUMN(batch->points[1].impulse);
    }
    apply_impulses(&vel, batch, elem, &impulses, two_points);
    scatter_ends(step->vel, &batch->bodies, elem, &vel);
}

/* How much faster a point is parting than it must: a gap may close within the substep, and an
 * overlap must shrink while pushing. */
KERNEL_PART Wide spare_speed(const WideEnds *vel, Batch *batch, int elem, int p,
                             const KernelStep *step, bool pushing) {
    const Wide gap = COLUMN(batch->points[p].gap);
    const Wide least =
        pushing ? wide_max(gap * wide_of(PUSH_RATE), COLUMN(batch->least_speed)) : wide_of(0);
    return along_normal(vel, batch, elem, p) + wide_max(gap * wide_of(step->inv_step), least);
}

/* A contact that is being solved. */
typedef struct {
    WideEnds vel;
    Wide spare[2], slip; /* speeds */
    Wide pressure;       /* the whole normal impulse */
    Impulses changes;
} Solving;

/* Two points are solved together and exactly: guess the second's impulse as if both held, find the
 * first's from that, and then the second's again. */
KERNEL_PART void solve_normal(Solving *contact, Batch *batch, int elem, Wide kept,
                              bool two_points) {
    const Wide zero = wide_of(0);
    BatchPoint *const points = batch->points;
    const Wide old_first = COLUMN(points[0].impulse);
    const Wide alone = old_first - COLUMN(points[0].mass) * contact->spare[0];
    if (!two_points) {
        contact->pressure = COLUMN(points[0].impulse) = wide_max(alone, zero) * kept;
        contact->changes.first = contact->pressure - old_first;
        return;
    }
    const Wide old_second = COLUMN(points[1].impulse);
    const Wide coupling = COLUMN(batch->coupling);
    const Wide guess =
        wide_max(-COLUMN(batch->joint_mass) * (contact->spare[1] + coupling * (alone - old_first)),
                 -old_second);
    const Wide first = wide_max(alone - COLUMN(points[0].mass) * coupling * guess, zero);
    const Wide second = wide_max(
        old_second - COLUMN(points[1].mass) * (contact->spare[1] + coupling * (first - old_first)),
        zero);
    COLUMN(points[0].impulse) = first * kept;
    COLUMN(points[1].impulse) = second * kept;
    contact->changes.first = first * kept - old_first;
    contact->changes.second = second * kept - old_second;
    contact->pressure = first * kept + second * kept;
}

/* The change in the slip from a unit impulse at a point. */
KERNEL_PART Wide slide_coupling(Batch *batch, int elem, int p) {
    return COLUMN(batch->bodies.inv_inertia_a) * COLUMN(batch->slide_lever_a) *
               COLUMN(batch->points[p].lever_a) +
           COLUMN(batch->bodies.inv_inertia_b) * COLUMN(batch->slide_lever_b) *
               COLUMN(batch->points[p].lever_b);
}

KERNEL_PART void solve_slide(Solving *contact, Batch *batch, int elem, bool two_points) {
    Wide slip = contact->slip + slide_coupling(batch, elem, 0) * contact->changes.first;
    if (two_points) {
        slip += slide_coupling(batch, elem, 1) * contact->changes.second;
    }
    const Wide limit = COLUMN(batch->friction) * contact->pressure;
    const Wide old = COLUMN(batch->slide_impulse);
    const Wide impulse = wide_min(wide_max(old - COLUMN(batch->slide_mass) * slip, -limit), limit);
    COLUMN(batch->slide_impulse) = impulse;
    contact->changes.slide = impulse - old;
}

KERNEL_PART void update_gaps(Batch *batch, int elem, const KernelStep *step, bool two_points) {
    const WideEnds place = gather_ends(step->place, &batch->bodies, elem);
    COLUMN(batch->points[0].gap) =
        COLUMN(batch->points[0].gap_base) + along_normal(&place, batch, elem, 0);
    if (two_points) {
        COLUMN(batch->points[1].gap) =
            COLUMN(batch->points[1].gap_base) + along_normal(&place, batch, elem, 1);
    }
}

typedef enum { PASS_START, PASS_PUSH, PASS_RELAX } Pass;

enum { STAGES = 4 };

KERNEL_PART void run_stage(Solving *contact, Batch *batch, int elem, const KernelStep *step,
                           int stage, bool pushing, bool two_points) {
    if (stage == 0) {
        if (!pushing) {
            update_gaps(batch, elem, step, two_points);
        }
        contact->vel = gather_ends(step->vel, &batch->bodies, elem);
        contact->spare[0] = spare_speed(&contact->vel, batch, elem, 0, step, pushing);
        if (two_points) {
            contact->spare[1] = spare_speed(&contact->vel, batch, elem, 1, step, pushing);
        }
        contact->slip = along(&contact->vel, -COLUMN(batch->normal_y), COLUMN(batch->normal_x),
                              COLUMN(batch->slide_lever_a), COLUMN(batch->slide_lever_b));
    } else if (stage == 1) {
        solve_normal(contact, batch, elem, wide_of(pushing ? step->kept : 1), two_points);
    } else if (stage == 2) {
        solve_slide(contact, batch, elem, two_points);
    } else {
        apply_impulses(&contact->vel, batch, elem, &contact->changes, two_points);
        add_load(&contact->vel, &batch->bodies, elem, contact->pressure);
        scatter_ends(step->vel, &batch->bodies, elem, &contact->vel);
    }
}

/* Solving is one long chain of dependent operations, so the stages of two vectors are
 * interleaved. */
KERNEL_PART void run_two(Batch *first, int elem, Batch *second, int other_elem,
                         const KernelStep *step, Pass pass, bool two_points) {
    Solving one;
    Solving other;
    if (pass == PASS_START) {
        start_elements(first, elem, step, two_points);
        if (second) {
            start_elements(second, other_elem, step, two_points);
        }
    } else if (second) {
#pragma GCC unroll 4
        for (int stage = 0; stage < STAGES; stage++) {
            run_stage(&one, first, elem, step, stage, pass == PASS_PUSH, two_points);
            run_stage(&other, second, other_elem, step, stage, pass == PASS_PUSH, two_points);
        }
    } else {
#pragma GCC unroll 4
        for (int stage = 0; stage < STAGES; stage++) {
            run_stage(&one, first, elem, step, stage, pass == PASS_PUSH, two_points);
        }
    }
}

/* For vectors that are narrower than a batch. Its unused end is left out. */
KERNEL_PART void run_in_parts(Batch *batch, const KernelStep *step, Pass pass, bool two_points) {
    for (int elem = 0; elem + SIMD_WIDTH < BATCH_WIDTH && batch->pair[elem] != END_OF_LIST;
         elem += 2 * SIMD_WIDTH) {
        run_two(batch, elem, batch->pair[elem + SIMD_WIDTH] != END_OF_LIST ? batch : NULL,
                elem + SIMD_WIDTH, step, pass, two_points);
    }
}

KERNEL_PART Batch *batch_in_turn(BatchRun run, size_t position, bool two_points) {
    const int32_t index = run.order[position];
    return index == END_OF_LIST ? NULL : batch_at(run.batches, (size_t)index, two_points);
}

KERNEL_PART void prefetch_ahead(BatchRun run, size_t position, bool two_points) {
    if (position < run.count && run.order[position] != END_OF_LIST) {
        batch_prefetch(batch_at(run.batches, (size_t)run.order[position], two_points), two_points);
    }
}

KERNEL_PART void run_batches(BatchRun run, KernelStep step, Pass pass, bool two_points) {
    const bool outgrows_cache = batches_outgrow_cache(run.count, two_points);
    const bool whole = (int)SIMD_WIDTH == (int)BATCH_WIDTH;
    for (size_t i = 0; i < run.count; i += whole ? 2 : 1) {
        if (outgrows_cache) {
            prefetch_ahead(run, i + BATCHES_AHEAD, two_points);
        }
        if (outgrows_cache && whole) {
            prefetch_ahead(run, i + BATCHES_AHEAD + 1, two_points);
        }
        Batch *const batch = batch_in_turn(run, i, two_points);
        if (batch && whole) {
            run_two(batch, 0, batch_in_turn(run, i + 1, two_points), 0, &step, pass, two_points);
        } else if (batch) {
            run_in_parts(batch, &step, pass, two_points);
        }
    }
}

/* Each call has constant arguments, so each becomes a loop without a branch in it. */
KERNEL_PART void run_pass(BatchRun run, const KernelStep *step, Pass pass) {
    if (run.two_points) {
        run_batches(run, *step, pass, true);
    } else {
        run_batches(run, *step, pass, false);
    }
}

KERNEL void start_contacts(BatchRun run, const KernelStep *step) {
    run_pass(run, step, PASS_START);
}

KERNEL void push_contacts(BatchRun run, const KernelStep *step) {
    run_pass(run, step, PASS_PUSH);
}

KERNEL void relax_contacts(BatchRun run, const KernelStep *step) {
    run_pass(run, step, PASS_RELAX);
}
