/* Whether the link is so thin that frames should be made cheaper. It is quick to say so and slow to
 * take it back, because a picture that keeps gaining and losing its colours is worse than either.
 */
#ifndef TERM_BANDWIDTH_H
#define TERM_BANDWIDTH_H

#include "ticklab/base/time.h"

typedef struct {
    RealTime took; /* the link's time for this frame */
    double rate;   /* the link's, in bytes a second */
    bool held;     /* a frame was skipped since the last one */
} FrameCost;

/* All zeros is the start. */
typedef struct {
    bool low_bandwidth;
    bool started;
    RealTime strain; /* the link's time for the latest run of slow frames */
    RealTime usual;  /* a running mean of `took` */
    double low_rate;
    RealTime calm_since, calm_needed;
} Bandwidth;

void bandwidth_observe(Bandwidth *bandwidth, FrameCost cost, RealTime now);

#endif
