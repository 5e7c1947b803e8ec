#include "sweep.h"

#include "physics/collision/roles.h"
#include "physics/islands.h"

HOT Hull hull_before(const World *world, Slot slot, Spatial place, Vec2 pos) {
    const bool turns = world->colliders.items[slot].corner_count > 0;
    return hull_of(world, slot, pos,
                   turns ? rotation_at(world->scratch, slot, place.angle) : (Rotation){1, 0});
}

void sweep_moment(Moment *moment, const World *world, const Pair *pair, double time,
                  double inv_step) {
    const Spatial place_a = place_before(world->scratch, pair->a, time, inv_step);
    const Spatial place_b = place_before(world->scratch, pair->b, time, inv_step);
    const Hull a = hull_before(world, pair->a, place_a, spatial_linear(place_a));
    const Hull b = hull_before(world, pair->b, place_b, pair_image(world, pair, place_b));
    manifold_of_pair(&moment->manifold, world, pair, pair->kind, &a, &b);
    moment->vel_a = velocity_before(world->scratch, pair->a, time, inv_step);
    moment->vel_b = velocity_before(world->scratch, pair->b, time, inv_step);
}

double moment_approach(const Moment *moment, double touch) {
    double fastest = 0;
    for (int i = 0; i < moment->manifold.count; i++) {
        if (moment->manifold.points[i].gap <= touch) {
            fastest =
                max_of(-parting_speed(&moment->manifold, i, moment->vel_a, moment->vel_b), fastest);
        }
    }
    return fastest;
}

/* How long ago the approaching points touched, at their present speed. */
static double time_since_touch(const Moment *moment, double size) {
    double longest = -HUGE_VAL;
    for (int i = 0; i < moment->manifold.count; i++) {
        const double speed = parting_speed(&moment->manifold, i, moment->vel_a, moment->vel_b);
        if (speed < -REST_SPEED * size) {
            longest = max_of(moment->manifold.points[i].gap / speed, longest);
        }
    }
    return longest;
}

/* Newton's method on the true paths, from a time at which the pair has met. */
static double polish(const World *world, const Pair *pair, Moment *moment, double time,
                     double earliest, double inv_step) {
    const double size = pair_size(world, pair);
    for (int step = 0; step < POLISH_STEPS && fabs(moment->manifold.distance) > EXACT_GAP * size;
         step++) {
        const double better = clamp(time + time_since_touch(moment, size), 0, earliest);
        if (better == time) {
            break;
        }
        sweep_moment(moment, world, pair, better, inv_step);
        if (moment_approach(moment, SLOP * size) <= REST_SPEED * size) {
            break;
        }
        time = better;
    }
    return time;
}

/* When the circles around the two bodies first touch, each going straight to where it ends. */
static double first_in_reach(const World *world, const Pair *pair, double start, double inv_step) {
    const Scratch *const scratch = world->scratch;
    const Collider *const a = &world->colliders.items[pair->a];
    const Collider *const b = &world->colliders.items[pair->b];
    const Vec2 end = vec_sub(pair_image(world, pair, scratch->place[pair->b]),
                             spatial_linear(scratch->place[pair->a]));
    const Vec2 lag = vec_sub(spatial_linear(scratch->body_steps[pair->b].lag),
                             spatial_linear(scratch->body_steps[pair->a].lag));
    const Vec2 vel = vec_add_scaled(
        vec_sub(spatial_linear(scratch->vel[pair->b]), spatial_linear(scratch->vel[pair->a])), lag,
        -start * inv_step);
    const Vec2 span = vec_add_scaled(end, vel, -start);
    const double reach = collider_reach(a) + collider_reach(b);
    const double outside = vec_dot(span, span) - reach * reach;
    const double closing = -vec_dot(span, vel);
    if (outside > 2 * closing * start && outside > 0) {
        return NEVER;
    }
    if (outside <= 0) {
        return closing > 0 || a->arm + b->arm > 0 ? start : NEVER;
    }
    /* Written with the cross product, the discriminant keeps its digits on a long path. */
    const double miss = vec_cross(span, vel);
    const double discriminant = vec_dot(vel, vel) * reach * reach - miss * miss;
    return discriminant >= 0 ? start - outside / (closing + sqrt(discriminant)) : NEVER;
}

typedef struct {
    double linear, turning;
} Closing;

/* The fastest that the distance along the normal can shrink from this moment on. */
static Closing closing_bound(const World *world, const Pair *pair, const Moment *moment) {
    const Spatial end_a = world->scratch->vel[pair->a];
    const Spatial end_b = world->scratch->vel[pair->b];
    const double now =
        vec_dot(spatial_linear(spatial_sub(moment->vel_a, moment->vel_b)), moment->manifold.normal);
    const double later =
        vec_dot(spatial_linear(spatial_sub(end_a, end_b)), moment->manifold.normal);
    return (Closing){max_of(now, later), max_of(fabs(moment->vel_a.angle), fabs(end_a.angle)) *
                                                 world->colliders.items[pair->a].arm +
                                             max_of(fabs(moment->vel_b.angle), fabs(end_b.angle)) *
                                                 world->colliders.items[pair->b].arm};
}

/* How far the search may advance. A fast spin makes the safe stride tiny, so after many of those it
 * allows only for the motion of the centres, and may miss a corner. */
static double stride_of(Closing closing, double distance, double size, int step, double start) {
    const bool aims_to_touch = step == 0 && distance > EXACT_GAP * size;
    const double safe = (aims_to_touch ? distance : max_of(distance, LEAST_STRIDE * size)) /
                        (closing.linear + closing.turning);
    if (step < CAREFUL_STEPS) {
        return safe;
    }
    const double hasty = start / HASTY_STEPS;
    const double room = max_of(distance, 0) + size * HASTY_DEPTH;
    return max_of(
        closing.linear * hasty > room && step < MOST_STEPS ? room / closing.linear : hasty, safe);
}

/* Whether the axis that parted the shapes as the slice started still does at this time. */
HOT bool stays_parted(const World *world, const Pair *pair, double time, double inv_step,
                      double margin) {
    const BodyStep *const body_steps = world->scratch->body_steps;
    const Spatial a = spatial_sub(place_before(world->scratch, pair->a, time, inv_step),
                                  body_steps[pair->a].origin);
    const Spatial b = spatial_sub(place_before(world->scratch, pair->b, time, inv_step),
                                  body_steps[pair->b].origin);
    const double swing = fabs(a.angle) * world->colliders.items[pair->a].arm +
                         fabs(b.angle) * world->colliders.items[pair->b].arm;
    return (double)pair->clearance + (b.x - a.x) * (double)pair->axis_x +
               (b.y - a.y) * (double)pair->axis_y >
           swing + margin;
}

bool sweep_rules_out(const World *world, const Pair *pair, double time, double inv_step) {
    const BodyStep *const body_steps = world->scratch->body_steps;
    return (pair->role == PAIR_IDLE && !body_steps[pair->a].off_course &&
            !body_steps[pair->b].off_course) ||
           (pair->has_axis &&
            stays_parted(world, pair, time, inv_step, SLOP * pair_size(world, pair)));
}

/* Conservative advancement: each step is as long as the shapes are sure to stay apart. */
double sweep_pair(World *world, const Pair *pair, double start, double inv_step) {
    if (pair->has_axis && stays_parted(world, pair, 0, inv_step, 0) &&
        stays_parted(world, pair, start, inv_step, 0)) {
        return NEVER;
    }
    const double size = pair_size(world, pair);
    double time = pair->a == GROUND ? start : first_in_reach(world, pair, start, inv_step);
    const Slot slot = dynamic_end(world, pair->a, pair->b);
    const double least_approach =
        size * (pair_bounce(world, pair) > 0 ? REST_SPEED
                : pair->role == PAIR_CONTACT && !is_pinched(world->scratch, pair)
                    ? DEEP / LONGEST_SUBSTEP
                    : HARMLESS_SPEED);
    double earliest = start;
    for (int step = 0; time >= 0 && (step < LEAST_STEPS || *island_effort(world, slot) > 0);
         step++) {
        *island_effort(world, slot) -= EFFORT_OF_A_STRIDE;
        Moment moment;
        sweep_moment(&moment, world, pair, time, inv_step);
        if (moment_approach(&moment, EXACT_GAP * size) > least_approach) {
            return polish(world, pair, &moment, time, earliest, inv_step);
        }
        const Closing closing = closing_bound(world, pair, &moment);
        const double distance = moment.manifold.distance;
        const double fastest = closing.linear + closing.turning;
        if (time == 0 || !(fastest * time > max_of(distance, 0)) ||
            (fastest < least_approach && fastest * time < SLOW_PASSING * size)) {
            break;
        }
        earliest = time;
        time = max_of(time - stride_of(closing, distance, size, step, start), 0);
    }
    return NEVER;
}
