/* A world of rigid bodies and its step. The same calls give the same bits on every machine. */
#ifndef TICKLAB_PHYSICS_WORLD_H
#define TICKLAB_PHYSICS_WORLD_H

#include <stddef.h>

#include "ticklab/physics/def.h"

typedef struct World World;

/* Bodies are indexed in the order of their creation. Removing one moves the later ones down. */
typedef int32_t BodyIndex;
enum { NO_BODY = -1 };

typedef struct {
    Pose pose;
    Vec2 vel;
    double spin; /* degrees a second */
    Pose prev;   /* to interpolate from: a teleport, a spawn or a wrap snaps it to the new place */
    Vec2 unsnapped; /* prev.pos without that snap; the origin for a body that is new */
    double mass;    /* kg, as used */
    double reach;   /* from the centre of mass to the farthest point of the shape */
    BodyName name;
    BodyType type;
    bool asleep;
    bool pinned; /* static, but not from the start */
    Shape shape;
    Look look;
} Body;

/* A link as it stands: `length` is known and a hinge's pivot has become its ends' points. */
typedef struct {
    LinkKind kind;
    BodyIndex a, b;        /* NO_BODY for an end that is fixed in the world */
    Vec2 point_a, point_b; /* in the body's own frame, or else in the world */
    double length;
    bool has_motor, has_range;
    Vec2 axis; /* of a slider, in the frame of b */
    Range range;
} Link;

/* What a link has borne; see world_gauge_links. A load here is the greatest in any substep, which
 * is what breaks a link. */
typedef struct {
    int32_t serial;        /* how many links were added before it */
    LinkLoad latest, peak; /* in the last step in which it was awake, and in any step */
    LinkLoad strength;
} LinkGauge;

/* A link that has broken, or been removed. */
typedef struct {
    LinkGauge gauge;
    LinkKind kind;
    BodyName a, b; /* valid only if it has broken */
    bool has_broken;
} FormerLink;

typedef enum {
    WORLD_SOUND,
    WORLD_BLOWN_UP,
    WORLD_TOO_MANY_BODIES,   /* a spawn or an emitter would pass MAX_BODIES */
    WORLD_TOO_MANY_LINKS,    /* MAX_LINKS */
    WORLD_TOO_MANY_CONTACTS, /* MAX_CONTACTS, or a lower limit */
    WORLD_ENTANGLED,         /* many bodies have lain in one another for too long */
} WorldCondition;

enum { MAX_CONTACTS = 2000000 };

/* Why a rule stopped its world. */
typedef enum {
    RULE_NOT_FINITE, /* or too large for a body */
    RULE_DIVIDES_BY_ZERO,
    RULE_TOO_MANY_READS,
    RULE_BAD_TIMESCALE,
    RULE_ENDLESS_LOOP,
    RULE_TOO_DEEP,
    RULE_TOO_MUCH_WORK,
} RuleFailure;

/* A world that is not sound takes no more steps. Its state stays finite: a body that blew up keeps
 * the values that it had before that step. */
typedef struct {
    WorldCondition condition;
    BodyName culprit;   /* the first body that blew up */
    uint32_t rule_line; /* or else the line of the rule that did */
    RuleFailure rule_failure;
} WorldStatus;

/* Joules. Gravity's zero is at 0,0 and attraction's is at infinite distance. */
typedef struct {
    double kinetic, rotational, gravity, springs, attraction, total;
} Energy;

typedef struct {
    Vec2 linear;
    double angular; /* about 0,0 */
} Momentum;

/* A set of bodies that a rule names with one word. A body is in it if `by_stem` holds `number` at
 * the stem of its name. */
typedef struct {
    const uint32_t *by_stem;
    size_t stem_count;
    uint32_t number;
} Crowd;

/* The soft link by which a user holds a body. */
typedef struct {
    BodyIndex body; /* NO_BODY when nothing is held */
    Vec2 point;     /* in the body's own frame */
    Vec2 target;
} Grab;

/* The items of a state are its bodies, then its variables, and then its random numbers. This adds
 * up a hash of each item, once plainly and once times the item's number from 1. If only one item
 * differs between two states, the ratio of the two differences is its number. */
typedef struct {
    uint64_t sum, weighted_sum;
} Checksum;

World *world_create(const WorldDef *def);
/* The copy takes the solver's caches along and steps in lockstep with the original. It holds no
 * scratch memory until it is stepped, so it is fit for a snapshot. */
World *world_copy(const World *world);
/* Makes `world` a copy of `from`, in the memory that it has. It allocates only to grow. */
void world_assign(World *world, const World *from);
/* The bytes that a fresh copy takes. */
size_t world_copy_size(const World *world);
void world_destroy(World *world);

/* A tick is world_begin_tick, then any changes, then world_step. This sets each body's `prev`. */
void world_begin_tick(World *world);
/* Runs the emitters, moves everything by `dt` seconds (any length above 0, in bounded time) and
 * removes the bodies whose life is over, and the links that have broken. */
void world_step(World *world, double dt);

/* Changes. Each wakes what it affects. Passing a limit sets the status. */

void world_configure(World *world, const WorldDef *def);
void world_limit_contacts(World *world, size_t most);
/* Returns NO_BODY past the limit. */
BodyIndex world_add_body(World *world, const BodyDef *def);
/* The body can no longer be found, but all indices stay as they are until world_sweep. That call
 * closes the gaps of all removed bodies at once, and removes their links. Each step begins with
 * it. */
void world_remove_body(World *world, BodyIndex body);
void world_sweep(World *world);
/* Returns false if an end names a body that is not there, or past the limit. */
bool world_add_link(World *world, const LinkDef *def);
void world_add_emitter(World *world, const EmitterDef *def);
void world_teleport(World *world, BodyIndex body, Vec2 to);
/* The picture interpolates the move, unless `at_once` is set: then each coordinate that changes is
 * also set in `prev`. */
void world_set_pose(World *world, BodyIndex body, Pose pose, bool at_once);
/* These two do nothing to a static body. */
void world_set_velocity(World *world, BodyIndex body, Vec2 vel);
void world_set_spin(World *world, BodyIndex body, double spin);
/* The force acts on a dynamic body's centre in every step, until world_clear_forces. */
void world_set_force(World *world, BodyIndex body, Vec2 force);
void world_clear_forces(World *world);
/* A pinned body is static and at rest; one that is not is dynamic. */
void world_set_pinned(World *world, BodyIndex body, bool pinned);
/* Adds velocity away from `centre`: `speed` there, falling evenly to 0 at `radius`. */
void world_blast(World *world, Vec2 centre, double radius, double speed);
/* Takes hold of a dynamic body at a point in its own frame, and lets go of any other. */
void world_grab(World *world, BodyIndex body, Vec2 point);
void world_drag(World *world, Vec2 target);
void world_release(World *world);
/* Makes the emitter's next body now, if it has one left. The times of its regular bodies stay as
 * they are. */
void world_emit(World *world, int32_t emitter);
/* Sets where the emitter's bodies start, and how they move. */
void world_aim(World *world, int32_t emitter, Pose pose, Vec2 vel, double spin);
/* Sets the speed of all motors of that name, and returns how many links have the name. */
int32_t world_drive(World *world, uint32_t name, double speed);
/* Removes all links of that name. Like a removed body, they keep their indices until
 * world_sweep. */
void world_remove_links(World *world, uint32_t name);

/* A game's own state. Its variables are only copied and hashed. */

void world_add_variable(World *world, double value);
double *world_variables(const World *world);
/* The next of the numbers in [0, 1) that follow from the world's seed. */
double world_random(World *world);
/* How many of them have been drawn. */
int64_t world_random_draws(const World *world);
/* From now on, the hash includes the state of those numbers. */
void world_hash_random(World *world);
void world_blame_rule(World *world, uint32_t line, RuleFailure failure);
/* From now on, world_touching also knows of the hits within the last step. */
void world_keep_hit_events(World *world);
/* Makes the world measure the loads on its links. Call this before adding any. */
void world_gauge_links(World *world);

/* Reading. Pointers last until the next change or step. */

const WorldDef *world_def(const World *world);
WorldStatus world_status(const World *world);
int32_t world_body_count(const World *world);
/* About how many bodies the last step moved. Use it only to estimate the cost of a step. */
int32_t world_awake_count(const World *world);
const Body *world_bodies(const World *world);
int32_t world_link_count(const World *world);
Link world_link(const World *world, int32_t index);
LinkGauge world_link_gauge(const World *world, int32_t index);
/* The gauged links that are gone, in the order in which they went. */
const FormerLink *world_former_links(const World *world, size_t *count);
/* Where an end of a Link is in the world. */
Vec2 world_place_of_end(const World *world, BodyIndex body, Vec2 point);
/* The emitter as it now stands, including where its next body will start. */
EmitterDef world_describe_emitter(const World *world, int32_t index);
Grab world_grabbed(const World *world);
/* Returns NO_BODY if it is not there. */
BodyIndex world_find(const World *world, BodyRef body);
/* The same as a pointer, which is NULL if the body is not there or `body` has no name. */
const Body *world_find_body(const World *world, BodyRef body);
Vec2 world_force(const World *world, BodyIndex body);
bool world_has_link(const World *world, uint32_t name);
/* The motor speed of the newest link of that name that has a motor; NaN if there is none. */
double world_motor_speed(const World *world, uint32_t name);
/* The most that any link of that name bore, as a mean over the last step. For a spring, it is the
 * force at the end of that step. */
LinkLoad world_link_load(const World *world, uint32_t name);
/* Whether they touch or overlap. NO_BODY for `b` stands for the walls. */
bool world_touching(const World *world, BodyIndex a, BodyIndex b);
/* Whether it touches any of the crowd or, with NULL, anything that it can collide with. */
bool world_touching_any(const World *world, BodyIndex body, const Crowd *crowd);
/* The distance to the first body or wall in that direction, or infinity. A ray passes through
 * particles, and through the bodies that it starts inside. */
double world_ray(const World *world, Vec2 origin, Vec2 direction);
Energy world_energy(const World *world);
/* The energy of moving and of turning together. */
double world_kinetic_energy(const World *world);
Momentum world_momentum(const World *world);
/* hash_double over x, y, angle, vx, vy and spin of each body in turn, and then over the
 * variables, from HASH_START. See also world_hash_random. */
uint64_t world_hash(const World *world);
/* A check of the same values that is fast enough for every tick. */
Checksum world_checksum(const World *world);

/* The distance from a point, in the shape's own frame, to the outline. It is negative inside. */
double shape_distance(const Shape *shape, Vec2 point);

#endif
