/* Continuous collision: a pair's time of impact within a substep, by conservative advancement.
 *
 * The bodies have already been moved to the end of the substep. Each got there along a parabola,
 * which its place, velocity and lag give. Times are in seconds before that end, so that an impulse
 * at time t simply moves the end by t times the change in velocity. */
#ifndef PHYSICS_IMPACT_SWEEP_H
#define PHYSICS_IMPACT_SWEEP_H

#include "physics/collision/narrow.h"

/* A pair at one moment. */
typedef struct {
    Manifold manifold;
    Spatial vel_a, vel_b;
} Moment;

#define NEVER (-1.0)

static inline Spatial place_before(const Scratch *scratch, Slot slot, double time,
                                   double inv_step) {
    const Spatial mean_vel =
        spatial_add_scaled(scratch->vel[slot], scratch->body_steps[slot].lag, -time * inv_step);
    return spatial_add_scaled(scratch->place[slot], mean_vel, -time);
}

static inline Spatial velocity_before(const Scratch *scratch, Slot slot, double time,
                                      double inv_step) {
    return spatial_add_scaled(scratch->vel[slot], scratch->body_steps[slot].lag,
                              -2 * time * inv_step);
}

/* A quick test that settles most pairs: whether the circles around the two bodies stay apart from
 * `start` on. Going back from the end, the square of their distance lies above its tangent. */
HOT bool sweep_clears(const World *world, const Pair *pair, double start) {
    if (pair->kind == KIND_EDGE) {
        return false;
    }
    const Scratch *const scratch = world->scratch;
    const Collider *const a = &world->colliders.items[pair->a];
    const Collider *const b = &world->colliders.items[pair->b];
    const Vec2 span =
        vec_sub(spatial_linear(scratch->place[pair->b]), spatial_linear(scratch->place[pair->a]));
    const Vec2 vel =
        vec_sub(spatial_linear(scratch->vel[pair->b]), spatial_linear(scratch->vel[pair->a]));
    const double reach = collider_reach(a) + collider_reach(b);
    return vec_dot(span, span) - 2 * start * positive_part(vec_dot(span, vel)) > reach * reach;
}

/* A quick test: whether the pair is sure not to touch at this time. */
bool sweep_rules_out(const World *world, const Pair *pair, double time, double inv_step);
void sweep_moment(Moment *moment, const World *world, const Pair *pair, double time,
                  double inv_step);
/* The fastest approach among the points whose gap is at most `touch`; 0 if there is none. */
double moment_approach(const Moment *moment, double touch);
/* The first time from `start` on at which the pair touches while approaching, or NEVER. It
 * draws on its island's effort. */
double sweep_pair(World *world, const Pair *pair, double start, double inv_step);

#endif
