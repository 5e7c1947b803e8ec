/* Definitions: plain values that say what a world, a body, a link or an emitter is.
 *
 * Metres, kilograms and seconds, y up. Angles are degrees here and in a world's state, so that what
 * a file says, what a trace prints and what the hash reads are the same bits. */
#ifndef TICKLAB_PHYSICS_DEF_H
#define TICKLAB_PHYSICS_DEF_H

#include <stdbool.h>
#include <stdint.h>

#include "ticklab/base/time.h"
#include "ticklab/base/vec.h"

/* Raise this whenever a release changes any result. A file that holds hashes also states the
 * revision, so that a message can explain why they differ. */
enum { PHYSICS_REVISION = 5 };

enum { MAX_BODIES = 200000, MAX_LINKS = 400000, MAX_POLYGON_POINTS = 16 };

/* A position or velocity beyond this size is a blow-up. */
#define BLOW_UP_SIZE 1e12

typedef enum { WALLS_BOX, WALLS_FLOOR, WALLS_WRAP, WALLS_NONE } Walls;

static inline bool walls_have_floor(Walls walls) {
    return walls == WALLS_BOX || walls == WALLS_FLOOR;
}

typedef enum {
    INTEGRATOR_EULER,
    INTEGRATOR_SEMI_IMPLICIT,
    INTEGRATOR_VERLET,
    INTEGRATOR_RK4
} Integrator;

/* When a game's rules run, around the step. */
typedef enum {
    RULES_USUAL,       /* a tick's rules before its step, and a frame's after its ticks */
    RULES_STEP_FIRST,  /* a tick's rules after its step */
    RULES_FRAME_FIRST, /* a frame's rules before its ticks */
} RuleOrder;

typedef struct {
    Vec2 origin, size;
    Walls walls;
    double friction; /* of the walls */
    Vec2 gravity;
    double attraction; /* Newton's G */
    double softening;  /* metres: attraction uses r^2 + softening^2 */
    double drag;       /* per second */
    Integrator integrator;
    bool ccd, sleep;
    /* Links that can break are solved in short steps, which show each jolt in full. This solves all
     * links in that way, so giving one a strength above its peak load changes nothing. */
    bool measures_links;
    uint64_t seed;
    /* The step ignores these two. They are here because they change results, and so must be copied
     * and rewound with the world. */
    RuleOrder rule_order;
    Lasting force_lasts;
} WorldDef;

/* A body's identity. `stem` indexes the scene's names, from 1; 0 is no body. An emitter's bodies
 * share its stem and are told apart by `number`, which is 0 for all others. */
typedef struct {
    uint32_t stem, number;
} BodyName;

/* A name, and the index where it was last seen, which makes finding it quick. */
typedef struct {
    BodyName name;
    int32_t hint;
} BodyRef;

static inline bool body_name_equal(BodyName a, BodyName b) {
    return a.stem == b.stem && a.number == b.number;
}

typedef enum { SHAPE_CIRCLE, SHAPE_BOX, SHAPE_POLYGON, SHAPE_SEGMENT, SHAPE_PARTICLE } ShapeKind;
enum { SHAPE_KINDS = SHAPE_PARTICLE + 1 };

/* In the body's own frame, about its centre of mass. */
typedef struct {
    ShapeKind kind;
    int32_t point_count; /* polygon */
    double radius;       /* circle, segment */
    Vec2 half;           /* box: half its size; segment: from its centre to its `to` end */
    const Vec2 *points;  /* polygon: convex, counter-clockwise. Must outlive every world */
} Shape;

typedef enum { BODY_DYNAMIC, BODY_STATIC, BODY_KINEMATIC } BodyType;

enum { LOOK_COLOR_AUTO = 0xff };

/* How the view draws a body. The physics stores it and never reads it. */
typedef struct {
    uint32_t glyph; /* 0: drawn by its shape */
    float trail;    /* seconds of trail; 0: none */
    uint8_t color;  /* a Color, or LOOK_COLOR_AUTO */
} Look;

typedef struct {
    BodyName name;
    BodyType type;
    Shape shape;
    Pose pose; /* of the centre of mass */
    Vec2 vel;
    double spin;    /* degrees a second */
    Vec2 force;     /* newtons, through its first step only */
    double mass;    /* 0: from `density`. A static body attracts only if this is given */
    double density; /* kg/m^2; for a segment without radius, kg/m */
    double bounce, friction;
    double life; /* seconds until it is removed; 0: for ever */
    /* Bodies with the same pointer pass through each other. It must outlive every world. */
    const char *group;
    Look look;
    uint32_t line; /* the scene line that defines it, or 0. The physics ignores it */
} BodyDef;

typedef enum { LINK_SPRING, LINK_ROD, LINK_ROPE, LINK_HINGE, LINK_WELD, LINK_SLIDER } LinkKind;

typedef struct {
    BodyRef body; /* with no name, the end is fixed in the world */
    Vec2 point;   /* in the body's own frame, or else in the world */
} LinkEnd;

static inline bool end_is_fixed(LinkEnd end) {
    return end.body.name.stem == 0;
}

#define LENGTH_AS_PLACED (-1.0)

/* Several links may have the same name. */
typedef struct {
    uint32_t number;  /* from 1 to the number of names; 0: none */
    const char *text; /* the physics ignores it. It must outlive every world */
} LinkName;

/* Magnitudes, in newtons and newton metres. */
typedef struct {
    double force, torque;
} LinkLoad;

static inline LinkLoad load_greater(LinkLoad a, LinkLoad b) {
    return (LinkLoad){max_of(a.force, b.force), max_of(a.torque, b.torque)};
}

static inline bool strength_has_limit(LinkLoad strength) {
    return strength.force > 0 || strength.torque > 0;
}

/* The load as a share of a strength: of its force or its torque, whichever is more. A part of the
 * strength that is 0 sets no limit. */
static inline double load_share(LinkLoad load, LinkLoad strength) {
    return max_of(strength.force > 0 ? load.force / strength.force : 0,
                  strength.torque > 0 ? load.torque / strength.torque : 0);
}

/* What a link bore in a run. */
typedef struct {
    bool is_known;
    int32_t break_order; /* 1 for the first link that broke, and so on; 0 if it held */
    LinkLoad peak;
    bool is_smoothed; /* see load_is_smoothed */
} LinkRecord;

typedef struct {
    double low, high;
} Range;

/* Holds no number, until it is widened. */
#define EMPTY_RANGE ((Range){HUGE_VAL, -HUGE_VAL})

/* The smallest range that also holds `number`. A NaN changes nothing. */
static inline Range range_widened(Range range, double number) {
    return (Range){fmin(range.low, number), fmax(range.high, number)};
}

/* A link's travel is what its range limits and its motor drives. For a hinge it is the degrees that
 * b has turned against a, and for a slider the metres that a has moved along b. Both count from
 * where the bodies were when the link was added. A weld or a slider ignores its ends' points, and
 * holds the bodies as they lie at that time. */
typedef struct {
    LinkKind kind;
    bool has_pivot;            /* hinge: `pivot` then takes the place of both ends' points */
    bool has_motor, has_range; /* hinge, slider */
    LinkEnd a, b;
    double length;             /* or LENGTH_AS_PLACED */
    double stiffness, damping; /* spring */
    Vec2 pivot, axis;          /* in the world, at the time when the link is added */
    Range range;               /* of its travel */
    double motor_speed;        /* travel a second */
    double motor_effort;       /* the most that the motor gives, in N m or N; 0: no limit */
    LinkName name;
    LinkLoad strength;   /* it breaks if its force or its torque is above this; 0: no limit */
    uint32_t line;       /* as in a BodyDef */
    LinkRecord last_run; /* for the sandbox; the physics ignores it */
} LinkDef;

/* A fitting is a hinge, a weld or a slider. It holds its bodies at a point or on a line, where they
 * usually overlap. */
static inline bool link_is_fitting(LinkKind kind) {
    return kind >= LINK_HINGE;
}

/* Its first body appears as the first tick at or after `delay` starts, then one each 1 / rate
 * seconds. Each body's random numbers come from the world's seed, the order of the emitters and the
 * body's number, so an emitter saved in mid-run goes on as it would have. */
typedef struct {
    BodyDef body;    /* name.number is that of the next body, from 1 */
    double rate;     /* bodies a second; with 0, only world_emit makes any */
    double delay;    /* seconds until the next body */
    int64_t count;   /* bodies still to come, or EMITTER_ENDLESS */
    Vec2 pos_spread; /* each part is varied by up to this much, either way */
    Vec2 vel_spread;
} EmitterDef;

enum { EMITTER_ENDLESS = -1 };

WorldDef world_def_default(void);
/* The defaults of that shape's statement: a segment is static, a particle has 1 kg. */
BodyDef body_def_default(ShapeKind kind);
/* Writes the corners of a box or polygon, the ends of a segment, or else the centre, in the body's
 * own frame, and returns how many. */
int32_t shape_corners(const Shape *shape, Vec2 corners[MAX_POLYGON_POINTS]);

#endif
