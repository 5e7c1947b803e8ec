/* A probe names a quantity of a lane, and perhaps a summary of it such as its maximum. A gauge
 * samples one probe, and keeps what the summary needs. */
#ifndef TICKLAB_MEASURE_GAUGE_H
#define TICKLAB_MEASURE_GAUGE_H

#include "ticklab/lane/lane.h"

/* The lowest and highest of all samples so far. They hold from `tick` until the next record. */
typedef struct {
    int64_t tick;
    double lowest, highest;
} Extremes;

/* Set `probe` and zero the rest. */
typedef struct {
    Probe probe;
    bool has_value;
    double value;
    uint64_t hash; /* used in place of `value` for QUANTITY_HASH */
    Extremes latest;
    ARRAY_OF(Extremes) earlier; /* as far back as the lane can be rewound */
    /* The probe's expression was not finite in the last sample, or for a summary, in any sample of
     * it. */
    bool is_undefined;
    int64_t undefined_at; /* the tick of that sample, or of the first such */

    /* For a drawn speed or spin, which compares two frames. */
    bool has_pose;
    Pose pose;     /* where the previous frame drew the body */
    int64_t jumps; /* that frame's Picture.jumps, so that a rewind does not count as motion */
} Gauge;

/* Forgets every sample, and releases what it holds. */
void gauge_clear(Gauge *gauge);
/* Whether it must be sampled after every tick or frame, and not only when it is read. */
bool gauge_needs_history(Probe probe);
/* Whether the probe should be sampled now: after a frame, or otherwise after a tick. */
bool gauge_is_due(Probe probe, const Lane *lane, bool after_frame);
/* Returns false if there is nothing to measure, such as a body that is not there. With `counts`
 * false, the sample is left out of the summary. */
bool gauge_sample(Gauge *gauge, const Lane *lane, bool counts);
/* Whether its expression had been found not finite by that tick. */
bool gauge_is_undefined(const Gauge *gauge, int64_t tick);
/* Gives the last sample, or the summary of the samples up to a tick. Returns false if there is no
 * value or it is undefined. */
bool gauge_read(const Gauge *gauge, int64_t tick, double *value);
/* Forgets the later samples, when a rewound run takes a new course from this tick. */
void gauge_forget_after(Gauge *gauge, int64_t tick);

#endif
