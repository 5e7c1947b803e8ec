/* The memory that a step works in. Nothing here outlasts a tick unless it could be worked out again
 * from the world, so a copy, which starts without it, steps in lockstep. */
#ifndef PHYSICS_SCRATCH_H
#define PHYSICS_SCRATCH_H

#include "state.h"

/* A body's motion within the tick, beside its place and velocity. */
typedef struct {
    _Alignas(sizeof(Spatial)) Spatial accel; /* at the start of the tick */
    /* The velocity at the end of the substep minus the mean velocity over it. For a free body that
     * is half of what it gained, and it makes the path a parabola. */
    Spatial lag;
    /* The velocity as it would be without this substep's contact impulses. */
    Spatial unpressed;
    /* The straight path that was predicted as the slice started: its first place and its velocity.
     * The motion margin is how far the body may stray from that path. While both bodies of an idle
     * pair keep within their margins, they cannot touch, and so the pair is not looked at. */
    Spatial origin, course;
    Rotation rotation; /* at the start of the slice; only if needs_rotation */
    uint16_t impacts;  /* counts its impacts. A prediction from before the latest one is outdated */
    bool touched;      /* it has had an impulse in this tick */
    bool pressed;      /* a contact or a joint has acted on it in this tick */
    bool off_course;   /* it has left its motion margin in this slice */
    bool pinched;      /* a much heavier body has struck it in this slice */
    bool lands;        /* it meets two others at one moment in this slice */
    bool direct : 1;   /* the direct solver moves it in this slice */
    bool stopped : 1;  /* it stays where it is for the rest of the substep */
} BodyStep;

/* The timing of one slice of a tick. */
typedef struct {
    double duration; /* seconds */
    double substep;
    double leak; /* see tuning.h */
    /* Forces are remembered from slice to slice, to warm-start the solver. A force that was found
     * in a far shorter or longer substep is trusted less, because an impact would pass for a huge
     * lasting force. */
    double carried_step; /* a remembered force times this is the impulse to start from */
    double old_share;    /* the weight of the old force in the new one; see slice_force */
    double new_share;    /* the weight of the impulse that was found, per second */
    bool opens_tick;
} Slice;

/* Into how many equal pieces a length of time must be cut. */
static inline int pieces_of(double length, double longest) {
    return 1 + (int)(length / (longest * (1 + LEEWAY)));
}

static inline double slice_force(const Slice *slice, double old_force, double impulse) {
    return old_force * slice->old_share + impulse * slice->new_share;
}

/* The earliest meeting that has been predicted for a body; see collision/ties.h. */
typedef struct {
    double time;
    int32_t pair; /* plus 1; 0 if there is none */
    bool tied;    /* another of its pairs meets at the same time */
} FirstMeeting;

/* How much a region or an island needs shorter substeps, and what they would cost. See refine.c. */
typedef struct {
    double strain; /* its worst sag or tension at the longest substep, over what is allowed */
    size_t work;   /* moving bodies, contacts and joint rows */
    bool urgent;   /* a stack may buckle, or a net tear. Otherwise bodies only sink in a little */
} Demand;

static inline void demand_add(Demand *demand, Demand more) {
    *demand = (Demand){max_of(demand->strain, more.strain), demand->work + more.work,
                       demand->urgent || more.urgent};
}

/* A region's lists and its progress within a tick. */
typedef struct {
    IndexList movers;       /* slots that are awake and may get an impulse, ascending */
    IndexList live;         /* pairs with a body that is awake, ascending */
    IndexList slots, pairs; /* all of its bodies and pairs, awake or not */
    Slot first_awake;       /* the ground if there is none */
    double duration;        /* of its slice in this round; 0 if it has none */
    double time_left;       /* of the tick, after that slice */
    bool opens_tick;
    bool due; /* a mark for the task in hand: its turn has come for pruning, or for sleep */
} RegionStep;

typedef struct Scratch {
    /* By slot. A place's angle is the turn since the start of the tick. */
    Spatial *place, *vel;
    Spatial *traits; /* what the kernels need of a Collider; see traits_of */
    BodyStep *body_steps;
    void *block;
    size_t capacity;

    ARRAY_OF(RegionStep) region_steps;
    int32_t region;                     /* the one that is being stepped */
    bool needs_regrouping;              /* an island may lie in more than one region */
    ARRAY_OF(Demand) demands;           /* by island */
    IndexList changed;                  /* the slots whose Collider has any `needs` */
    int32_t listed_slots, listed_pairs; /* the regions' lists are wrong from these on */
    ARRAY_OF(struct Seam) seams;
    size_t seam_limit;             /* outdated seams are left in that list, until it is this long */
    ARRAY_OF(Box) changed_scenery; /* where static bodies have come or gone */
    ARRAY_OF(FirstMeeting) first_meetings; /* by slot: all zeros between uses */
    IndexList node_of;                     /* by slot; see assembly_add_body */
    IndexList landings; /* pairs with a fixed body that will meet in this slice */

    IndexList awake;            /* slots, ascending */
    IndexList movers;           /* a view of the list of the region that is being stepped */
    IndexList near[KIND_COUNT]; /* the region's pairs that may touch in this slice */
    IndexList watched;          /* pairs */
    IndexList off_course;       /* slots */
    IndexList strays;           /* slots whose centres have ended the tick outside the walls */
    double rest_time;           /* of this slice; see LEAST_REST_TIME */
    bool sorts_contacts;        /* this slice's contacts are sorted between the two solvers */
    bool cut_short;             /* the slice is to end with this substep */
    bool woke;                  /* an island has woken since these lists were made */
    bool woke_elsewhere;        /* some of that island lies in another region */
    bool awake_incomplete;      /* `awake` lacks some that have woken in this tick */

    struct Forces *forces;
    struct Islands *islands;
    struct Broad *broad;
    struct Filter *filter;
    struct Packing *packing;
    struct Contacts *contacts;
    struct Impacts *impacts;
    struct Linkages *linkages;
    struct Solvers *solvers;
    struct Colouring *joint_colouring;
} Scratch;

enum { TRAIT_INV_MASS, TRAIT_INV_INERTIA, TRAIT_SQRT_FRICTION, TRAIT_SIZE };

/* In the shape of a Spatial, so that it can be gathered like one. */
static inline Spatial traits_of(const Collider *collider) {
    return (Spatial){
        collider->inv_mass, collider->inv_inertia, collider->sqrt_friction, {collider->size}};
}

/* From now on in this slice, all of the body's pairs are watched. */
static inline void set_off_course(Scratch *scratch, Slot slot) {
    if (!scratch->body_steps[slot].off_course) {
        scratch->body_steps[slot].off_course = true;
        ARRAY_PUSH(scratch->off_course, slot);
    }
}

/* `stray` holds the absolute differences between its place and its predicted place. */
static inline bool exceeds_margin(const BodyStep *body_step, Spatial stray) {
    return stray.x + stray.y + stray.angle * body_step->course.arm > body_step->origin.margin;
}

HOT void prefetch_body(const World *world, Slot slot) {
    const Scratch *const scratch = world->scratch;
    __builtin_prefetch(&scratch->place[slot]);
    __builtin_prefetch(&scratch->vel[slot]);
    __builtin_prefetch(&scratch->body_steps[slot].lag);
    __builtin_prefetch(&scratch->body_steps[slot].origin);
    __builtin_prefetch(&world->colliders.items[slot].inv_mass);
    __builtin_prefetch(&world->colliders.items[slot].cooldown);
}

/* In a large world, a loop over some of the pairs would spend its time waiting for memory. This
 * prefetches a pair some way ahead, and the bodies of a pair that was prefetched earlier. */
HOT void prefetch_pairs(const World *world, const IndexList *pairs, size_t now) {
    enum { AHEAD = 6 };
    if (world->bodies.count < LARGE_WORLD || now + 2 * AHEAD >= pairs->count) {
        return;
    }
    __builtin_prefetch(&world->pairs.items[pairs->items[now + 2 * AHEAD]]);
    const Pair *const pair = &world->pairs.items[pairs->items[now + AHEAD]];
    prefetch_body(world, pair->a);
    prefetch_body(world, pair->b);
}

/* The same for a loop over the pairs of each of some bodies. A linked list cannot be prefetched at
 * once, so each call goes one pair further in each of the next lists. */
static inline void prefetch_pair_lists(const World *world, const IndexList *slots, size_t now) {
    enum { DEPTH = 4 };
    if (world->bodies.count < LARGE_WORLD || now + DEPTH + 2 >= slots->count) {
        return;
    }
    __builtin_prefetch(&world->proxies.items[slots->items[now + DEPTH + 2]].first_pair);
    __builtin_prefetch(&world->colliders.items[slots->items[now + DEPTH + 2]]);
    for (size_t depth = 0; depth < DEPTH; depth++) {
        const Slot slot = slots->items[now + DEPTH - depth];
        int32_t pair = world->proxies.items[slot].first_pair;
        for (size_t passed = 0; passed < depth && pair != END_OF_LIST; passed++) {
            pair = pair_next(&world->pairs.items[pair], slot);
        }
        if (pair != END_OF_LIST) {
            __builtin_prefetch(&world->pairs.items[pair]);
        }
    }
}

/* The change in velocity from an impulse at `offset` from the centre. */
static inline Spatial response_to(const Collider *collider, Vec2 offset, Vec2 impulse) {
    return spatial_of(vec_scale(impulse, collider->inv_mass),
                      vec_cross(offset, impulse) * collider->inv_inertia);
}

static inline Rotation rotation_after(const World *world, Slot slot, double turn) {
    return rotation_from_degrees(world->bodies.items[slot].pose.angle + turn * DEGREES_PER_RADIAN);
}

static inline bool needs_rotation(const World *world, Slot slot) {
    return world->colliders.items[slot].corner_count > 0 ||
           world->colliders.items[slot].linked_off_centre;
}

/* The rotation of a body that needs_rotation, when its place has this angle. */
HOT Rotation rotation_at(const Scratch *scratch, Slot slot, double angle) {
    const BodyStep *const body_step = &scratch->body_steps[slot];
    return rotation_turned(body_step->rotation, angle - body_step->origin.angle);
}

/* The offset from the body's centre to a point of its own frame, after it has turned by `turn`
 * radians in this tick. Most links hold a body by its centre. */
static inline Vec2 offset_after(const World *world, Slot slot, Vec2 point, double turn) {
    if (slot == GROUND || vec_is_zero(point)) {
        return point;
    }
    return vec_rotate(point, rotation_after(world, slot, turn));
}

/* A point of a body's own frame, in the world, between ticks. */
static inline Vec2 to_world(const World *world, Slot slot, Vec2 point) {
    return vec_add(world->bodies.items[slot].pose.pos, offset_after(world, slot, point, 0));
}

#endif
