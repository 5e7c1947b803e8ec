#include "steppers.h"

static void take_answer(Loop *loop, Span feed) {
    const Answers *const answers = &loop->substitute.answers;
    if ((!loop->paused || span_is_positive(feed)) && loop->answers_used < answers->count) {
        loop->answered_steps += answers->items[loop->answers_used++].steps;
    }
}

/* Where the loop stepped by another length, the recording has `steps` lines to say so. */
static bool next_answered_step(Loop *loop, Span *dt) {
    const bool has_one = loop->answered_steps > 0;
    loop->answered_steps -= has_one;
    *dt = loop->dt;
    return has_one;
}

static double answered_alpha(const Loop *loop) {
    const size_t used = loop->answers_used;
    return used > 0 ? loop->substitute.answers.items[used - 1].alpha : 0;
}

static Span drop_answered_steps(Loop *loop) {
    const Span owed = span_times(loop->dt, loop->answered_steps);
    loop->answered_steps = 0;
    return owed;
}

const Stepper ANSWERS_STEPPER = {.begin = take_answer,
                                 .next = next_answered_step,
                                 .alpha = answered_alpha,
                                 .drop = drop_answered_steps,
                                 .is_foreign = true};
