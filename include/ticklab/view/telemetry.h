/* The recent past of a lane, kept for the instruments. */
#ifndef TICKLAB_VIEW_TELEMETRY_H
#define TICKLAB_VIEW_TELEMETRY_H

#include "ticklab/measure/gauge.h"
#include "ticklab/view/scanout.h"

enum { FRAMES_KEPT = 2048, TRAIL_POINTS_KEPT = 16384 };

typedef struct {
    RealTime active_time;      /* real time since the start, without pauses */
    RealTime length, delta;    /* as it was, and as the loop read it */
    RealTime cost, since_done; /* of its ticks; and from when the last frame's were paid for */
    Timing timing;             /* of the time that led up to it */
    RealTime end;
    int64_t steps;
    double ticks_fed, game_fed; /* what the frame achieved, with the change in the accumulator */
    double alpha;
    double plotted; /* the plot's quantity, or NaN */
    bool dropped, races, hitch;
} FrameSample;

/* Where a frame drew a body. */
typedef struct {
    BodyRef body;
    float x, y;
    float longest_step; /* from the frame before, that its speed accounts for */
    double game_time;
} TrailPoint;

/* Over about the last second, with each frame at the time when its ticks are paid for. */
typedef struct {
    double frames, ticks; /* a second */
    double speed;         /* game time over real time */
} Rates;

/* All zeros is empty. The arrays are rings. Frames in which a paused lane did not move are left
 * out, so that a pause holds the instruments. */
typedef struct {
    size_t frame_count, point_count; /* ever added */
    double longest_trail;            /* in seconds, among the bodies that ask for one */
    Gauge plot;
    Scanout scanout;
    double game_before, alpha_before; /* after the frame before */
    FrameSample frames[FRAMES_KEPT];
    TrailPoint points[TRAIL_POINTS_KEPT];
} Telemetry;

/* NULL is allowed. */
void telemetry_destroy(Telemetry *telemetry);
/* At tick 0. */
void telemetry_start(Telemetry *telemetry, const Lane *lane);
void telemetry_after_rewind(Telemetry *telemetry, const Lane *lane);
void telemetry_after_frame(Telemetry *telemetry, const Lane *lane, bool all_trails, bool plotting);
/* The plot has a new quantity. Only the frames' own, delta and steps, are known for the past. */
void telemetry_replot(Telemetry *telemetry, Probe probe);
Rates telemetry_rates(const Telemetry *telemetry, const Lane *lane);
bool telemetry_shows_spiral(const Telemetry *telemetry, const Lane *lane);

static inline const FrameSample *telemetry_frame(const Telemetry *telemetry, size_t age) {
    return RING_ITEM(telemetry->frames, telemetry->frame_count, age);
}

static inline const TrailPoint *telemetry_trail_point(const Telemetry *telemetry, size_t age) {
    return RING_ITEM(telemetry->points, telemetry->point_count, age);
}

#endif
