/* The impulses of one impact. */
#ifndef PHYSICS_IMPACT_BOUNCE_H
#define PHYSICS_IMPACT_BOUNCE_H

#include "sweep.h"

enum { MOST_RESPONDING = 128 };

/* The bodies that an impact moves: the pair's two first, then those jointed to them. */
typedef struct {
    double time; /* of the impact, as in sweep.h */
    /* The work that the joints' answer does. It would be 0 if they had not turned since they were
     * aimed. */
    double work;
    int count;
    Slot slots[MOST_RESPONDING];
    Spatial changes[MOST_RESPONDING]; /* in velocity */
} ImpactResponse;

static inline double pair_bounce(const World *world, const Pair *pair) {
    return max_of(world->colliders.items[pair->a].bounce, world->colliders.items[pair->b].bounce);
}

static inline bool pair_is_lopsided(const World *world, const Pair *pair) {
    const double a = world->colliders.items[pair->a].inv_mass;
    const double b = world->colliders.items[pair->b].inv_mass;
    return max_of(a, b) > LOPSIDED * min_of(a, b) && min_of(a, b) > 0;
}

/* The speed of approach along `normal` at or below which the pair does not bounce. */
static inline double bounce_threshold(const World *world, const Pair *pair, Vec2 normal) {
    const Vec2 accel_a = spatial_linear(world->scratch->body_steps[pair->a].accel);
    const Vec2 accel_b = spatial_linear(world->scratch->body_steps[pair->b].accel);
    const double falling = max_of(fabs(vec_dot(accel_a, normal)), fabs(vec_dot(accel_b, normal)));
    const double pressing = pair->force * (world->colliders.items[pair->a].inv_mass +
                                           world->colliders.items[pair->b].inv_mass);
    /* In a lossy pile, the sideways contacts would chatter for ever. */
    const double weight = fabs(accel_a.x) + fabs(accel_a.y) + fabs(accel_b.x) + fabs(accel_b.y);
    const double chatter = (1 - pair_bounce(world, pair)) * weight / 2;
    return max_of(max_of(falling, chatter), pressing / 2) * world->scratch->rest_time +
           REST_SPEED * pair_size(world, pair);
}

/* Given the response's time, works out the impact at the points whose gap is at most `touch`. It
 * never adds energy, and with a bounce of 1 and no friction it keeps it exactly. */
void bounce_resolve(ImpactResponse *response, World *world, const Pair *pair, const Moment *moment,
                    double touch, double bounce);

#endif
