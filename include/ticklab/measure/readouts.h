/* A scene's `readout` lines, as a lane measures them. */
#ifndef TICKLAB_MEASURE_READOUTS_H
#define TICKLAB_MEASURE_READOUTS_H

#include "ticklab/measure/gauge.h"

typedef struct {
    Gauge gauge;
    bool closed; /* its `until` has come */
    int64_t closed_at;
    bool stale; /* the user has changed something since */
} Reading;

/* All zeros is ready for readouts_start. */
typedef struct {
    Reading readings[MAX_READOUTS];
} Readouts;

/* At tick 0. */
void readouts_start(Readouts *readouts, const Lane *lane);
void readouts_free(Readouts *readouts);
/* After a tick or a rewind, or else after a frame. */
void readouts_sample(Readouts *readouts, const Lane *lane, bool after_frame, bool is_watched);
void readouts_finish(Readouts *readouts, const Lane *lane);
void readouts_follow_branch(Readouts *readouts, const Lane *lane);
void readouts_outdate(Readouts *readouts);
/* NaN if it has none. */
double readout_value(const Readouts *readouts, const Lane *lane, int index);
/* For people: rounded, a hash as its digits, and "-" for none. */
NumberText readout_text(const Readouts *readouts, const Lane *lane, int index);

#endif
