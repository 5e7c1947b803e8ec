/* What one viewer has collected from a lane's frames: the points of trails, and the plot's values.
 * These depend on which instruments the viewer shows, so the sim does not keep them. */
#ifndef TICKLAB_VIEW_TRACKS_H
#define TICKLAB_VIEW_TRACKS_H

#include "ticklab/sim/sim.h"

enum { TRAIL_POINTS_KEPT = 16384 };

/* Where a frame drew a body. */
typedef struct {
    BodyRef body;
    float x, y;
    double game_time;
    int64_t frame; /* its number; a simulated display may not show it yet */
} TrailPoint;

/* All zeros is empty. The arrays are ring buffers. */
typedef struct {
    int64_t restarts, jumps;     /* the sim's and the lane's counts at the last tracks_follow */
    size_t plot_start, plot_end; /* the numbers of the frames that `plotted` has values for */
    Gauge plot;
    size_t point_count;   /* how many were ever added */
    double longest_trail; /* in seconds, among the bodies that ask for one */
    double plotted[FRAMES_KEPT];
    TrailPoint points[TRAIL_POINTS_KEPT];
} Tracks;

/* Drops the points and values that a restart or a rewind has undone since the last call. */
void tracks_follow(Tracks *tracks, const Sim *sim, const Lane *lane);
/* Call this after each frame. Bit n of `shown` stands for Instrument n. */
void tracks_add_frame(Tracks *tracks, const Sim *sim, const Lane *lane, uint32_t shown);
/* Switches the plot to another quantity. Its past values are unknown, except for delta and steps,
 * which the sim keeps for each frame. */
void tracks_replot(Tracks *tracks, Probe probe);
/* NaN if that frame has no value. */
double tracks_plotted(const Tracks *tracks, const FrameSample *frame);

static inline const TrailPoint *tracks_trail_point(const Tracks *tracks, size_t age) {
    return RING_ITEM(tracks->points, tracks->point_count, age);
}

#endif
