/* Grades a program: has its trials run, judges each part of its loop, and then finds the range of
 * frame rates and timescales in which it keeps time. */
#include "exam.h"

enum { SECONDS_EACH = 3, USUAL_FPS = 60 };

static const double FRAME_RATES[] = {1000, 480, 240, 144, 120, 100, 60, 50, 40, 30,
                                     24,   20,  15,  12,  10,  5,   4,  2,  1};
static const Ratio FASTER[] = {{2, 1}, {4, 1}, {8, 1}};
static const Ratio SLOWER[] = {{1, 2}, {1, 4}, {1, 8}};

/* Runs one more trial. A program that fails in it has not kept time there, but keeps its marks. */
static bool passes(Exam *exam, Setup setup, bool afresh) {
    if (afresh) {
        trial_restart(exam, &setup);
    }
    const Trial trial = trial_run(exam, setup);
    const bool kept = !guest_failure(exam->guest) && keeps_time_throughout(exam, &trial);
    free(trial.samples.items);
    return kept;
}

/* How many of FRAME_RATES are at least `fps`. */
static size_t count_rates_from(double fps) {
    size_t count = 0;
    while (count < COUNT_OF(FRAME_RATES) && FRAME_RATES[count] >= fps) {
        count++;
    }
    return count;
}

/* The lowest frame rate at which the loop keeps time, or 0. Bisection works because a loop that
 * follows a slow machine follows a faster one too.
 *
 * The program is restarted for each rate, since some loops lose time only in their first frames.
 * Starting is slow, so the first two tries are on either side of the likely answer: a loop usually
 * follows frames that are as long as what it ran of the freeze. */
static double lowest_frame_rate(Exam *exam) {
    const double asked = exam->exercise->min_fps;
    const bool keeps_asked = keeps_time_throughout(exam, &exam->trials[TRIAL_MIN_FPS]);
    const size_t likely =
        count_rates_from((1 - SPEED_TOLERANCE) / fmax(frozen_frame(exam).stepped, exam->dt));
    double lowest = keeps_asked ? asked : 0;
    size_t first = keeps_asked ? count_rates_from(asked) : 0;
    size_t past =
        keeps_asked ? COUNT_OF(FRAME_RATES) : count_rates_from(nextafter(asked, HUGE_VAL));
    for (int tries = 0; first < past; tries++) {
        const size_t nearest = likely < first ? first : likely < past ? likely : past - 1;
        const size_t next = tries < 2 ? nearest : (first + past) / 2;
        if (passes(exam, steady_setup(exam, FRAME_RATES[next], SECONDS_EACH), true)) {
            lowest = FRAME_RATES[next];
            first = next + 1;
        } else {
            past = next;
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
           (was_found(exam, MISTAKE_WRONG_SPEED) && wrong_speed->part != PART_TIMESCALE);
}

/* Finds where the loop keeps time, by further trials. Call it after the parts are judged. */
static KeptTime find_range(Exam *exam) {
    const double lowest = has_no_range(exam) ? 0 : lowest_frame_rate(exam);
    if (lowest == 0) {
        return (KeptTime){0};
    }
    KeptTime kept = {lowest, FRAME_RATES[0], .timescale_fps = fmax(USUAL_FPS, lowest)};
    kept.min_timescale = furthest_timescale(exam, kept.timescale_fps, SLOWER, COUNT_OF(SLOWER));
    kept.max_timescale = furthest_timescale(exam, kept.timescale_fps, FASTER, COUNT_OF(FASTER));
    guest_stop(exam->guest);
    return kept;
}

/* If a loop ignores the given clock or misreads it wildly, its later parts cannot be judged. */
static bool cannot_be_judged(Exam *exam) {
    const bool is_lost = !exam->takes_steps || (exam->part > PART_ACCUMULATOR && is_erratic(exam));
    return is_hidden_by(exam, MISTAKE_OWN_CLOCK) || is_hidden_by(exam, MISTAKE_PER_FRAME) ||
           (is_lost && (is_hidden_by(exam, MISTAKE_LOST_REMAINDER) ||
                        is_hidden_by(exam, MISTAKE_WRONG_SPEED)));
}

/* Each judge knows what the earlier ones found, and skips what would only follow from that. */
static void judge(Exam *exam) {
    static Judge *const judges[PART_COUNT] = {
        [PART_STEP] = judge_step,   [PART_ACCUMULATOR] = judge_accumulator,
        [PART_CAP] = judge_cap,     [PART_TIMESCALE] = judge_timescale,
        [PART_PAUSE] = judge_pause, [PART_ALPHA] = judge_alpha,
        [PART_CLOCK] = judge_clock,
    };
    for (exam->part = 0; exam->part < PART_COUNT; exam->part++) {
        if (!cannot_be_judged(exam)) {
            judges[exam->part](exam);
        }
    }
}

Marks mark_loop(const char *command, const Exercise *exercise, Interruption *interruption) {
    Marks marks = {.command = command};
    Exam exam = {&marks, exercise, guest_create(command), .interruption = interruption};
    if (run_all_trials(&exam)) {
        judge(&exam);
        marks.kept = find_range(&exam);
    }
    if (marks_are_given(&marks) && interruption() != 0) {
        text_add(&marks.error, "interrupted");
    }
    guest_destroy(exam.guest);
    for (TrialId id = 0; id < TRIAL_COUNT; id++) {
        free(exam.trials[id].samples.items);
    }
    text_free(&exam.old_clock_failure);
    text_free(&exam.last_remark);
    return marks;
}
