/* What the kernels for pairs of bodies share: a part of template.h. */

#define COLUMN(column) (*(Wide *)&(column)[elem])

enum { X, Y, ANGLE, LOAD };

KERNEL_PART Wide wide_abs(Wide value) {
    return (Wide)((WideMask)value & ~(WideMask)wide_of(-0.0));
}

typedef struct {
    Wide x, y;
} WideVec;

KERNEL_PART WideVec pick_vec(WideMask first, WideVec a, WideVec b) {
    return (WideVec){wide_pick(first, a.x, b.x), wide_pick(first, a.y, b.y)};
}

/* `v` in the frame whose x is `axis`. */
KERNEL_PART WideVec seen_along(WideVec axis, WideVec v) {
    return (WideVec){axis.x * v.x + axis.y * v.y, axis.x * v.y - axis.y * v.x};
}

/* The opposite of seen_along. */
KERNEL_PART WideVec turned(WideVec turn, Wide x, Wide y) {
    return (WideVec){turn.x * x - turn.y * y, turn.y * x + turn.x * y};
}

/* The velocities, or the places, of the two bodies in each element. */
typedef struct {
    Wide a[4], b[4];
} WideEnds;

KERNEL_PART WideEnds gather_ends(const Spatial *all, const BatchBodies *bodies, int elem) {
    WideEnds ends;
    wide_gather(all, &bodies->a[elem], ends.a);
    wide_gather(all, &bodies->b[elem], ends.b);
    return ends;
}

KERNEL_PART void scatter_ends(Spatial *all, const BatchBodies *bodies, int elem,
                              const WideEnds *ends) {
    wide_scatter(all, &bodies->a[elem], ends->a);
    wide_scatter(all, &bodies->b[elem], ends->b);
}

/* 0 where `value` is not above 0. */
KERNEL_PART Wide wide_inverse(Wide value) {
    return (Wide)((WideMask)(value > wide_of(0)) & (WideMask)(wide_of(1) / value));
}

/* b's motion relative to a's along a direction, at the point with these levers. */
KERNEL_PART Wide along(const WideEnds *ends, Wide x, Wide y, Wide lever_a, Wide lever_b) {
    return ((ends->b[X] - ends->a[X]) * x + (ends->b[Y] - ends->a[Y]) * y) +
           (ends->b[ANGLE] * lever_b - ends->a[ANGLE] * lever_a);
}

KERNEL_PART void apply_linear(WideEnds *vel, BatchBodies *bodies, int elem, Wide x, Wide y) {
    vel->a[X] -= COLUMN(bodies->inv_mass_a) * x;
    vel->a[Y] -= COLUMN(bodies->inv_mass_a) * y;
    vel->b[X] += COLUMN(bodies->inv_mass_b) * x;
    vel->b[Y] += COLUMN(bodies->inv_mass_b) * y;
}

KERNEL_PART void apply_torques(WideEnds *vel, BatchBodies *bodies, int elem, Wide on_a, Wide on_b) {
    vel->a[ANGLE] -= COLUMN(bodies->inv_inertia_a) * on_a;
    vel->b[ANGLE] += COLUMN(bodies->inv_inertia_b) * on_b;
}

KERNEL_PART void add_load(WideEnds *vel, BatchBodies *bodies, int elem, Wide impulse) {
    vel->a[LOAD] += impulse * COLUMN(bodies->inv_mass_a);
    vel->b[LOAD] += impulse * COLUMN(bodies->inv_mass_b);
}
