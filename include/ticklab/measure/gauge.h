/* Reads a probe from a lane, and remembers what its summary needs. */
#ifndef TICKLAB_MEASURE_GAUGE_H
#define TICKLAB_MEASURE_GAUGE_H

#include "ticklab/lane/lane.h"

/* Of all samples up to `tick`, and on to the next record. */
typedef struct {
    int64_t tick;
    double lowest, highest;
} Extremes;

/* Set `probe` and zero the rest. */
typedef struct {
    Probe probe;
    bool has_value;
    double value;
    uint64_t hash; /* in its place, for QUANTITY_HASH */
    Extremes latest;
    ARRAY_OF(Extremes) earlier; /* as far back as the lane can be rewound */
    /* Its expression was not finite: in the last sample, or for a summary in any that counts. */
    bool is_undefined;
    int64_t undefined_at; /* the tick of that sample, or of the first such */
    bool has_pose;
    Pose pose;     /* as the frame before drew it */
    int64_t jumps; /* of that frame's picture. A leap between the two is no motion */
} Gauge;

/* Forgets every sample, and releases what it holds. */
void gauge_clear(Gauge *gauge);
/* Whether it must be sampled after every tick or frame, and not only when it is read. */
bool gauge_needs_history(Probe probe);
/* Whether a frame, or else a tick, can have changed it. */
bool gauge_is_due(Probe probe, const Lane *lane, bool after_frame);
/* Returns false if there is nothing to measure, such as a body that is not there. With `counts`
 * false, the sample is left out of the summary. */
bool gauge_sample(Gauge *gauge, const Lane *lane, bool counts);
/* Whether its expression had been found not finite by that tick. */
bool gauge_is_undefined(const Gauge *gauge, int64_t tick);
/* The last sample, or the summary of those up to a tick. One that is undefined has no value. */
bool gauge_read(const Gauge *gauge, int64_t tick, double *value);
/* A branch has begun at this tick. */
void gauge_forget_after(Gauge *gauge, int64_t tick);

#endif
