/* Adding and removing bodies. */
#ifndef PHYSICS_BODIES_H
#define PHYSICS_BODIES_H

#include "state.h"

/* Works out the mass, and all else that follows from the body's type. */
void body_take_type(World *world, Slot slot, BodyType type);
/* Wakes or parks a kinematic body, as its velocity requires. */
void body_note_velocity(World *world, Slot slot);
/* Ages the bodies that have a life, and removes those whose life is over. */
void bodies_age(World *world, double dt);

#endif
