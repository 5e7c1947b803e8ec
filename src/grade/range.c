/* The range of frame rates and timescales in which a loop keeps time. */
#include "exam.h"

enum { SECONDS_EACH = 3, USUAL_FPS = 60 };

static const double FRAME_RATES[] = {1000, 480, 240, 144, 120, 100, 60, 50, 40, 30,
                                     24,   20,  15,  12,  10,  5,   4,  2,  1};
static const Ratio FASTER[] = {{2, 1}, {4, 1}, {8, 1}};
static const Ratio SLOWER[] = {{1, 2}, {1, 4}, {1, 8}};

/* A program that breaks here has not kept time, but it has still been marked. */
static bool passes(Exam *exam, Setup setup, bool afresh) {
    if (afresh) {
        guest_stop(exam->candidate.guest);
        trial_restart(&setup, &exam->candidate);
    }
    const MarkTrial trial = trial_run(setup, &exam->candidate);
    const bool kept = !guest_failure(exam->candidate.guest) && keeps_time_throughout(exam, &trial);
    free(trial.samples.items);
    return kept;
}

/* By bisection, since a loop that follows a slow machine follows a faster one too. Each rate gets a
 * fresh start, as some loops lose time only in their first frames. Returns 0 if none will do. */
static double lowest_frame_rate(Exam *exam) {
    const double asked = exam->exercise->min_fps;
    const bool keeps_asked = keeps_time_throughout(exam, &exam->trials[TRIAL_MIN_FPS]);
    double lowest = keeps_asked ? asked : 0;
    size_t first = 0;
    size_t past = COUNT_OF(FRAME_RATES);
    while (first < past) {
        const size_t middle = (first + past) / 2;
        const double fps = FRAME_RATES[middle];
        const bool is_known = keeps_asked ? fps >= asked : fps <= asked;
        if (is_known ? keeps_asked : passes(exam, steady_setup(exam, fps, SECONDS_EACH), true)) {
            lowest = is_known ? lowest : fps;
            first = middle + 1;
        } else {
            past = middle;
        }
    }
    return lowest;
}

/* The last of `scales` up to which it keeps time, or 1. */
static double furthest_timescale(Exam *exam, double fps, const Ratio *scales, size_t count) {
    double furthest = 1;
    for (size_t i = 0; i < count; i++) {
        const double scale = ratio_value(scales[i]);
        Setup setup = steady_setup(exam, fps, exam->third / scale);
        setup.timescale = scales[i];
        /* steady_setup shortens the first frame. Only the first trial starts the program afresh and
         * needs that, and it takes half as much, since a timescale of 2 doubles the effect. */
        const Span shift = span_sub(setup.frames[1].length, setup.frames[0].length);
        setup.frames[0].length =
            span_sub(setup.frames[1].length, i == 0 ? span_scale(shift, (Ratio){1, 2}) : (Span){0});
        if (!passes(exam, setup, i == 0)) {
            break;
        }
        furthest = scale;
    }
    return furthest;
}

/* These mistakes leave a loop right at some frame rates by chance, and wrong between them. */
static bool has_no_range(const Exam *exam) {
    const Finding *const wrong_speed = &exam->marks->findings[MISTAKE_WRONG_SPEED];
    return reads_own_clock(exam) || was_found(exam, MISTAKE_PER_FRAME) ||
           was_found(exam, MISTAKE_LOST_REMAINDER) ||
           (wrong_speed->is_found && wrong_speed->part != PART_TIMESCALE);
}

KeptTime find_range(Exam *exam) {
    const double lowest = has_no_range(exam) ? 0 : lowest_frame_rate(exam);
    if (lowest == 0) {
        return (KeptTime){0};
    }
    KeptTime kept = {lowest, FRAME_RATES[0], .timescale_fps = fmax(USUAL_FPS, lowest)};
    kept.min_timescale = furthest_timescale(exam, kept.timescale_fps, SLOWER, COUNT_OF(SLOWER));
    kept.max_timescale = furthest_timescale(exam, kept.timescale_fps, FASTER, COUNT_OF(FASTER));
    guest_stop(exam->candidate.guest);
    return kept;
}
