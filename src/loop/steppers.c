/* Three ways to do without an accumulator. Each lets the frame rate into the result. */
#include "frame.h"

/* A remainder shorter than this joins the step before it. */
#define SHORTEST_REMAINDER MICROSECOND

static void run_variable(Loop *loop, Span feed, const Game *game) {
    if (span_is_positive(feed)) {
        loop_tick(loop, feed, game);
    }
}

static void run_semi_fixed(Loop *loop, Span feed, const Game *game) {
    while (span_is_positive(feed)) {
        const bool is_last = span_sub(feed, loop->dt).ns < SHORTEST_REMAINDER;
        const Span step = is_last ? feed : loop->dt;
        feed = span_sub(feed, step);
        if (!loop_tick(loop, step, game)) {
            return;
        }
    }
}

static void run_per_frame(Loop *loop, Span feed, const Game *game) {
    if (!loop->paused || span_is_positive(feed)) {
        loop_tick(loop, loop->dt, game);
    }
}

void wrong_step_install(LoopParts *parts, StepMode step) {
    switch (step) {
    case STEP_FIXED:
        break;
    case STEP_VARIABLE:
        parts->run_ticks = run_variable;
        break;
    case STEP_SEMI_FIXED:
        parts->run_ticks = run_semi_fixed;
        break;
    case STEP_PER_FRAME:
        parts->run_ticks = run_per_frame;
        break;
    }
}
