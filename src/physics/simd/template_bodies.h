/* The kernels that move bodies: a part of template.h. Here the elements are the fields of one
 * Spatial. */

#include <string.h>

#define FIELDS(spatial) (*(Wide *)((double *)&(spatial) + elem))
#define READ(spatial) (*(const Wide *)((const double *)&(spatial) + elem))

enum { PARTS = QUAD / SIMD_WIDTH };

/* The contacts' effect on a body in the last substep is its velocity minus `unpressed`, so the warm
 * start needs no pass over the contacts. */
KERNEL void accelerate(Scratch *scratch, double h, bool again) {
    static const int64_t repeated[2][QUAD] = {{0}, {-1, -1, -1, 0}};
    const IndexList movers = scratch->movers;
    Spatial *const vels = scratch->vel;
    BodyStep *const body_steps = scratch->body_steps;
    WideMask kept[PARTS];
    memcpy(kept, repeated[again], sizeof kept);
    for (size_t i = 0; i < movers.count; i++) {
        Spatial *const vel = &vels[movers.items[i]];
        BodyStep *const body_step = &body_steps[movers.items[i]];
#pragma GCC unroll 2
        for (int elem = 0; elem < QUAD; elem += SIMD_WIDTH) {
            const Wide before = READ(*vel);
            const Wide kick = READ(body_step->accel) * wide_of(h);
            const Wide pressed =
                (Wide)((WideMask)(before - READ(body_step->unpressed)) & kept[elem / SIMD_WIDTH]);
            FIELDS(body_step->unpressed) = before + kick;
            FIELDS(body_step->lag) = kick * wide_of(0.5);
            FIELDS(*vel) = (before + kick) + pressed;
        }
    }
}

KERNEL_PART double square_of_linear(Wide first_part) {
    const Wide squares = first_part * first_part;
    return squares[0] + squares[1];
}

/* A body that contacts only steer or brake follows a parabola, like a free one. If they have
 * stopped an impact, it goes straight at the velocity that the solver allowed. */
KERNEL_PART void find_lag(Wide lag[PARTS], const BodyStep *body_step, const Spatial *vel) {
#pragma GCC unroll 2
    for (int elem = 0; elem < QUAD; elem += SIMD_WIDTH) {
        lag[elem / SIMD_WIDTH] =
            READ(body_step->lag) + (READ(*vel) - READ(body_step->unpressed)) * wide_of(0.5);
    }
    const double allowed =
        PARABOLA_LEEWAY * square_of_linear(*(const Wide *)&body_step->lag) + PARABOLA_FLOOR;
    const WideMask keeps = (WideMask)(wide_of(square_of_linear(lag[0])) <= wide_of(allowed));
#pragma GCC unroll 2
    for (int part = 0; part < PARTS; part++) {
        lag[part] = (Wide)((WideMask)lag[part] & keeps);
    }
}

KERNEL void move(Scratch *scratch, double h, double elapsed) {
    const IndexList movers = scratch->movers;
    const Spatial *const vels = scratch->vel;
    Spatial *const places = scratch->place;
    BodyStep *const body_steps = scratch->body_steps;
    for (size_t i = 0; i < movers.count; i++) {
        const Slot slot = movers.items[i];
        BodyStep *const body_step = &body_steps[slot];
        Wide lag[PARTS];
        Spatial stray;
        find_lag(lag, body_step, &vels[slot]);
#pragma GCC unroll 2
        for (int elem = 0; elem < QUAD; elem += SIMD_WIDTH) {
            const Wide place =
                READ(places[slot]) + (READ(vels[slot]) - lag[elem / SIMD_WIDTH]) * wide_of(h);
            const Wide off =
                place - (READ(body_step->origin) + READ(body_step->course) * wide_of(elapsed));
            FIELDS(body_step->lag) = lag[elem / SIMD_WIDTH];
            FIELDS(places[slot]) = place;
            FIELDS(stray) = wide_abs(off);
        }
        if (__builtin_expect(exceeds_margin(body_step, stray), false)) {
            set_off_course(scratch, slot);
        }
    }
}
