/* What a world is made of. world_copy copies everything here; what a step can compute again is in
 * scratch.h. Objects refer to each other by index, never by address.
 *
 * These terms are used throughout the engine:
 *
 *   slot     a body's index in the arrays below
 *   place    a body's position and angle within a tick
 *   mover    an awake body that a contact, a link or the grab may act on
 *   pair     two bodies that the broad phase has found near each other, or a body and a wall
 *   contact  a pair that stays together, and that a solver holds apart in each substep
 *   impact   a collision that is resolved at its own moment (impact/impacts.h)
 *   joint    any link but a spring. Each of its equations is a row (joint/rows.h)
 *   linkage  the dynamic bodies that joints connect (joint/linkages.h)
 *   crowd    a large group of touching bodies with many loops, such as a pile (choice.h)
 *   lever    the torque about a body's centre that a unit impulse gives
 *
 * step.c explains slices and substeps. */
#ifndef PHYSICS_STATE_H
#define PHYSICS_STATE_H

#include "geometry.h"
#include "indices.h"
#include "ticklab/base/random.h"
#include "ticklab/physics/world.h"

/* A body's index plus 1. Slot 0 is the ground: the walls, and the fixed ends of links. */
typedef int32_t Slot;
enum { GROUND = 0, END_OF_LIST = -1, NO_REGION = -1 };

/* A corner of a convex outline, with the outward normal of the edge to the next corner. */
typedef struct {
    Vec2 point, normal;
} Corner;

/* What collisions need to know of a body. Its shape is every point within `radius` of its core:
 * the outline of its corners or, with no corners, its centre. */
typedef struct {
    double inv_mass, inv_inertia; /* 0 unless it is dynamic */
    double radius;
    double arm;  /* from the centre to the farthest corner */
    double size; /* the length that tolerances follow (tuning.h); infinite unless dynamic */
    double bounce;
    double sqrt_friction; /* the square root of friction */
    int32_t first_corner;
    uint16_t recent_impacts; /* a fading count, in units of 1 / ONE_IMPACT */
    uint8_t corner_count;
    uint8_t cooldown;   /* slices left in which all its pairs are contacts; see collision/roles.h */
    uint8_t jostled;    /* slices left with a wider motion margin, after it has left its margin */
    uint8_t taut;       /* DirectGroup.taut, kept between slices by a linkage's first member */
    uint8_t needs;      /* NEEDS_LOADING and NEEDS_SETTLING */
    bool may_be_direct; /* it is dynamic, and not known to be in a crowd; see choice.h */
    bool linked_off_centre; /* a link is attached away from its centre, so its rotation matters */
    bool is_box;
    bool collides;
    bool has_seams;    /* see collision/seams.h */
    bool awake;        /* a step moves it */
    bool was_pressed;  /* a contact or a joint acted on it in the last tick */
    bool needs_bounds; /* the broad phase must renew its bounds and look for new pairs */
} Collider;

/* The data of a body that a step seldom reads. */
typedef struct {
    double mass, density; /* as defined */
    double life;
    const char *group;
    Vec2 force;
    Pose rest; /* where it was at the last check for sleep */
    /* How many checks for sleep it has passed in a row: by the strict limit, and by the more
     * lenient one for piles. */
    uint8_t still_checks, quiet_checks;
    bool removed;                   /* it waits for world_sweep */
    Slot next_in_bucket;            /* in the directory of names; the ground ends the chain */
    Slot next_sleeper;              /* the bodies that fell asleep together form a ring */
    int32_t first_seam, seam_count; /* in the scratch memory */
} ColdData;

/* Searches clamp coordinates to this, so that a world in mid-explosion cannot hang them. */
#define FARTHEST (16 * BLOW_UP_SIZE)

/* A body's place in the broad phase, and the heads of its lists of pairs and links. */
typedef struct {
    Box bounds; /* holds the body with room to move */
    int32_t first_pair, first_link;
    int32_t region; /* NO_REGION for a body that has always been static */
} Proxy;

typedef enum {
    PAIR_IDLE,    /* cannot touch in this slice while both keep to their motion margins */
    PAIR_WATCHED, /* may meet in an impact */
    PAIR_CONTACT  /* in the contact solver */
} PairRole;

/* Pairs are sorted by kind before they are looked at, so that each loop has one case to handle. */
typedef enum {
    KIND_CIRCLES,
    KIND_BOX_CIRCLE,
    KIND_CIRCLE_BOX,
    KIND_BOXES,
    KIND_OTHER,
    KIND_EDGE,
    KIND_COUNT
} PairKind;

/* The face along which two outlines last met, as manifold.c numbers it. */
typedef uint8_t FaceHint;
enum { NO_HINT = 0 };

/* Two bodies whose bounds overlap, or did so lately; a < b. Normals point from a to b. */
typedef struct {
    Slot a, b;
    int32_t next[2]; /* in a's list and in b's */
    uint8_t side;    /* which wall, if a is the ground; otherwise which image of b (walls.h) */
    uint8_t role;
    uint8_t kind; /* KIND_EDGE is any pair with a wall or an image */
    bool tangled; /* it was found overlapping, and is being slid apart without any speed */
    bool direct;  /* the direct solver found its force */
    /* `clearance` is how far apart the shapes were when last seen. If `has_axis` is set, that was
     * in this slice and along `axis_x` and `axis_y`. */
    bool has_axis;
    FaceHint hint;
    float clearance, axis_x, axis_y;
    /* The contact's last forces, with which the solver is warm-started. The torque is about b's
     * centre. */
    double force, torque, friction;
} Pair;

/* A joint has at most one row of each kind; see joint/rows.h. A hinge's axis is x. */
enum { ROW_ALONG, ROW_ACROSS, ROW_TURN, ROW_MOTOR, MOST_LINK_ROWS };

/* A LinkLoad in floats, which take half the space. */
typedef struct {
    float force, torque;
} ShortLoad;

typedef struct {
    LinkKind kind;
    Slot a, b;
    int32_t next[2];
    bool has_motor, has_range;
    bool broken;      /* it acts no more, and is removed when the tick ends */
    bool was_removed; /* it is `broken`, but not by a load */
    uint32_t name;
    int32_t next_namesake;
    Vec2 point_a, point_b;
    double length, stiffness, damping;
    Vec2 axis;         /* of a slider: a unit vector in the frame of b */
    double rest_angle; /* of b against a, as it was placed */
    Range range;
    double motor_speed, motor_effort;
    LinkLoad strength;
    double force[MOST_LINK_ROWS]; /* what each of a joint's rows last bore */
    /* Only for a link with a name: each row's impulse so far in this tick, and the link's mean load
     * in the last tick. */
    double impulse[MOST_LINK_ROWS];
    LinkLoad load;
    int32_t serial; /* these three are as in a LinkGauge */
    ShortLoad latest, peak;
} LinkState;

/* The links that share a name. */
typedef struct {
    int32_t first_link;
    LinkLoad load; /* the greatest of theirs */
} Namesakes;

/* Two bodies that met in an impact. The walls have no name. */
typedef struct {
    BodyName a, b;
} HitEvent;

/* See regions.h. */
typedef struct {
    Box home;          /* the box around where its bodies were added; may be empty */
    size_t prune_at;   /* when it has this many pairs, those that have separated are dropped */
    double force_step; /* the substep that the remembered forces were found with */
    double sleep_clock;
    int64_t overlap_debt; /* see FAIR_CONTACTS */
    /* `refinement` divides its substeps. The others count the slices in which it needed less than
     * that, and those in which it could not afford what it needed. See refine.c. */
    int32_t refinement, calm_slices, crowded_slices;
    int32_t review_in; /* slices until the bodies of its crowds are looked at again */
    bool loaded;       /* it may have a stack for the direct solver */
} Region;

/* What is left to do for a body that has changed (see body_note_change): scratch_prepare must load
 * it into the scratch memory, and world_begin_tick must set its `prev`. */
enum { NEEDS_LOADING = 1, NEEDS_SETTLING = 2 };

/* The new slots after bodies have been removed. Those before `first` stay as they are. */
typedef struct {
    Slot first;
    const Slot *moved; /* from `first` on; END_OF_LIST for a body that has gone */
} Renumbering;

static inline Slot new_slot(Renumbering renumbering, Slot slot) {
    return slot < renumbering.first ? slot : renumbering.moved[slot - renumbering.first];
}

struct World {
    WorldDef def;
    WorldStatus status;
    ARRAY_OF(Body) bodies; /* these four are indexed by slot */
    ARRAY_OF(Collider) colliders;
    ARRAY_OF(ColdData) cold_data;
    ARRAY_OF(Proxy) proxies;
    ARRAY_OF(Corner) corners;
    ARRAY_OF(Pair) pairs;
    ARRAY_OF(LinkState) links;
    ARRAY_OF(EmitterDef) emitters;
    ARRAY_OF(Region) regions;
    IndexList homes; /* the regions that began as a group of placed bodies; at most MOST_HOMES */
    ARRAY_OF(Namesakes) namesakes; /* by the number of their name */
    ARRAY_OF(HitEvent) hit_events; /* of the last step, each both ways round, sorted */
    ARRAY_OF(FormerLink) former_links;
    ARRAY_OF(double) variables;
    Random random; /* for the rules */
    int64_t random_draws;
    IndexList directory; /* the buckets of the hash table of names; see bodies.c */
    Grab grab;
    size_t max_contacts;
    int32_t removed_count;
    Slot first_mortal, first_removed; /* no body before these has a life, or has been removed */
    int32_t spring_count, weld_count, breakable_count; /* of the links */
    int32_t links_added;
    bool gauges_links;
    bool has_groups;
    bool has_forces; /* some body may have a `force` */
    bool keeps_hit_events, hashes_random;
    bool has_removed_links; /* they wait for world_sweep */
    bool joints_changed;    /* since the scratch memory was prepared */
    struct QueryCache *cache;
    struct Scratch *scratch; /* NULL until the first step */
};

static inline Slot slot_count(const World *world) {
    return (Slot)world->bodies.count;
}

static inline bool collider_is_dynamic(const Collider *collider) {
    return collider->inv_mass > 0;
}

/* From the centre to the farthest point of the shape. */
static inline double collider_reach(const Collider *collider) {
    return collider->arm + collider->radius;
}

static inline bool pair_is_live(const World *world, const Pair *pair) {
    return world->colliders.items[pair->a].awake || world->colliders.items[pair->b].awake;
}

static inline Slot pair_other(const Pair *pair, Slot slot) {
    return pair->a ^ pair->b ^ slot;
}

static inline int32_t pair_next(const Pair *pair, Slot slot) {
    return pair->next[pair->b == slot];
}

/* The lowest index among a body's pairs, or the number of pairs if it has none. */
static inline int32_t pairs_first_of(const World *world, Slot slot) {
    int32_t first = (int32_t)world->pairs.count;
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        first = i;
    }
    return first;
}

static inline void pair_scale_force(Pair *pair, double factor) {
    pair->force *= factor;
    pair->torque *= factor;
    pair->friction *= factor;
}

static inline bool link_can_break(const LinkState *link) {
    return strength_has_limit(link->strength);
}

/* The load as a share of the link's strength. Above 1, it breaks the link. */
static inline double link_overload(const LinkState *link, LinkLoad load) {
    return load_share(load, (LinkLoad){link->strength.force * (1 + STRENGTH_ROUNDING),
                                       link->strength.torque * (1 + STRENGTH_ROUNDING)});
}

/* Tells a link's gauge of its load in one substep. */
static inline void link_note_load(LinkState *link, LinkLoad load) {
    const ShortLoad now = {(float)min_of(load.force, (double)FLT_MAX),
                           (float)min_of(load.torque, (double)FLT_MAX)};
    link->latest =
        (ShortLoad){fmaxf(link->latest.force, now.force), fmaxf(link->latest.torque, now.torque)};
    link->peak =
        (ShortLoad){fmaxf(link->peak.force, now.force), fmaxf(link->peak.torque, now.torque)};
}

static inline Slot link_other(const LinkState *link, Slot slot) {
    return link->a ^ link->b ^ slot;
}

static inline int32_t link_next(const LinkState *link, Slot slot) {
    return link->next[link->b == slot];
}

#endif
