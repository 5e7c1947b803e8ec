#include "thrift.h"

/* Slower than 25 frames a second is slow. Colour and bold make a frame up to four times as long, so
 * plain ones must be well clear of that before it comes back. */
#define SLOW_FRAME (40 * MILLISECOND)
#define QUICK_FRAME (8 * MILLISECOND)

/* One frame counts for less than the limit, so that a single stall is not taken for a thin link. */
#define STRAIN_LIMIT (600 * MILLISECOND)
#define STRAIN_OF_ONE (400 * MILLISECOND)

#define FIRST_CALM (3 * SECOND)
#define LONGEST_CALM (48 * SECOND)

static void watch_for_strain(Thrift *thrift, FrameCost cost, RealTime now) {
    if (!cost.held || cost.took < SLOW_FRAME) {
        thrift->strain = 0;
        return;
    }
    /* The first frame is believed: on a modem, a second opinion takes seconds. */
    thrift->strain += thrift->started && cost.took > STRAIN_OF_ONE ? STRAIN_OF_ONE : cost.took;
    if (thrift->strain < STRAIN_LIMIT) {
        return;
    }
    thrift->thin = true;
    thrift->strain = 0;
    thrift->thin_rate = cost.rate;
    thrift->calm_since = now;
    if (thrift->calm_needed < LONGEST_CALM) {
        thrift->calm_needed = thrift->calm_needed ? 2 * thrift->calm_needed : FIRST_CALM;
    }
}

static void watch_for_calm(Thrift *thrift, FrameCost cost, RealTime now) {
    /* Jitter can keep even small frames from looking quick, so a faster link counts too. */
    const bool faster = thrift->usual < SLOW_FRAME / 2 && cost.rate > 3 * thrift->thin_rate;
    if (thrift->usual > QUICK_FRAME && !faster) {
        thrift->calm_since = now;
    }
    thrift->thin = now - thrift->calm_since < thrift->calm_needed;
}

void thrift_observe(Thrift *thrift, FrameCost cost, RealTime now) {
    thrift->usual += (cost.took - thrift->usual) / 8;
    if (thrift->thin) {
        watch_for_calm(thrift, cost, now);
    } else {
        watch_for_strain(thrift, cost, now);
    }
    thrift->started = true;
}
