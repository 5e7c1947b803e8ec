/* The kernels that move bodies: a part of template.h. Here the elements are the fields of one
 * Spatial. */

#define FIELDS(spatial) (*(Wide *)((double *)&(spatial) + elem))

/* What the contacts did to a body in the last substep is known without going through them. */
KERNEL void accelerate(Scratch *scratch, double h, bool again) {
    const Spatial repeated = {again, again, again, {0}};
    const IndexList movers = scratch->movers;
    Spatial *const vels = scratch->vel;
    BodyStep *const body_steps = scratch->body_steps;
    for (size_t i = 0; i < movers.count; i++) {
        Spatial *const vel = &vels[movers.items[i]];
        BodyStep *const body_step = &body_steps[movers.items[i]];
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            const Wide kick = FIELDS(body_step->accel) * wide_of(h);
            const WideMask kept =
                (WideMask)(*(const Wide *)((const double *)&repeated + elem) > wide_of(0));
            const Wide pressed =
                (Wide)((WideMask)(FIELDS(*vel) - FIELDS(body_step->unpressed)) & kept);
            const Wide unpressed = FIELDS(*vel) + kick;
            FIELDS(body_step->unpressed) = unpressed;
            FIELDS(body_step->lag) = kick * wide_of(0.5);
            FIELDS(*vel) = unpressed + pressed;
        }
    }
}

/* A body that contacts only steer or brake follows a parabola, like a free one. If they have
 * stopped a blow, it goes straight at the velocity that the solver allowed. */
KERNEL_PART bool keeps_to_parabola(const BodyStep *body_step, const Spatial *vel) {
    const double x = body_step->lag.x + (vel->x - body_step->unpressed.x) * 0.5;
    const double y = body_step->lag.y + (vel->y - body_step->unpressed.y) * 0.5;
    return x * x + y * y <= PARABOLA_LEEWAY * (body_step->lag.x * body_step->lag.x +
                                               body_step->lag.y * body_step->lag.y) +
                                PARABOLA_FLOOR;
}

KERNEL void move(Scratch *scratch, double h, double elapsed) {
    const IndexList movers = scratch->movers;
    Spatial *const vels = scratch->vel;
    Spatial *const places = scratch->place;
    BodyStep *const body_steps = scratch->body_steps;
    for (size_t i = 0; i < movers.count; i++) {
        const Slot slot = movers.items[i];
        BodyStep *const body_step = &body_steps[slot];
        const Wide share = wide_of(keeps_to_parabola(body_step, &vels[slot]));
        Spatial stray;
        for (int elem = 0; elem < BATCH_WIDTH; elem += SIMD_WIDTH) {
            const Wide vel = FIELDS(vels[slot]);
            const Wide lag =
                (FIELDS(body_step->lag) + (vel - FIELDS(body_step->unpressed)) * wide_of(0.5)) *
                share;
            const Wide place = FIELDS(places[slot]) + (vel - lag) * wide_of(h);
            const Wide off =
                place - (FIELDS(body_step->origin) + FIELDS(body_step->course) * wide_of(elapsed));
            FIELDS(body_step->lag) = lag;
            FIELDS(places[slot]) = place;
            FIELDS(stray) = wide_max(off, -off);
        }
        if (exceeds_margin(body_step, stray)) {
            set_off_course(scratch, slot);
        }
    }
}
