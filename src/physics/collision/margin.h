/* The motion margin: how far a body may stray from the straight path that was predicted for it as
 * the slice began. While both its bodies keep within theirs, a pair that was out of range cannot
 * touch, and is not looked at. */
#ifndef PHYSICS_COLLISION_MARGIN_H
#define PHYSICS_COLLISION_MARGIN_H

#include "physics/scratch.h"

/* From now on in this slice, all of the body's pairs are watched. */
static inline void set_off_course(Scratch *scratch, Slot slot) {
    if (!scratch->body_steps[slot].off_course) {
        scratch->body_steps[slot].off_course = true;
        ARRAY_PUSH(scratch->off_course, slot);
    }
}

/* `stray` is how far it is from its predicted place, in absolute values. */
static inline bool exceeds_margin(const BodyStep *body_step, Spatial stray) {
    return stray.x + stray.y + stray.angle * body_step->course.arm > body_step->origin.margin;
}

#endif
