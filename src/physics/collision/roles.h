/* The choice between contact and impact. All of it is in this file.
 *
 * The contact solver makes stacks stand, but it works from one fixed normal and never bounces.
 * Impacts are exact, but a pile would need endlessly many. So a pair that may touch is a contact
 * if it rests, slides, or closes slowly without bounce. It is watched for impacts if it
 *  - bounces;
 *  - passes or spins so fast that a fixed normal would be wrong;
 *  - is a heavy body closing on a much lighter one (a pinch), unless the direct solver takes it; or
 *  - has a body that lands on two fixed ones at one moment, which the solver would take in turn.
 *
 * A contact still gets an impact when a bounce or such a pinch reaches it through a neighbour, or
 * when it would sink deep within one substep. And a body that has used up its allowance of impacts
 * cools down: for a few slices all its pairs are contacts. */
#ifndef PHYSICS_COLLISION_ROLES_H
#define PHYSICS_COLLISION_ROLES_H

#include "narrow.h"
#include "physics/joint/linkages.h"

/* What is known of a pair whose shapes are near. */
typedef struct {
    const Manifold *manifold;
    const Collider *a, *b;
    const Spatial *vel_a, *vel_b;
    bool round; /* both are circles */
    double size;
    double closing; /* the most that the distance shrinks on the predicted paths */
    double passing; /* the most that they move sideways */
} Encounter;

static inline double pair_bounce(const World *world, const Pair *pair) {
    return max_of(world->colliders.items[pair->a].bounce, world->colliders.items[pair->b].bounce);
}

/* Whether both can move, and both rest on or are jointed to something. */
static inline bool in_a_pile(const Collider *a, const Collider *b) {
    return a->was_pressed && b->was_pressed && collider_is_dynamic(a) && collider_is_dynamic(b);
}

/* Whether one body is far heavier than the other. The limit is higher in a crowd, where a light
 * body seldom bears a heavy one alone. */
static inline bool pair_is_lopsided(const World *world, const Pair *pair) {
    const Collider *const a = &world->colliders.items[pair->a];
    const Collider *const b = &world->colliders.items[pair->b];
    const double least = min_of(a->inv_mass, b->inv_mass);
    return max_of(a->inv_mass, b->inv_mass) >
               (a->may_be_direct || b->may_be_direct ? LOPSIDED : LOPSIDED_IN_CROWD) * least &&
           least > 0;
}

/* Whether a heavier body strikes a member of a long linkage. An impact would move that member
 * without the rest, and so let the heavier body carry it off. A contact in the direct solver stops
 * any mass, so such an impact ends the slice, and the next slice makes it a contact. */
static inline bool drags_a_link(const World *world, const Pair *pair) {
    if (!world->scratch->sorts_contacts) {
        return false;
    }
    const Slot light = pair_lighter(world, pair);
    const Linkage *const linkage = linkage_of(world, light);
    const double heavy = world->colliders.items[pair_other(pair, light)].inv_mass;
    if (!linkage || linkage->is_net || linkage->member_count < SLACK_LINKAGE || heavy == 0) {
        return false;
    }
    const Collider *const link = &world->colliders.items[light];
    const double speed = vec_distance(spatial_linear(world->scratch->vel[pair->a]),
                                      spatial_linear(world->scratch->vel[pair->b]));
    const double ratio = speed * LONGEST_SUBSTEP > link->size    ? 1
                         : linkage->member_count >= LONG_LINKAGE ? HEAVIER
                                                                 : UNEVEN_LINKAGE;
    return link->inv_mass > ratio * heavy && linkage != linkage_of(world, pair_other(pair, light));
}

/* The speed of approach along `normal` at or below which the pair does not bounce. */
HOT double bounce_threshold(const World *world, const Pair *pair, Vec2 normal) {
    const Vec2 accel_a = spatial_linear(world->scratch->body_steps[pair->a].accel);
    const Vec2 accel_b = spatial_linear(world->scratch->body_steps[pair->b].accel);
    const double falling = max_of(fabs(vec_dot(accel_a, normal)), fabs(vec_dot(accel_b, normal)));
    /* In a lossy pile, the sideways contacts would chatter for ever. */
    const double weight = fabs(accel_a.x) + fabs(accel_a.y) + fabs(accel_b.x) + fabs(accel_b.y);
    const double chatter = (1 - pair_bounce(world, pair)) * weight / 2;
    const double rest_time = world->scratch->rest_time;
    const double threshold =
        max_of(max_of(falling, chatter), pair_load(world, pair) / 2) * rest_time +
        REST_SPEED * pair_size(world, pair);
    /* In a crowd, a rebound that is over within a slice would only set off others. */
    const bool in_crowd = !(world->colliders.items[pair->a].may_be_direct |
                            world->colliders.items[pair->b].may_be_direct);
    return in_crowd ? threshold / clamp(pair_bounce(world, pair), LEAST_CROWD_BOUNCE, 1)
                    : threshold;
}

static inline bool in_cooldown(const World *world, const Pair *pair) {
    return world->colliders.items[pair->a].cooldown > 0 ||
           world->colliders.items[pair->b].cooldown > 0;
}

static inline bool is_pinched(const Scratch *scratch, const Pair *pair) {
    return scratch->body_steps[pair->a].pinched || scratch->body_steps[pair->b].pinched;
}

HOT bool spins_too_fast(const Encounter *meeting, double duration) {
    if (meeting->round) {
        return false;
    }
    const double spin_a = fabs(meeting->vel_a->angle) * (meeting->a->corner_count > 0);
    const double spin_b = fabs(meeting->vel_b->angle) * (meeting->b->corner_count > 0);
    return max_of(spin_a, spin_b) * duration > MOST_CONTACT_TURN;
}

/* Whether one fixed normal is good enough for the slice. It puts a plane where the surface curves
 * away or ends. That is harmless while the bodies touch already, or pass each other slowly. */
HOT bool normal_holds(const Pair *pair, const Encounter *meeting) {
    const double slop = SLOP * meeting->size;
    const bool slow = meeting->round ? meeting->passing * meeting->passing <
                                           2 * slop * (meeting->a->radius + meeting->b->radius)
                                     : meeting->passing < SLOW_PASSING * meeting->size;
    /* In a pile that is being shaken, nobody could tell a near miss from a hit. */
    const bool in_pile =
        meeting->a->jostled + meeting->b->jostled > 0 || in_a_pile(meeting->a, meeting->b);
    const bool crowded = in_pile && meeting->passing < meeting->size;
    return slow || crowded || meeting->manifold->distance < slop || pair->a == GROUND;
}

/* A quick test for the commonest case of comes_to_rest. */
HOT bool lies_still(const World *world, const Pair *pair, const Encounter *meeting) {
    const Manifold *const manifold = meeting->manifold;
    return manifold->count == 1 && manifold->distance < SLOP * meeting->size &&
           fabs(parting_speed(manifold, 0, *meeting->vel_a, *meeting->vel_b)) <=
               pair_load(world, pair) / 2 * world->scratch->rest_time + REST_SPEED * meeting->size;
}

/* For a pair with bounce: whether it touches, and too gently to bounce. */
HOT bool comes_to_rest(const World *world, const Pair *pair, const Encounter *meeting,
                       const Slice *slice) {
    const Manifold *const manifold = meeting->manifold;
    const double gentle = bounce_threshold(world, pair, manifold->normal);
    const double near = SLOP * meeting->size + gentle * slice->duration / 2;
    bool rests = false;
    for (int i = 0; i < manifold->count; i++) {
        const double gap = manifold->points[i].gap;
        const double speed = parting_speed(manifold, i, *meeting->vel_a, *meeting->vel_b);
        const bool sinking =
            world->def.ccd && pair->role != PAIR_IDLE && gap < -SUNK * meeting->size;
        const bool rocking = pair->force > 0 && gap > near;
        if (speed < -gentle && gap + speed * slice->duration < near && !sinking && !rocking) {
            return false;
        }
        rests = rests || (gap < near && speed <= gentle + max_of(-gap, 0) / CLEARING_TIME);
    }
    return rests;
}

/* Whether the bodies are apart, and close at more than so many sizes a second. */
HOT bool closes_at(double speed, const Pair *pair, const Encounter *meeting, const Slice *slice) {
    return pair->force == 0 && meeting->closing > speed * meeting->size * slice->duration &&
           meeting->manifold->distance > 0;
}

HOT bool is_landing(const Pair *pair, const Encounter *meeting, const Slice *slice) {
    return !(collider_is_dynamic(meeting->a) && collider_is_dynamic(meeting->b)) &&
           closes_at(LANDING_SPEED, pair, meeting, slice);
}

static inline bool lands_squarely(const Scratch *scratch, const Pair *pair) {
    return scratch->body_steps[pair->a].lands || scratch->body_steps[pair->b].lands;
}

HOT bool cannot_meet(const World *world, const Pair *pair, const Encounter *meeting) {
    const BodyStep *const body_steps = world->scratch->body_steps;
    return !(meeting->manifold->distance - meeting->closing <=
             body_steps[pair->a].origin.margin + body_steps[pair->b].origin.margin);
}

/* The first decision, as a slice starts. */
HOT PairRole role_of(const World *world, const Pair *pair, const Encounter *meeting,
                     const Slice *slice) {
    const Manifold *const manifold = meeting->manifold;
    if (cannot_meet(world, pair, meeting)) {
        return PAIR_IDLE;
    }
    if (manifold->count == 0) {
        const bool stirring =
            meeting->closing + meeting->passing > MOTION_MARGIN * meeting->size * STIRRING;
        return stirring && world->def.ccd ? PAIR_WATCHED : PAIR_IDLE;
    }
    if (!world->def.ccd && pair->force == 0 &&
        (manifold->distance > SLOP * meeting->size ||
         (!slice->opens_tick && pair->role == PAIR_IDLE))) {
        return PAIR_IDLE;
    }
    if (in_cooldown(world, pair) || drags_a_link(world, pair)) {
        return PAIR_CONTACT;
    }
    if (world->def.ccd && manifold->distance > -DEEPEST_SINK * meeting->size &&
        spins_too_fast(meeting, slice->duration)) {
        return PAIR_WATCHED;
    }
    const bool bounces = meeting->a->bounce > 0 || meeting->b->bounce > 0;
    if (is_landing(pair, meeting, slice) && lands_squarely(world->scratch, pair) &&
        !linkage_of(world, pair_lighter(world, pair))) {
        return PAIR_WATCHED;
    }
    const bool lasts =
        bounces ? lies_still(world, pair, meeting) || comes_to_rest(world, pair, meeting, slice)
                : normal_holds(pair, meeting);
    return lasts ? PAIR_CONTACT : PAIR_WATCHED;
}

/* For a contact: whether a heavy body is closing on a much lighter one. */
HOT bool starts_a_pinch(const World *world, const Pair *pair, const Encounter *meeting,
                        const Slice *slice) {
    return closes_at(GENTLE_PUSH, pair, meeting, slice) && pair_is_lopsided(world, pair) &&
           !in_cooldown(world, pair) && !drags_a_link(world, pair) &&
           !linkage_of(world, pair_lighter(world, pair));
}

HOT Encounter encounter_of(const World *world, const PairView *view, const Manifold *manifold,
                           bool round) {
    return (Encounter){.manifold = manifold,
                       .a = view->of_a,
                       .b = view->of_b,
                       .vel_a = &world->scratch->vel[view->a],
                       .vel_b = &world->scratch->vel[view->b],
                       .round = round,
                       .size = view->size};
}

/* A short cut through role_of for most of a pile: a contact of the last slice that still touches.
 * Its bodies are awake, since they sleep and wake together. */
HOT bool stays_a_contact(const World *world, const PairView *view, const Manifold *manifold,
                         const Slice *slice, bool round) {
    const Pair *const pair = view->pair;
    const Encounter meeting = encounter_of(world, view, manifold, round);
    if (pair->role != PAIR_CONTACT || pair->tangled || manifold->count == 0 ||
        spins_too_fast(&meeting, slice->duration)) {
        return false;
    }
    const bool touches =
        manifold->distance <= 0 ||
        (manifold->distance < min_of(SLOP * meeting.size, LARGEST_MOTION_MARGIN) &&
         (pair->force > 0 || (collider_is_dynamic(meeting.a) && collider_is_dynamic(meeting.b) &&
                              !pair_is_lopsided(world, pair))));
    return touches &&
           (!(meeting.a->bounce + meeting.b->bounce > 0) || in_cooldown(world, pair) ||
            lies_still(world, pair, &meeting) || comes_to_rest(world, pair, &meeting, slice));
}

typedef struct {
    bool needed;     /* otherwise the contact solver is enough */
    bool vital;      /* leaving it out would lose an elastic bounce, or let a body through */
    bool must_block; /* if it is left out, the body has to be stopped short of the other */
    bool pinches;    /* a heavy body strikes a much lighter one */
    double bounce;
} ImpactRuling;

/* The second decision, as a pair meets at the speed `approach`. */
HOT ImpactRuling rule_on_impact(const World *world, const Pair *pair, Vec2 normal,
                                double approach) {
    const bool is_contact = pair->role == PAIR_CONTACT;
    const bool brisk = approach > bounce_threshold(world, pair, normal);
    const double bounce = brisk ? pair_bounce(world, pair) : 0;
    const bool deep = approach * LONGEST_SUBSTEP > DEEP * pair_size(world, pair);
    const bool pinched = brisk && is_pinched(world->scratch, pair);
    const bool immovable = pair_has_fixed_side(world, pair);
    return (ImpactRuling){
        .needed = !is_contact || ((bounce != 0 || deep || pinched) && !drags_a_link(world, pair)),
        .vital = deep || pinched || bounce >= 1 || (immovable && !is_contact),
        .must_block = immovable && (deep || !is_contact),
        .pinches = brisk && pair_is_lopsided(world, pair),
        .bounce = bounce,
    };
}

#endif
