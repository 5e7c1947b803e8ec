/* The four textbook integrators, at the two ends of a tick.
 *
 * In between, bodies fly at the acceleration that they began with, and contacts and joints act on
 * them. One that gets no impulse ends with the textbook result, worked out afresh. One that does
 * keeps what the solver gave it, and has its velocity corrected for the change in its acceleration
 * as in velocity Verlet; under Euler's method it goes without, and gains energy as it should. */
#ifndef PHYSICS_FORCE_INTEGRATE_H
#define PHYSICS_FORCE_INTEGRATE_H

#include "physics/state.h"

/* Loads each awake body's place, velocity and acceleration. */
void integrate_begin(World *world, double dt);
/* Writes the results into the bodies, or sets the status for one that has blown up. */
void integrate_end(World *world, double dt);

#endif
