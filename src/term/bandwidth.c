#include "bandwidth.h"

/* Slower than 25 frames a second is slow. Colour and bold make a frame up to four times as long, so
 * plain ones must be well clear of that before it comes back. */
#define SLOW_FRAME (40 * MILLISECOND)
#define QUICK_FRAME (8 * MILLISECOND)

/* One frame counts for less than the limit, so that a single stall is not taken for a thin link. */
#define STRAIN_LIMIT (600 * MILLISECOND)
#define STRAIN_OF_ONE (400 * MILLISECOND)

#define FIRST_CALM (3 * SECOND)
#define LONGEST_CALM (48 * SECOND)

static void watch_for_strain(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    if (!cost.held || cost.took < SLOW_FRAME) {
        bandwidth->strain = 0;
        return;
    }
    /* The first frame is believed: on a modem, a second opinion takes seconds. */
    bandwidth->strain +=
        bandwidth->started && cost.took > STRAIN_OF_ONE ? STRAIN_OF_ONE : cost.took;
    if (bandwidth->strain < STRAIN_LIMIT) {
        return;
    }
    bandwidth->low_bandwidth = true;
    bandwidth->strain = 0;
    bandwidth->low_rate = cost.rate;
    bandwidth->calm_since = now;
    if (bandwidth->calm_needed < LONGEST_CALM) {
        bandwidth->calm_needed = bandwidth->calm_needed ? 2 * bandwidth->calm_needed : FIRST_CALM;
    }
}

static void watch_for_calm(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    /* Jitter can keep even small frames from looking quick, so a faster link counts too. */
    const bool faster = bandwidth->usual < SLOW_FRAME / 2 && cost.rate > 3 * bandwidth->low_rate;
    if (bandwidth->usual > QUICK_FRAME && !faster) {
        bandwidth->calm_since = now;
    }
    bandwidth->low_bandwidth = now - bandwidth->calm_since < bandwidth->calm_needed;
}

void bandwidth_observe(Bandwidth *bandwidth, FrameCost cost, RealTime now) {
    bandwidth->usual += (cost.took - bandwidth->usual) / 8;
    if (bandwidth->low_bandwidth) {
        watch_for_calm(bandwidth, cost, now);
    } else {
        watch_for_strain(bandwidth, cost, now);
    }
    bandwidth->started = true;
}
