/* Reads a probe from a lane, and remembers what its summary needs. */
#ifndef TICKLAB_MEASURE_GAUGE_H
#define TICKLAB_MEASURE_GAUGE_H

#include "ticklab/lane/lane.h"

typedef struct {
    Probe probe;
    bool has_value;
    double value, lowest, highest;
    bool has_pose;
    Pose pose; /* as the frame before drew it */
} Gauge;

static inline Gauge gauge_for(Probe probe) {
    return (Gauge){.probe = probe};
}

/* Whether it must be sampled after every tick or frame, and not only when it is read. */
bool gauge_needs_history(Probe probe);
/* Returns false if there is nothing to measure, such as a body that is not there. With `counts`
 * false, the sample is left out of the summary. */
bool gauge_sample(Gauge *gauge, const Lane *lane, bool counts);
/* The last sample, or the summary of all. */
bool gauge_read(const Gauge *gauge, double *value);

#endif
