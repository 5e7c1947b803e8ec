/* Judges interpolation and the clock: whether equal frames move the picture by equal amounts, on a
 * clock that has just started and on one that is days old. */
#include <inttypes.h>

#include "exam.h"

/* As a share of a step. It allows for an alpha that is printed to two places. */
#define ALPHA_TOLERANCE 0.02

/* How far one frame moved the picture, and how far a frame usually does. */
typedef struct {
    const Sample *frame;
    double advance, usual; /* in seconds of game time */
} Jerk;

static double size_of(Jerk jerk) {
    return fabs(jerk.advance - jerk.usual);
}

/* How far a frame moved the picture, which is drawn alpha of the way through the last step. `frame`
 * must not be its trial's first. */
static double advance_of(const Exam *exam, const Sample *frame) {
    return frame->stepped + (exam->has_fixed_dt ? (frame->alpha - frame[-1].alpha) * exam->dt : 0);
}

/* The most uneven frame. A loop that clears its accumulator jerks at every step for that reason
 * alone, so then the frames with a step are left out. */
static Jerk worst_jerk(const Exam *exam, FrameRange window) {
    const bool skips_steps = was_found(exam, MISTAKE_LOST_REMAINDER);
    double sum = 0;
    for (const Sample *frame = window.first; frame < window.past; frame++) {
        sum += frame > window.first ? advance_of(exam, frame) : 0;
    }
    Jerk worst = {0};
    for (const Sample *frame = window.first; frame < window.past; frame++) {
        if (frame > window.first && !(skips_steps && frame->steps > 0)) {
            const double usual =
                skips_steps ? frame->length : sum / (double)(window.past - window.first - 1);
            const Jerk jerk = {frame, advance_of(exam, frame), usual};
            worst = size_of(jerk) > size_of(worst) ? jerk : worst;
        }
    }
    return worst;
}

static bool shows_alpha(const Exam *exam, TrialId id) {
    return id != TRIAL_NOISE && id != TRIAL_REMAINDER &&
           is_within_reach(exam, frame_length(exam, id));
}

/* A loop that counts in steps no finer than its clock has no remainder to give. */
static bool has_constant_alpha(const Exam *exam, double *alpha) {
    const FrameRange calm = trial_whole(&exam->trials[TRIAL_CALM]);
    *alpha = calm.first ? calm.past[-1].alpha : 0;
    bool is_constant = exam->dt > CLOCK_GRAIN;
    for (TrialId id = 0; id <= TRIAL_CALM && is_constant; id++) {
        const FrameRange window = shows_alpha(exam, id) ? settled(exam, id) : (FrameRange){0};
        for (const Sample *frame = window.first; frame < window.past; frame++) {
            is_constant = is_constant && frame->alpha == *alpha;
        }
    }
    return is_constant;
}

/* `scale` is the timescale during `window`. */
static void look_for_bad_alpha(Exam *exam, TrialId id, FrameRange window, double scale) {
    const char *const where = scale == 1  ? ""
                              : scale < 1 ? " at a timescale of 0.5"
                                          : " at a timescale of 2";
    for (const Sample *frame = window.first; frame < window.past; frame++) {
        if (frame->alpha < -ALPHA_TOLERANCE || frame->alpha > 1 + ALPHA_TOLERANCE) {
            record_mistake(
                exam, MISTAKE_BAD_ALPHA, id,
                "At %.4g fps%s, a frame had an alpha of %.4g. The remainder is from 0 to 1.",
                frame_rate(exam, id), where, frame->alpha);
        }
    }
    const Jerk jerk = worst_jerk(exam, window);
    const bool can_be_told = window.steps > 0 || !was_found(exam, MISTAKE_LOST_REMAINDER);
    if (can_be_told && size_of(jerk) > fmax(1, scale) * CLOCK_GRAIN + ALPHA_TOLERANCE * exam->dt) {
        record_mistake(exam, MISTAKE_BAD_ALPHA, id,
                       "At %.4g fps%s, a frame took %" PRId64
                       " step%s and alpha went from %.3g to %.3g. That moves the picture by %.1f "
                       "ms, where each frame should move it by %.1f ms.",
                       frame_rate(exam, id), where, jerk.frame->steps,
                       jerk.frame->steps == 1 ? "" : "s", jerk.frame[-1].alpha, jerk.frame->alpha,
                       jerk.advance * 1000, jerk.usual * 1000);
    }
}

/* Only the second half of each timescale counts, so that a smoothing loop has settled. */
static void look_for_scaled_alpha(Exam *exam) {
    const Trial *const trial = &exam->trials[TRIAL_TIMESCALE];
    const double length = frame_length(exam, TRIAL_TIMESCALE);
    if (was_found(exam, MISTAKE_BAD_ALPHA) || was_found(exam, MISTAKE_LOST_REMAINDER) ||
        exam->marks->grades[PART_TIMESCALE] != GRADE_RIGHT || !is_within_reach(exam, length)) {
        return;
    }
    look_for_bad_alpha(exam, TRIAL_TIMESCALE,
                       trial_window(trial, 1.5 * exam->third, 2 * exam->third - length), 0.5);
    if (is_within_reach(exam, 2 * length)) {
        look_for_bad_alpha(exam, TRIAL_TIMESCALE, trial_window(trial, 2.5 * exam->third, HUGE_VAL),
                           2);
    }
    if (was_found(exam, MISTAKE_BAD_ALPHA)) {
        replace_advice(exam, MISTAKE_BAD_ALPHA,
                       "render(acc / dt * scale), or render(acc / (dt * scale))",
                       "render(acc / dt); the scale is in acc already");
    }
}

static void look_for_drift_in_pause(Exam *exam) {
    const Grade *const grades = exam->marks->grades;
    const FrameRange paused = late_in_pause(exam);
    for (const Sample *frame = paused.first; frame < paused.past; frame++) {
        if (grades[PART_PAUSE] == GRADE_RIGHT && grades[PART_TIMESCALE] == GRADE_RIGHT &&
            fabs(frame->alpha - paused.first->alpha) > ALPHA_TOLERANCE) {
            record_mistake(exam, MISTAKE_BAD_ALPHA, TRIAL_PAUSE,
                           "During a pause alpha went from %.3g to %.3g, so the picture moves "
                           "while the game stands still.",
                           paused.first->alpha, frame->alpha);
        }
    }
}

void judge_alpha(Exam *exam) {
    double alpha = 0;
    if (!exam->has_fixed_dt && is_hidden_by(exam, MISTAKE_VARIABLE_STEP)) {
        return;
    }
    if (has_constant_alpha(exam, &alpha)) {
        const FrameRange calm = settled(exam, TRIAL_CALM);
        const double moves = (double)calm.steps / (double)exam->substeps;
        record_mistake(exam, MISTAKE_NO_INTERPOLATION, TRIAL_CALM,
                       "Alpha was %.3g in every frame. At %.4g fps, %.0f%% of the frames repeat "
                       "the picture before.",
                       alpha, frame_rate(exam, TRIAL_CALM),
                       100 * (1 - moves / (double)(calm.past - calm.first)));
        return;
    }
    for (TrialId id = TRIAL_CALM + 1; id-- > 0;) {
        if (shows_alpha(exam, id)) {
            look_for_bad_alpha(exam, id, settled(exam, id), 1);
        }
    }
    look_for_scaled_alpha(exam);
    look_for_drift_in_pause(exam);
    approve_part(exam, "alpha is the remainder, so equal frames move the picture equally");
}

void judge_clock(Exam *exam) {
    const FrameRange young = settled(exam, TRIAL_CALM);
    const FrameRange old = settled(exam, TRIAL_OLD_CLOCK);
    const Jerk jerk = worst_jerk(exam, old);
    const double usual_jerk = size_of(worst_jerk(exam, young));
    /* A loop that loses time anyway, or that is at its cap, loses more or less by how a frame
     * rounds. */
    const bool is_exact = calm_speed(exam) == 1 && shows_alpha(exam, TRIAL_CALM);
    const double slack = 2 * (exam->dt + CLOCK_GRAIN) + (is_exact ? 0.01 : 0.5) * young.stepped;
    if (exam->old_clock_failure.length > 0) {
        record_mistake(exam, MISTAKE_COARSE_CLOCK, TRIAL_OLD_CLOCK,
                       "After %d days of uptime, and only then, it %s", OLD_CLOCK_DAYS,
                       text_string(&exam->old_clock_failure));
    } else if (old.most_stepped > young.most_stepped + exam->dt * 1.5 + 2 * CLOCK_GRAIN ||
               size_of(jerk) > 1.5 * usual_jerk + 2 * CLOCK_GRAIN + ALPHA_TOLERANCE * exam->dt ||
               fabs(old.stepped - young.stepped) > slack) {
        record_mistake(exam, MISTAKE_COARSE_CLOCK, TRIAL_OLD_CLOCK,
                       "After %d days of uptime it ran at %.2fx, with up to %.4g ms of game time "
                       "in a frame of %.3g ms. On a new clock that was %.2fx and %.4g ms.",
                       OLD_CLOCK_DAYS, window_speed(old), old.most_stepped * 1000,
                       frame_length(exam, TRIAL_OLD_CLOCK) * 1000, window_speed(young),
                       young.most_stepped * 1000);
    }
    approve_part(exam, "runs the same after %d days of uptime", OLD_CLOCK_DAYS);
}
