#include "ticklab/measure/readouts.h"

void readouts_free(Readouts *readouts) {
    for (int i = 0; i < MAX_READOUTS; i++) {
        gauge_clear(&readouts->readings[i].gauge);
    }
}

void readouts_start(Readouts *readouts, const Lane *lane) {
    readouts_free(readouts);
    for (int i = 0; i < lane->scene->readout_count; i++) {
        readouts->readings[i] = (Reading){.gauge.probe = lane->scene->readouts[i].probe};
    }
}

void readouts_sample(Readouts *readouts, const Lane *lane, bool after_frame) {
    for (int i = 0; i < lane->scene->readout_count; i++) {
        const Readout *const readout = &lane->scene->readouts[i];
        Reading *const reading = &readouts->readings[i];
        const bool per_frame = quantity_info(readout->probe.quantity)->per_frame;
        if (reading->closed) {
            continue;
        }
        if (per_frame == after_frame) {
            gauge_sample(&reading->gauge, lane, lane_has_reached(lane, readout->from));
        }
        const bool ends_with_a_frame = per_frame || readout->until.kind == WHEN_REAL;
        reading->closed = (after_frame || !ends_with_a_frame) &&
                          readout->until.kind != WHEN_UNTIMED &&
                          lane_has_reached(lane, readout->until);
        reading->closed_at = lane->state.tick;
    }
}

/* Real time does not come again, so what it has closed stays as it is. */
void readouts_follow_branch(Readouts *readouts, const Lane *lane) {
    for (int i = 0; i < lane->scene->readout_count; i++) {
        Reading *const reading = &readouts->readings[i];
        if (!reading->closed || (reading->closed_at > lane->last_branch.tick &&
                                 lane->scene->readouts[i].until.kind != WHEN_REAL)) {
            reading->closed = reading->stale = false;
            gauge_forget_after(&reading->gauge, lane->last_branch.tick);
        }
    }
}

void readouts_outdate(Readouts *readouts) {
    for (int i = 0; i < MAX_READOUTS; i++) {
        readouts->readings[i].stale = readouts->readings[i].closed;
    }
}
