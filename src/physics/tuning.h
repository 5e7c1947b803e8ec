/* The engine's constants. Changing any but the last group changes results: see PHYSICS_REVISION.
 *
 * A share "of size" is of a body's least distance from its centre to its outline, so the same
 * numbers serve billiard balls and boulders. */
#ifndef PHYSICS_TUNING_H
#define PHYSICS_TUNING_H

/* Time. A tick is cut into slices, each with one search for contacts, and those into substeps. */

#define LONGEST_SLICE (1.0 / 60)    /* s */
#define LONGEST_SUBSTEP (1.0 / 240) /* s */
/* A length may pass those by this share and not be cut in two: 59.94 Hz is as good as 60. */
#define LEEWAY 0.06
/* After a slice with shorter substeps, Region.force_step keeps this share of its length. So the
 * forces of short substeps are trusted only gradually; see Slice in scratch.h. */
#define FORCE_STEP_KEPT 0.9
/* Contacts and joints act during this much of a tick, which is all of it down to 0.1 Hz. */
#define LONGEST_SPAN 10.0 /* s */
/* Lifetimes and delays are counted down in doubles; this much rounding is forgiven. */
#define TIME_ROUNDING 1e-9 /* s */

/* Regions; see regions.h. */

#define NEIGHBOURHOOD 100.0 /* m: a body that is placed farther from all others starts a region */
enum { MOST_HOMES = 64 };   /* regions that start in that way; later bodies join the nearest */

/* Refinement: substeps are halved, and contacts thus made stiffer, while a contact is
 * squeezed by more than MOST_STRAIN of size, or a joint's tension nears what a substep can bear. */

#define MOST_STRAIN 0.004
#define MOST_FACE_SAG 0.001 /* m: where faces meet, as in towers, which buckle if too soft */
#define NET_TENSION 0.05    /* the most in a substep of a net; see EASY_TENSION */
enum {
    WORK_OF_A_ROW = 8, /* a joint's row counts so many times in the budget, except in a net */
    MOST_REFINEMENT = 16,
    REFINEMENT_BUDGET = 2048,  /* moving bodies, contacts and joint rows, times the refinement */
    REFINEMENT_PATIENCE = 120, /* slices with little strain before substeps lengthen again */
    CROWDED_PATIENCE = 60      /* slices over the budget between two attempts to split a region */
};

/* Shapes */

/* These keep a mass's inverse, and products of those, finite and above 0. */
#define LEAST_MASS 1e-100
#define MOST_MASS 1e100
#define CORE_ROUNDING 1e-9 /* of the radii: cores that overlap by less only touch */
#define LEAST_SIZE 0.02    /* of reach: the size that a sliver counts as having */
#define LINE_SKIN 0.005    /* of length: a moving line's radius, without which it has no sides */
#define SLOP 0.005         /* of size: a gap below this is a touch */
#define CORNER_BONUS 0.25  /* of slop: round corners meet only this far past a face */
#define PARALLEL_SINE 0.5  /* two capsules at a greater angle touch in one point */
/* Of slop. Where two faces are equally good, preferring the first keeps a contact steady. */
#define FIRST_FACE_BONUS 0.0625
#define SHALLOW 4.0 /* of slop: outlines that overlap by more look for the best face anew */

/* Seams; see collision/seams.h. A body takes two pieces for flush if they fit within its slop. */

#define SEAM_TOLERANCE 0.05 /* of a piece's reach: a worse fit is no seam for any body */
#define WIDEST_SEAM 0.02    /* m: nor is a wider one */
#define FLUSH_BEND 0.005    /* radians: a surface that bends away by less goes straight on */
#define STEEPEST_RAMP 0.25  /* the cosine of its slope: a steeper piece is an obstacle */
#define NORMAL_ROUNDING 1e-9

/* The broad phase */

#define BOUNDS_MARGIN 0.25     /* of size */
#define BOUNDS_LOOKAHEAD 6.0   /* slices of motion */
#define FARTHEST_LOOKAHEAD 2.5 /* reaches */
/* Bounds are shrunk when their width plus height is this many reaches more than that of new
 * ones. */
#define MOST_SLACK 1.0
/* Pairs that have separated are dropped when the list has grown by a third plus PRUNE_SLACK. Each
 * time that bounds are shrunk, that limit falls by PAIRS_LEFT_BEHIND. */
enum { PRUNE_SLACK = 8, PAIRS_LEFT_BEHIND = 8 };
/* The motion margin; see BodyStep in scratch.h. */
#define MOTION_MARGIN 0.05         /* of size */
#define JOSTLED_MARGIN 2.5         /* times as wide, in a pile that is in motion */
#define LARGEST_MOTION_MARGIN 0.02 /* m */
#define STIRRING 0.25 /* of the margin: two sharp corners that move more in a slice are watched */

/* Lasting contacts are damped springs. The leak is the share of its impulse that a contact loses in
 * a substep, which makes it soft. Its stiffness per unit mass is PUSH_RATE / (leak x substep): 49
 * Hz at the longest substep. A heavy load on a light body oscillates, unless the share of an
 * overlap that is undone in a substep stays below twice the leak. */

#define PUSH_RATE 20.0   /* per second: how fast an overlap shrinks */
#define LEAK 0.05        /* at the longest substep; it scales with the square root of the substep */
#define GENTLE_PUSH 2.0  /* sizes a second */
#define FASTEST_PUSH 3.0 /* m/s, under load */
#define TANGLE 0.01    /* a pair that is first seen this deep, as a share of size, was placed so */
#define UNTANGLING 4.0 /* sizes a second */
#define FARTHEST_UNTANGLING 0.5 /* of size: how far off its course that may take a body */
#define DEEPEST_SINK 0.5        /* of size, into a body that cannot give way */
/* The coupling between two points of a contact is scaled by this, since points that nearly coincide
 * would make their system singular. That changes only how fast the solver converges. */
#define COUPLING_KEPT 0.9999
/* A body keeps to its parabola while contacts raise the square of its lag (see BodyStep) by no more
 * than this factor plus this floor. */
#define PARABOLA_LEEWAY 1.01
#define PARABOLA_FLOOR 1e-24

/* Contact or impact; see collision/roles.h. */

/* A polygon that turns more in a slice outruns its contact points. */
#define MOST_CONTACT_TURN 0.3 /* radians */
#define SLOW_PASSING 0.1      /* of size, in a slice */
/* An overlap that the bodies' own speed does not clear in this time is pushed apart. */
#define CLEARING_TIME 0.25 /* s */
/* Sizes a second. Without bounce, a slower approach can wait for the next slice's contact. */
#define HARMLESS_SPEED 1.0
#define SUNK 0.03 /* of size: impacts let a pair sink this far only if a load keeps pressing it */
#define DEEP 0.25 /* of size, in a substep: too fast an approach for the contact solver */

/* A pair does not bounce if it approaches no faster than its forces could make it within the rest
 * time, which is the length of the slice. So shorter ticks follow a dying bounce farther. */
#define LEAST_REST_TIME (1.0 / 240) /* s: the rest time of a shorter slice */
#define REST_SPEED 0.002            /* sizes a second: a slower approach never bounces */
/* In a crowd, the least speed of a bounce is divided by the bounce, or by this if this is more. */
#define LEAST_CROWD_BOUNCE 0.2
/* The soft solver is slow to stop a body this many times as heavy as the one it pinches, and would
 * throw it back. The direct solver takes it, or impacts go to and fro. */
#define LOPSIDED 8.0
#define LOPSIDED_IN_CROWD 50.0

/* Impacts. Each body counts its recent ones, and each slice takes a quarter of that count away. A
 * body that is past its limit draws on its island's pool, which is refilled in each slice. When the
 * pool is empty, the body cools down: for some slices, all its pairs are contacts. */
enum {
    ONE_IMPACT = 4,
    MOST_LOSSY_IMPACTS = 2,
    LOSSY_POOL = 192,
    MOST_VITAL_IMPACTS = 64, /* for impacts that are elastic, or that stop a body passing through */
    VITAL_POOL = 4096,
    COOLDOWN_SLICES = 4,
    JOSTLED_SLICES = 4
};

enum {
    STICKING_ROUNDS = 6,  /* between friction and the normal impulse, in an impact without bounce */
    MOST_RESPONDING = 128 /* bodies that one impact moves through their joints */
};
/* Two points of an impact act as one if the second's mobility (its inverse effective mass) falls
 * below this share while the first is held. */
#define LEAST_BLOCK_MOBILITY 1e-9

/* Impacts on one body at one moment; see impact/cluster.c. */
#define TIE_TIME 1e-6      /* s */
#define SEAM_TIE_TIME 2e-4 /* s */
#define LANDING_SPEED 0.5  /* sizes a second: a slower landing is left to the contact solver */
#define FRESH_DEPTH 1e-6   /* of size: a pair that is deeper has not just met */
#define FAINT_IMPACT 0.1   /* of the first one's speed: a slower approach is a rest */
/* Of the cluster's mass. With more, points that nearly repeat take turns for ever. */
#define CLUSTER_STIFFNESS 4.0
#define CLUSTER_TOLERANCE 1e-9 /* of the speed of the impact */
enum { MOST_CLUSTER_ROUNDS = 40, MOST_CLUSTER_PAIRS = 256 };
enum { MOST_NEIGHBOURS = 8 }; /* bodies that may join a struck linkage */
enum { CLUSTER_COST = 2000 }; /* as DIRECT_COST */

/* Conservative advancement takes LEAST_STEPS even when the island's effort is spent. The first
 * CAREFUL_STEPS are safe. Later ones are so long that HASTY_STEPS of them would cover the substep.
 * Up to POLISH_STEPS of Newton's method then refine the time. */
enum { LEAST_STEPS = 3, CAREFUL_STEPS = 32, HASTY_STEPS = 32, MOST_STEPS = 1000, POLISH_STEPS = 3 };
#define SMALL_TURN 0.25 /* radians: a short series for the rotation is then right to 1e-12 */
#define EXACT_GAP 1e-9  /* of size */
#define LEAST_STRIDE (4 * SLOP) /* of size: how deep one step of the search may go */
#define HASTY_DEPTH 0.25        /* of size: the same for one of its hasty steps */

/* The most work on an island's impacts in a slice, in quick tests of a pair. Only an explosion
 * comes near it. */
enum { EFFORT = 2000000, EFFORT_PER_BODY = 1000, EFFORT_OF_A_STRIDE = 10 };

/* The choice of a solver; see choice.h. */

/* The most that factoring may cost, in products of blocks. A square net of 7 by 7 bodies can. */
enum { DIRECT_COST = 200, DIRECT_COST_PER_BODY = 12 };
enum {
    LEAST_CROWD = 24,         /* bodies */
    FEW_LOOPS = 4,            /* that contacts may close among joints without making a crowd */
    CROWD_REVIEW_SLICES = 16, /* slices between two looks at whether a crowd still is one */
    MOST_ROUNDS_A_STEP = 14,  /* of the direct solver, before it gives a group up as a crowd */
    MOST_SOFT_MEMBERS = 16,   /* a linkage with more bodies is firm; see choice.h */
    SLACK_LINKAGE = 5,        /* bodies: enough to fold, so that an impact can carry one off */
    LONG_LINKAGE = MOST_RESPONDING / 2 /* bodies: too many to share an impact at once */
};
#define HEAVY_LOAD 0.5 /* of MOST_STRAIN: a stack goes to the direct solver from there on */
/* A linkage's mass over its lightest member's. Soft joints are good enough up to the first of these
 * in a crowd. Elsewhere they are up to the second, while they open little and nothing strikes
 * them. */
#define UNEVEN_LINKAGE 50.0
#define EVEN_LINKAGE 16.0
#define UNSEEN_OPENING 5e-4 /* of the size of a joint's bodies */
#define GENTLE_APPROACH 0.2 /* m/s */
#define HEAVIER 2.0         /* times the mass of a linkage's member: a load on it */
#define DEEP_OVERLAP 0.5    /* of size: joints may leave it no way out */
#define HANDED_LOAD 200.0   /* m/s^2: the most force that a contact passes on to the soft solver */

/* Soft joints */

#define JOINT_PULL_RATE 16.0   /* per second: as PUSH_RATE */
#define BREAKING_RESERVE 2.0   /* of its strength: the most that a link gives before it breaks */
#define STRENGTH_ROUNDING 1e-6 /* of it: a load that is just its strength does not break it */

/* The direct solver's steps; see direct/groups.h. A step's tension is the square of its length
 * times a row's force and sway. RATTLE is stable while that stays below 2. */

/* The most that a body may turn in a step, in radians. */
#define FREE_TURN 0.02    /* in a step that spans substeps and must keep energy */
#define TAUT_TURN 0.03    /* in a step of backward Euler that spans substeps */
#define MOST_TURN 0.12    /* in any other step, if shorter ones can be afforded */
#define EASY_TENSION 0.25 /* the most in a step, if shorter ones can be afforded */
#define HARD_TENSION 0.5  /* backward Euler takes over from there on, for TAUT_SLICES */
#define MOST_TENSION 1.5  /* a step of RATTLE that ends with more has failed */
enum { DIRECT_REFINEMENT_BUDGET = 128 }; /* a group's bodies, times its steps in LONGEST_SUBSTEP */
enum { TAUT_SLICES = 30, MOST_NEWTON_ROUNDS = 6, MOST_IMPLICIT_ROUNDS = 8 };
/* How far RATTLE's velocities may be off, as a share of the greatest. */
#define PASSING_TOLERANCE 0.02 /* within a slice, where the next step corrects them */
#define PRESSED_TOLERANCE 1e-4 /* at its end, if a contact takes energy anyway */
#define FINAL_TOLERANCE 1e-9
#define FIT_TOLERANCE 2e-6 /* m or radians: how far its places may be off */
#define OPEN_JOINT 1e-5    /* likewise: impulses close a smaller error, and a shift a larger one */
#define JOINT_MEND_RATE 10.0 /* per second: how fast a large error shrinks */
#define ABRUPT_SPEED 0.01    /* m/s: stopping a slower approach leaves a step smooth */
/* How far a round of backward Euler turns a body, in radians. */
#define SETTLED_TURN 0.003 /* a round with less leaves joints right to some micrometres */
#define USABLE_TURN 0.05   /* the most in the last round, for its answer to be kept */
#define WILD_TURN 1.0      /* the method has gone astray */
#define IMPLICIT_PUSH                                                                              \
    0.5                    /* sizes a second: less than GENTLE_PUSH, as the bodies keep this speed \
                            */
#define DEEP_PUSH_RATE 4.0 /* per second: what a deep overlap adds to that */
/* A contact remembers no more force than gravity and this would put on its group. */
#define CARRIED_ACCELERATION 2.0 /* m/s^2 */

/* The direct solver's equations; see direct/system.h. Stiffnesses are of the system's mass. */

#define RIGID_JOINT 1e5
#define RIGID_CONTACT 1e3    /* less, so that where the two conflict, the joint holds */
#define YIELDING_JOINT 250.0 /* in backward Euler: the whole weight opens it by 0.02 mm */
#define YIELDING_CONTACT 25.0
/* As a multiple of an equation's own effective mass. With more, rounding would lose the bodies'
 * masses in the matrix. */
#define MOST_STIFFNESS 1e8
#define SETTLED_SPEED 1e-4 /* m/s: an equation that is wrong by less needs no more rounds */
#define LIMIT_LEEWAY 0.05  /* of a limit, likewise */
#define STICKING_SLIP 0.03 /* sizes a second: the slip at which friction is at its limit */
#define MOTOR_SLIP 0.003   /* radians a second: likewise, a motor's torque */
enum { ROUNDS_OF_A_KIND = 6 };

/* The grab */

#define GRAB_RATE 25.0        /* radians a second, critically damped */
#define GRAB_STRENGTH 2000.0  /* m/s^2 */
#define GRAB_SPIN_DAMPING 3.0 /* per second, or a body held off its centre would swing for ever */

/* Sleep: an island sleeps when none of its bodies has moved far in STILL_CHECKS checks running.
 * A pile is judged more leniently, since some body in it is always creeping. */

#define SLEEP_INTERVAL 0.25        /* s */
#define STILL_DISTANCE 0.003       /* of size, between checks */
#define MOST_STILL_DISTANCE 0.0015 /* m */
#define PILE_LENIENCY 10.0
#define WEIGHTLESS_STILL 1e-4 /* of that distance, for a body that no force acts on */
enum { STILL_CHECKS = 2, LEAST_PILE = 10 };

/* Attraction is summed over all pairs up to this many bodies, and through a tree beyond. */
enum { MOST_EXACT_ATTRACTORS = 4096, LEAF_MASSES = 8 };
#define DISTANT 3.0           /* of its radii: from there, a group acts as one mass */
enum { SPREAD_SAMPLES = 16 }; /* points that choose the axis on which a tree splits */

/* A body in a pile has a few contacts. Bodies that lie in one another have one with each of the
 * others, so a small scene could take hours. In each slice, the contacts beyond a fair number are
 * added to a debt. The world stops when that debt is worth a few seconds of work. */
enum { FAIR_CONTACTS = 20000, FAIR_CONTACTS_PER_BODY = 20, MOST_OVERLAP_DEBT = 5000000 };

/* These change only the speed. */
enum {
    SHORT_LIST = 24,      /* slots, sorted by insertion */
    VISITS_PER_LEAF = 48, /* visits to nodes of the tree that cost as much as building one leaf */
    SPARE_LEAVES = 16,
    LARGE_WORLD = 3000, /* bodies: more than a processor's own caches hold */
    NEAR_CACHE_BYTES = 512 << 10,
    BATCHES_AHEAD = 4
};

/* The boxes of query/cache.h. */
#define QUERY_MARGIN 0.5     /* of reach: the room that a moving body has in its box */
#define QUERY_ROUNDING 1e-14 /* of a coordinate: more than rounding can move a box's side */

#endif
