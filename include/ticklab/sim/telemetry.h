/* What a lane's display shows, and its recent frames and rollbacks. They are kept once, for all
 * viewers. */
#ifndef TICKLAB_SIM_TELEMETRY_H
#define TICKLAB_SIM_TELEMETRY_H

#include "ticklab/sim/scanout.h"

enum { FRAMES_KEPT = 2048 };

typedef struct {
    size_t number;          /* from 0, since the last restart */
    RealTime active_time;   /* real time since the start, without pauses */
    RealTime length, delta; /* its true length, and the length that the loop measured */
    RealTime cost;          /* the real time that its ticks take */
    RealTime since_done;    /* from the end of the last frame's ticks to the end of its own */
    Timing timing;          /* of the time that led up to it */
    RealTime end;
    int64_t steps;
    double ticks_fed, game_fed; /* its ticks and game time, plus the accumulator's change */
    double alpha;
    int64_t tick, repeated_steps; /* the tick at its end, and how far it rolled back */
    bool dropped, hitch, is_stalled;
    bool races; /* it ran more ticks than the default cap allows, or still owes some */
} FrameSample;

/* Where a body had been drawn before a rollback moved it. */
typedef struct {
    BodyRef body;
    Pose drawn;
    Vec2 place;      /* its simulated position then */
    double distance; /* by which the rollback moved it */
    RealTime time;
} Ghost;

enum { GHOSTS_KEPT = 256 };

/* Averages over about the last second. A frame counts at the time when its ticks end. */
typedef struct {
    double frames, ticks; /* a second */
    double speed;         /* game time over real time */
} Rates;

/* All zeros is empty. `frames` is a ring. Frames in which a paused lane did not move are left
 * out, so that a pause holds the instruments. */
typedef struct {
    size_t frame_count; /* ever added */
    Scanout scanout;
    double game_before, alpha_before; /* after the frame before */
    ARRAY_OF(Ghost) before_rollback;  /* one for each body that can move */
    size_t ghost_count;               /* ever added to the ring */
    Ghost ghosts[GHOSTS_KEPT];
    FrameSample frames[FRAMES_KEPT];
} Telemetry;

/* NULL is allowed. */
void telemetry_destroy(Telemetry *telemetry);
/* At tick 0. */
void telemetry_start(Telemetry *telemetry, const Lane *lane);
void telemetry_after_rewind(Telemetry *telemetry, const Lane *lane);
void telemetry_before_rollback(Telemetry *telemetry, const Lane *lane);
void telemetry_after_rollback(Telemetry *telemetry, const Lane *lane);
void telemetry_after_frame(Telemetry *telemetry, const Lane *lane);

Rates telemetry_rates(const Telemetry *telemetry, const Lane *lane);
bool telemetry_shows_spiral(const Telemetry *telemetry, const Lane *lane);

static inline const FrameSample *telemetry_frame(const Telemetry *telemetry, size_t age) {
    return RING_ITEM(telemetry->frames, telemetry->frame_count, age);
}

/* Clamps from 0 to just below 1. A guest's alpha needs this, since it may be anything. */
static inline double clamp_below_one(double share) {
    return clamp(share, 0, 1 - DBL_EPSILON);
}

#endif
