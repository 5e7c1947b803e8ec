/* Continuous collision: the moment within a substep at which two bodies meet.
 *
 * The bodies have already been moved to the end of the substep. Each got there along a parabola,
 * which its place, velocity and lag give. Times are in seconds before that end, so that an impulse
 * at time t simply moves the end by t times the change in velocity. */
#ifndef PHYSICS_SWEEP_H
#define PHYSICS_SWEEP_H

#include "manifold.h"

/* A pair at one moment. */
typedef struct {
    Manifold manifold;
    Spatial vel_a, vel_b;
} Moment;

#define NEVER (-1.0)

static inline Spatial place_before(const Scratch *scratch, Slot slot, double time,
                                   double inv_step) {
    const Spatial mean_vel =
        spatial_add_scaled(scratch->vel[slot], scratch->flights[slot].lag, -time * inv_step);
    return spatial_add_scaled(scratch->place[slot], mean_vel, -time);
}

static inline Spatial velocity_before(const Scratch *scratch, Slot slot, double time,
                                      double inv_step) {
    return spatial_add_scaled(scratch->vel[slot], scratch->flights[slot].lag, -2 * time * inv_step);
}

void sweep_moment(Moment *moment, const World *world, const Pair *pair, double time,
                  double inv_step);
/* The fastest approach among the points whose gap is at most `touch`; 0 if there is none. */
double moment_approach(const Moment *moment, double touch);
/* The first time from `start` on at which the pair touches while approaching, or NEVER. */
double sweep_pair(const World *world, const Pair *pair, double start, double inv_step);

#endif
