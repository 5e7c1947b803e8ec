/* The engine's constants. Changing any of them changes results: see PHYSICS_REVISION.
 *
 * A share "of size" is of a body's least distance from its centre to its outline, so the same
 * numbers serve billiard balls and boulders. */
#ifndef PHYSICS_TUNING_H
#define PHYSICS_TUNING_H

/* Time. A tick is cut into slices, each with one search for contacts, and those into substeps. */

#define LONGEST_SLICE (1.0 / 60)    /* s */
#define LONGEST_SUBSTEP (1.0 / 240) /* s */
/* Contacts and joints act during this much of a tick, which is all of it down to 0.1 Hz. */
#define LONGEST_SPAN 10.0 /* s */
/* Lifetimes and delays are counted down in doubles; this much rounding is forgiven. */
#define TIME_ROUNDING 1e-9 /* s */

/* Refinement: substeps are halved, and contacts thus made stiffer, while a contact is
 * squeezed by more than MOST_STRAIN of size, or a joint's tension nears what a substep can bear. */

#define MOST_STRAIN 0.004
#define MOST_FACE_SAG 0.001 /* m: where faces meet, as in towers, which buckle if too soft */
#define EASY_TENSION 0.05
enum {
    MOST_REFINEMENT = 16,
    REFINEMENT_BUDGET = 2048, /* moving bodies, contacts and joint rows, times the refinement */
    REFINEMENT_PATIENCE = 120 /* slices with load to spare before substeps lengthen again */
};

/* Shapes */

#define LEAST_SIZE 0.02 /* of reach: the size that a sliver counts as having */
#define LINE_SKIN 0.005 /* of length: a moving line's radius, without which it has no sides */
#define SLOP 0.005      /* of size: a gap below this is a touch */

/* Of slop. Where two faces serve equally, keeping to the first keeps a contact steady. */
#define FIRST_FACE_BONUS 0.0625

/* The broad phase */

#define BOUNDS_MARGIN 0.25   /* of size */
#define BOUNDS_LOOKAHEAD 6.0 /* slices of motion */
/* How far a body may stray from the path predicted at the start of a slice. */
#define MOTION_MARGIN 0.05         /* of size */
#define JOSTLED_MARGIN 2.5         /* times as long, in a pile that is in motion */
#define LARGEST_MOTION_MARGIN 0.02 /* m */

/* Lasting contacts are damped springs, with a stiffness per unit mass of PUSH_RATE / (leak x
 * substep): 49 Hz at the longest substep. Heavy loads on light bodies ring unless the share of an
 * overlap that is undone in a substep stays below twice the leak. */

#define PUSH_RATE 20.0 /* per second: how fast an overlap shrinks */
#define LEAK 0.05 /* of an impulse, let go in the longest substep; it goes with the square root */
#define GENTLE_PUSH 2.0  /* sizes a second */
#define FASTEST_PUSH 3.0 /* m/s, under load */
#define TANGLE 0.01    /* of size: a pair that is first seen this deep was placed so, not pressed */
#define UNTANGLING 4.0 /* sizes a second */
#define DEEPEST_SINK 0.5 /* of size, into a body that cannot give way */
/* A polygon that turns more in a slice outruns its contact points, and meets others by impacts. */
#define MOST_CONTACT_TURN 0.3 /* radians */

/* Impacts */

/* An approach that the forces on a body could bring about within a slice does not bounce, so
 * shorter ticks follow a dying bounce farther. */
#define LEAST_REST_TIME (1.0 / 240) /* s: for shorter slices */
#define REST_SPEED 0.002            /* sizes a second: nor does one slower than this */
/* The solver is slow to stop a body this many times as heavy as the one it pinches, and would
 * throw it back. Impacts go to and fro instead. */
#define LOPSIDED 8.0
/* Each impact tires both bodies, and each slice takes a quarter of that away. A body that is as
 * tired as its limit of impacts draws on a pool that is filled each slice; after that the contact
 * solver takes over. */
enum {
    ONE_IMPACT = 4,
    MOST_LOSSY_IMPACTS = 2,
    LOSSY_POOL = 192,
    MOST_VITAL_IMPACTS = 64, /* for impacts that are elastic, or that stop a body passing through */
    VITAL_POOL = 4096,
    COOLDOWN_SLICES = 4,
    JOSTLED_SLICES = 4
};

/* The most work on impacts in a slice, in quick tests of a pair. Only an explosion comes near it.
 */
enum { EFFORT = 2000000, EFFORT_PER_BODY = 1000, EFFORT_OF_A_STRIDE = 10 };

/* Joints */

/* Tension makes a chain vibrate sideways. A substep is stable while impulse x substep /
 * (mass x length) stays below 2. */
#define MOST_TENSION 1.5
#define MOST_CARRIED_TENSION 0.25
/* A joint gives by this share of what its force would move its bodies in half of the longest
 * substep: some nanometres. Without that, a straight chain would need endless tension. */
#define JOINT_GIVE 1e-4
#define MOST_JOINT_GIVE 0.03
#define NET_PULL_RATE 16.0 /* per second: as PUSH_RATE, for the joints of a net */

#define JOINT_MEND_RATE 10.0 /* per second: how fast a large error shrinks */
#define GRAB_RATE 25.0       /* radians a second, critically damped */
#define GRAB_STRENGTH 2000.0 /* m/s^2 */

/* Sleep: an island sleeps when none of its bodies has moved far in STILL_CHECKS checks running.
 * A pile is judged more leniently, since some body in it is always creeping. */

#define SLEEP_INTERVAL 0.25        /* s */
#define STILL_DISTANCE 0.003       /* of size, between checks */
#define MOST_STILL_DISTANCE 0.0015 /* m */
#define PILE_LENIENCY 10.0
enum { STILL_CHECKS = 2, LEAST_PILE = 10 };

/* Attraction is summed over all pairs up to this many bodies, and through a tree beyond. */
enum { MOST_EXACT_ATTRACTORS = 4096 };

#endif
