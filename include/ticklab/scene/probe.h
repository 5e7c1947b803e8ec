/* The quantities that `expect`, `readout`, plots and rules can name. */
#ifndef TICKLAB_SCENE_PROBE_H
#define TICKLAB_SCENE_PROBE_H

#include "ticklab/physics/def.h"

typedef enum {
    /* Of a body, after a tick: NAME.x and so on. */
    QUANTITY_X,
    QUANTITY_Y,
    QUANTITY_VX,
    QUANTITY_VY,
    QUANTITY_ANGLE,
    QUANTITY_SPIN,
    QUANTITY_FX, /* the force for the next tick */
    QUANTITY_FY,
    QUANTITY_SPEED,
    QUANTITY_ASLEEP,
    /* Of a body, as a frame draws it. */
    QUANTITY_DRAWN_X,
    QUANTITY_DRAWN_Y,
    QUANTITY_DRAWN_ANGLE,
    QUANTITY_DRAWN_SPEED, /* drawn distance from the frame before, over the frame's real length */
    QUANTITY_DRAWN_SPIN,  /* likewise for the drawn angle, the shorter way round */
    QUANTITY_SCREEN_X,    /* the drawn position minus the camera's */
    QUANTITY_SCREEN_Y,
    /* Of the lane, after a tick. */
    QUANTITY_ENERGY,
    QUANTITY_ENERGY_RATIO, /* divided by the energy at the start */
    QUANTITY_KINETIC,
    QUANTITY_MOMENTUM_X,
    QUANTITY_MOMENTUM_Y,
    QUANTITY_ANGULAR_MOMENTUM,
    QUANTITY_BODIES,
    QUANTITY_LINKS,
    QUANTITY_HASH,
    QUANTITY_BLOWN_UP,
    QUANTITY_TICKS,
    QUANTITY_GAME_TIME,
    QUANTITY_PUSHES, /* push commands that have acted */
    QUANTITY_DESYNCED,
    QUANTITY_DESYNC_TICK,
    /* Of the lane, after a frame. */
    QUANTITY_FRAMES,
    QUANTITY_REAL_TIME,
    QUANTITY_DELTA,
    QUANTITY_STEPS,
    QUANTITY_ALPHA,
    QUANTITY_CAP_HITS,
    QUANTITY_DROPPED,
    QUANTITY_TIMESCALE,
    QUANTITY_PACE, /* game time divided by real time, since the start */
    QUANTITY_STALLS,
    QUANTITY_ROLLBACKS,
    QUANTITY_ROLLBACK_DEPTH,
    QUANTITY_LAG, /* of the last press that was shown; the next four are its parts, in order */
    QUANTITY_LAG_FRAME,
    QUANTITY_LAG_TICK,
    QUANTITY_LAG_INTERP,
    QUANTITY_LAG_DISPLAY,
    QUANTITY_COUNT,
    QUANTITY_FORMULA = QUANTITY_COUNT, /* a variable or an expression; it has no name */
    QUANTITY_REPORTED,                 /* a value that only a guest can give */
} Quantity;

/* The first quantities are the state of a body: x, y, vx, vy, angle and spin. */
enum { BODY_VALUES = QUANTITY_SPIN + 1 };

typedef struct {
    const char *name;
    const char *unit; /* "" for a pure number */
    bool of_body;
    bool per_frame;
} QuantityInfo;

const QuantityInfo *quantity_info(Quantity quantity);
/* QUANTITY_COUNT if there is none. */
Quantity quantity_named(const char *typed);

static inline bool quantity_is_of_desync(Quantity quantity) {
    return quantity == QUANTITY_DESYNCED || quantity == QUANTITY_DESYNC_TICK;
}

/* A summary reduces all values of a quantity so far to one, as in max(ball.y). */
typedef enum { SUMMARY_NONE, SUMMARY_MIN, SUMMARY_MAX, SUMMARY_RANGE } ProbeSummary;

typedef struct Code Code;

/* A probe says what to measure: a quantity, its body if it has one, and an optional summary. */
typedef struct {
    Quantity quantity;
    ProbeSummary summary;
    BodyRef body;
    const Code *formula;
    /* Under --loop, the name as it was typed; else NULL. In the guest's lane, a reported value of
     * that name takes the place of the quantity. */
    const char *name;
} Probe;

bool probe_is_per_frame(Probe probe);
/* Whether it has a value only in a guest's lane. */
bool probe_needs_guest(Probe probe);

#endif
