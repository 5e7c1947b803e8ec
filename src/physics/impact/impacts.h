/* Impacts: within a substep, each is resolved at its own moment and in order, so that one can set
 * off the next. */
#ifndef PHYSICS_IMPACT_IMPACTS_H
#define PHYSICS_IMPACT_IMPACTS_H

#include "physics/scratch.h"

typedef struct Impacts Impacts;

Impacts *impacts_create(void);
void impacts_destroy(Impacts *impacts);

/* As a slice ends: lets tired bodies recover, and ties up those that were loose. */
void impacts_finish(World *world);
/* For a substep of `h` seconds, to whose end the bodies have been moved. */
void impacts_resolve(World *world, double h);

/* From now on in this slice, all of the body's pairs are watched. */
static inline void impacts_set_loose(Scratch *scratch, Slot slot) {
    if (!scratch->flights[slot].loose) {
        scratch->flights[slot].loose = true;
        ARRAY_PUSH(scratch->loose, slot);
    }
}

/* `stray` is how far it is from its foreseen place, in absolute values. */
static inline bool flight_strays(const Flight *flight, Spatial stray) {
    return stray.x + stray.y + stray.angle * flight->course.arm > flight->leash;
}

/* For a body that has been moved, `elapsed` seconds into the slice. */
static inline void impacts_check_leash(Scratch *scratch, Slot slot, double elapsed) {
    const Flight *const flight = &scratch->flights[slot];
    const Spatial off = spatial_sub(scratch->place[slot],
                                    spatial_add_scaled(flight->origin, flight->course, elapsed));
    if (flight_strays(flight, spatial_of((Vec2){fabs(off.x), fabs(off.y)}, fabs(off.angle)))) {
        impacts_set_loose(scratch, slot);
    }
}

#endif
