/* The recent past of a lane, kept for the instruments. */
#ifndef TICKLAB_VIEW_TELEMETRY_H
#define TICKLAB_VIEW_TELEMETRY_H

#include "ticklab/lane/lane.h"

typedef struct Telemetry Telemetry;

typedef struct {
    RealTime active_time; /* real time since the start, without pauses */
    RealTime length;
    int64_t steps;
    double ticks_fed, game_fed; /* what the frame achieved, with the change in the accumulator */
    double alpha;
    double plotted; /* the plot's quantity, or NaN */
    bool dropped, hitch;
} FrameSample;

/* Where a frame drew a body. */
typedef struct {
    BodyRef body;
    float x, y;
    double game_time;
} TrailPoint;

/* Over about the last second. */
typedef struct {
    double frames, ticks; /* a second */
    double speed;         /* game time over real time */
} Rates;

/* Release it with free(). */
Telemetry *telemetry_create(void);
/* At tick 0. */
void telemetry_start(Telemetry *telemetry, const Lane *lane);
void telemetry_after_rewind(Telemetry *telemetry, const Lane *lane);
void telemetry_after_frame(Telemetry *telemetry, const Lane *lane, bool all_trails, bool plotting);
/* The plot has a new quantity. */
void telemetry_replot(Telemetry *telemetry, Probe probe);

/* Frames in which a paused lane did not move are left out, so that a pause holds the instruments.
 * Age 0 is the newest. These return NULL past the oldest that is kept. */
const FrameSample *telemetry_frame(const Telemetry *telemetry, size_t age);
const TrailPoint *telemetry_trail_point(const Telemetry *telemetry, size_t age);
/* In seconds, among the bodies that ask for one. */
double telemetry_longest_trail(const Telemetry *telemetry);
Rates telemetry_rates(const Telemetry *telemetry, const Lane *lane);

#endif
