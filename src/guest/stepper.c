/* The Stepper through which a guest replaces a lane's accumulator. */
#include <math.h>

#include "ticklab/guest/guest.h"

static Guest *guest_of(const Loop *loop) {
    return loop->stepper->context;
}

static void start(Loop *loop) {
    guest_start(guest_of(loop), loop->last_reading.monotonic,
                loop->paused ? 0 : ratio_value(loop->def.timescale));
}

/* The protocol has no command for a single step. During a pause, one is sent as a frame whose
 * timescale gives the program just that much time. */
static void begin(Loop *loop, Span feed) {
    const double length = real_seconds(int64_max(1, loop->frame.delta));
    const double scale =
        loop->paused ? span_seconds(feed) / length : ratio_value(loop->def.timescale);
    guest_ask(guest_of(loop), (GuestFrame){loop->last_reading.monotonic, scale, loop->buttons});
}

static StepperState wait_for_answer(Loop *loop) {
    return guest_wait(guest_of(loop));
}

static bool next(Loop *loop, Span *dt) {
    double seconds = 0;
    if (!guest_take_step(guest_of(loop), &seconds)) {
        return false;
    }
    const bool is_own = fabs(seconds - span_seconds(loop->dt)) <= GUEST_DT_TOLERANCE;
    *dt = is_own ? loop->dt
                 : span_from_ns(llrint(fmin(seconds * (double)SECOND, (double)LONGEST_DURATION)));
    return true;
}

static double alpha(const Loop *loop) {
    return guest_alpha(guest_of(loop));
}

static Span drop(Loop *loop) {
    Span owed = {0};
    for (Span dt; next(loop, &dt);) {
        owed = span_add(owed, dt);
    }
    return owed;
}

Stepper guest_stepper(Guest *guest) {
    return (Stepper){
        begin, next, alpha, drop, start, wait_for_answer, true, guest, guest_report(guest)};
}
