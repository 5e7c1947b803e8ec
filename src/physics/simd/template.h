/* The one source of the kernels. The file that includes it defines Lanes, of LANES doubles, and the
 * few lanes_ functions that differ between instruction sets. No lane depends on another, and sums
 * are kept in BATCH_WIDTH parts at any width, so the bits are the same everywhere. */

#define COLUMN(column) (*(Lanes *)&(column)[lane])

enum { X, Y, ANGLE, LOAD };

/* The velocities, or the places, of the two bodies in each lane. */
typedef struct {
    Lanes a[4], b[4];
} Ends;

KERNEL_PART Ends gather_ends(const Spatial *all, const BatchBodies *bodies, int lane) {
    Ends ends;
    lanes_gather(all, &bodies->a[lane], ends.a);
    lanes_gather(all, &bodies->b[lane], ends.b);
    return ends;
}

KERNEL_PART void scatter_ends(Spatial *all, const BatchBodies *bodies, int lane, const Ends *ends) {
    lanes_scatter(all, &bodies->a[lane], ends->a);
    lanes_scatter(all, &bodies->b[lane], ends->b);
}

/* 0 where `value` is not above 0. */
KERNEL_PART Lanes inverse_or_zero(Lanes value) {
    return (Lanes)((LaneMask)(value > lanes_of(0)) & (LaneMask)(lanes_of(1) / value));
}

/* b's motion relative to a's along a direction, at the point with these levers. */
KERNEL_PART Lanes along(const Ends *ends, Lanes x, Lanes y, Lanes lever_a, Lanes lever_b) {
    return ((ends->b[X] - ends->a[X]) * x + (ends->b[Y] - ends->a[Y]) * y) +
           (ends->b[ANGLE] * lever_b - ends->a[ANGLE] * lever_a);
}

KERNEL_PART void apply_linear(Ends *vel, BatchBodies *bodies, int lane, Lanes x, Lanes y) {
    vel->a[X] -= COLUMN(bodies->inv_mass_a) * x;
    vel->a[Y] -= COLUMN(bodies->inv_mass_a) * y;
    vel->b[X] += COLUMN(bodies->inv_mass_b) * x;
    vel->b[Y] += COLUMN(bodies->inv_mass_b) * y;
}

KERNEL_PART void apply_torques(Ends *vel, BatchBodies *bodies, int lane, Lanes on_a, Lanes on_b) {
    vel->a[ANGLE] -= COLUMN(bodies->inv_inertia_a) * on_a;
    vel->b[ANGLE] += COLUMN(bodies->inv_inertia_b) * on_b;
}

KERNEL_PART void add_load(Ends *vel, BatchBodies *bodies, int lane, Lanes impulse) {
    vel->a[LOAD] += impulse * COLUMN(bodies->inv_mass_a);
    vel->b[LOAD] += impulse * COLUMN(bodies->inv_mass_b);
}

#include "template_attraction.h"
#include "template_bodies.h"
#include "template_boxes.h"
#include "template_contacts.h"
#include "template_nets.h"

const Kernels KERNELS = {KERNELS_NAME,   accelerate,    move,           meet_boxes,
                         start_contacts, push_contacts, relax_contacts, aim_rows,
                         pull_rows,      relax_rows,    sum_pulls,      sum_binding};
