#include "ticklab/measure/readouts.h"

#include <inttypes.h>
#include <stdio.h>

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

static bool closes(const Readout *readout, const Lane *lane, bool after_frame) {
    const bool ends_with_a_frame =
        probe_is_per_frame(readout->probe) || readout->until.kind == WHEN_REAL;
    return (after_frame || !ends_with_a_frame) && readout->until.kind != WHEN_UNTIMED &&
           lane_has_reached(lane, readout->until);
}

static void sample(Reading *reading, const Readout *readout, const Lane *lane) {
    gauge_sample(&reading->gauge, lane, lane_has_reached(lane, readout->from));
}

/* Some quantities cost as much as a step, so those that nobody watches wait for their last moment.
 */
void readouts_sample(Readouts *readouts, const Lane *lane, bool after_frame, bool is_watched) {
    for (int i = 0; i < lane->scene->readout_count; i++) {
        const Readout *const readout = &lane->scene->readouts[i];
        Reading *const reading = &readouts->readings[i];
        if (reading->closed) {
            continue;
        }
        reading->closed = closes(readout, lane, after_frame);
        reading->closed_at = lane->state.tick;
        const bool is_due = gauge_is_due(readout->probe, lane, after_frame);
        if (gauge_needs_history(readout->probe) ? is_due
                                                : reading->closed || (is_due && is_watched)) {
            sample(reading, readout, lane);
        }
    }
}

void readouts_finish(Readouts *readouts, const Lane *lane) {
    for (int i = 0; i < lane->scene->readout_count; i++) {
        const Readout *const readout = &lane->scene->readouts[i];
        if (!readouts->readings[i].closed && !gauge_needs_history(readout->probe)) {
            sample(&readouts->readings[i], readout, lane);
        }
    }
}

NumberText readout_text(const Readouts *readouts, const Lane *lane, int index) {
    const Gauge *const gauge = &readouts->readings[index].gauge;
    const double value = readout_value(readouts, lane, index);
    NumberText text = number_rounded(value, lane->scene->readouts[index].decimals);
    if (gauge->has_value && gauge->probe.quantity == QUANTITY_HASH) {
        snprintf(text.text, sizeof text.text, "%016" PRIx64, gauge->hash);
    }
    return text;
}

double readout_value(const Readouts *readouts, const Lane *lane, int index) {
    double value = 0;
    return gauge_read(&readouts->readings[index].gauge, lane->state.tick, &value) ? value
                                                                                  : (double)NAN;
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
