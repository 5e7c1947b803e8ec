#include "collide.h"

#include "bounce.h"
#include "broad.h"
#include "contacts.h"
#include "manifold.h"
#include "sleep.h"

/* An overlap that the bodies' own speed does not clear in this time is pushed apart. */
#define CLEARING_TIME 0.25
/* Of size. Impacts have let a pair sink this far only if a load keeps pressing it. */
#define SUNK 0.03

/* What is known of a pair whose shapes are near. */
typedef struct {
    Manifold manifold;
    const Solid *a, *b;
    Spatial vel_a, vel_b;
    double size;
    double closing; /* the most that the distance shrinks on the foreseen paths */
    double passing; /* the most that they move sideways */
} Encounter;

/* Whether the circles around the two bodies and their leashes stay apart. */
static bool out_of_range(const World *world, const Pair *pair, double duration) {
    const Scratch *const scratch = world->scratch;
    const Spatial *const b = &scratch->place[pair->b];
    const Vec2 travel = vec_scale(
        vec_sub(spatial_linear(scratch->vel[pair->b]), spatial_linear(scratch->vel[pair->a])),
        duration);
    if (pair->a == GROUND) {
        const Wall wall = wall_at(&world->def, pair->side);
        return vec_dot(spatial_linear(*b), wall.normal) + min_of(vec_dot(travel, wall.normal), 0) -
                   wall.level >
               b->range;
    }
    const Spatial *const a = &scratch->place[pair->a];
    const Vec2 span = vec_sub(pair_image(world, pair, *b), spatial_linear(*a));
    const double range = a->range + b->range;
    /* The square of the distance lies above its tangent at the start. */
    return vec_dot(span, span) + 2 * min_of(vec_dot(span, travel), 0) > range * range;
}

static void survey(Encounter *meeting, const World *world, const Pair *pair, double duration) {
    const Scratch *const scratch = world->scratch;
    const Hull a = hull_of(world, pair->a, spatial_linear(scratch->place[pair->a]),
                           scratch->flights[pair->a].rotation);
    const Hull b = hull_of(world, pair->b, pair_image(world, pair, scratch->place[pair->b]),
                           scratch->flights[pair->b].rotation);
    manifold_of_pair(&meeting->manifold, world, pair, &a, &b);
    meeting->a = &world->solids.items[pair->a];
    meeting->b = &world->solids.items[pair->b];
    meeting->vel_a = scratch->vel[pair->a];
    meeting->vel_b = scratch->vel[pair->b];
    meeting->size = pair_size(world, pair);
    const Vec2 relative = vec_sub(spatial_linear(meeting->vel_b), spatial_linear(meeting->vel_a));
    const double swing =
        fabs(meeting->vel_a.angle) * meeting->a->arm + fabs(meeting->vel_b.angle) * meeting->b->arm;
    meeting->closing = (max_of(-vec_dot(relative, meeting->manifold.normal), 0) + swing) * duration;
    meeting->passing = (fabs(vec_cross(relative, meeting->manifold.normal)) + swing) * duration;
}

static bool spins_too_fast(const Encounter *meeting, double duration) {
    const double spin_a = meeting->a->corner_count > 0 ? fabs(meeting->vel_a.angle) : 0;
    const double spin_b = meeting->b->corner_count > 0 ? fabs(meeting->vel_b.angle) : 0;
    return max_of(spin_a, spin_b) * duration > MOST_CONTACT_TURN;
}

/* A fixed normal puts a plane where the surface curves away or ends. That is harmless while the
 * bodies touch already, or pass each other slowly. */
static bool normal_holds(const Pair *pair, const Encounter *meeting) {
    const double slop = SLOP * meeting->size;
    if (meeting->manifold.distance < slop || pair->a == GROUND) {
        return true;
    }
    if (meeting->a->corner_count == 0 && meeting->b->corner_count == 0) {
        return meeting->passing * meeting->passing <
               2 * slop * (meeting->a->radius + meeting->b->radius);
    }
    return meeting->passing < 0.1 * meeting->size;
}

/* Of a pair with bounce: whether it touches, and too gently to bounce. */
static bool comes_to_rest(const World *world, const Pair *pair, const Encounter *meeting,
                          const Slice *slice) {
    const Manifold *const manifold = &meeting->manifold;
    const double gentle = bounce_threshold(world, pair, manifold->normal);
    const double near = SLOP * meeting->size + gentle * slice->duration / 2;
    bool rests = false;
    for (int i = 0; i < manifold->count; i++) {
        const double gap = manifold->points[i].gap;
        const double speed = parting_speed(manifold, i, meeting->vel_a, meeting->vel_b);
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

static PairRole role_of(const World *world, const Pair *pair, const Encounter *meeting,
                        const Slice *slice) {
    const Manifold *const manifold = &meeting->manifold;
    const double leashes =
        world->scratch->flights[pair->a].leash + world->scratch->flights[pair->b].leash;
    if (!(manifold->distance - meeting->closing <= leashes)) {
        return PAIR_IDLE;
    }
    if (manifold->count == 0) {
        const bool stirring = meeting->closing + meeting->passing > LEASH * meeting->size / 4;
        return stirring && world->def.ccd ? PAIR_WATCHED : PAIR_IDLE;
    }
    if (!world->def.ccd && pair->force == 0 &&
        (manifold->distance > SLOP * meeting->size ||
         (!slice->opens_tick && pair->role == PAIR_IDLE))) {
        return PAIR_IDLE;
    }
    if (meeting->a->spent > 0 || meeting->b->spent > 0) {
        return PAIR_CONTACT;
    }
    if (world->def.ccd && manifold->distance > -DEEPEST_SINK * meeting->size &&
        spins_too_fast(meeting, slice->duration)) {
        return PAIR_WATCHED;
    }
    const bool bounces = meeting->a->bounce > 0 || meeting->b->bounce > 0;
    if (pair->force == 0 && meeting->closing > GENTLE_PUSH * meeting->size * slice->duration &&
        pair_is_lopsided(world, pair) && manifold->distance > 0) {
        return PAIR_WATCHED;
    }
    const bool lasts =
        bounces ? comes_to_rest(world, pair, meeting, slice) : normal_holds(pair, meeting);
    return lasts ? PAIR_CONTACT : PAIR_WATCHED;
}

static void wake_if_asleep(World *world, Slot slot) {
    const Solid *const solid = &world->solids.items[slot];
    if (!solid->awake && solid_is_dynamic(solid)) {
        sleep_interrupt(world, slot);
    }
}

static void assign(World *world, int32_t index, const Slice *slice) {
    Pair *const pair = &world->pairs.items[index];
    Encounter meeting;
    PairRole role = PAIR_IDLE;
    if (!out_of_range(world, pair, slice->duration)) {
        survey(&meeting, world, pair, slice->duration);
        role = role_of(world, pair, &meeting, slice);
    }
    if (role == PAIR_CONTACT) {
        wake_if_asleep(world, pair->a);
        wake_if_asleep(world, pair->b);
        contacts_add(world, index, &meeting.manifold, slice);
    } else if (pair->role == PAIR_CONTACT) {
        pair->force = pair->torque = pair->friction = 0;
    }
    if (role == PAIR_WATCHED) {
        ARRAY_PUSH(world->scratch->watched, index);
    }
    pair->role = (uint8_t)role;
}

void collide(World *world, const Slice *slice) {
    Scratch *const scratch = world->scratch;
    do {
        if (scratch->woke) {
            scratch_call_roll(world);
        }
        broad_foresee(world, slice->duration);
        contacts_clear(world);
        scratch->watched.count = 0;
        for (size_t i = 0; i < scratch->live.count && world->status.condition == WORLD_SOUND; i++) {
            assign(world, scratch->live.items[i], slice);
        }
    } while (scratch->woke);
}
