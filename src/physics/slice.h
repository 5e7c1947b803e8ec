/* The timing of one slice of a tick. */
#ifndef PHYSICS_SLICE_H
#define PHYSICS_SLICE_H

#include <stdbool.h>

#include "tuning.h"

typedef struct {
    double duration; /* seconds */
    double substep;
    double leak; /* see tuning.h */
    /* Forces are remembered from slice to slice. One that was found in a far shorter or longer
     * substep is trusted less, since an impact would pass for a huge lasting force. */
    double carried_step; /* times a remembered force, the impulse to start from */
    double old_share;    /* of the remembered force, in the next one */
    double new_share;    /* of the impulse that was found, per second */
    bool opens_tick;
} Slice;

/* Into how many equal pieces a length of time must be cut. */
static inline int pieces_of(double length, double longest) {
    return 1 + (int)(length / (longest * (1 + LEEWAY)));
}

static inline double slice_force(const Slice *slice, double old_force, double impulse) {
    return old_force * slice->old_share + impulse * slice->new_share;
}

#endif
