/* Judges the cap, the timescale and the pause: what a loop does with a freeze, a slow machine, slow
 * or fast motion, and a timescale of 0. */
#include <inttypes.h>

#include "exam.h"

/* After a freeze a loop may catch up by a second of game time, or by ten steps if that is more. */
enum { KEPT_SECONDS = 1, KEPT_STEPS = 10 };

static double longest_frame(const Trial *trial) {
    double longest = 0;
    for (size_t i = 0; i < trial->samples.count; i++) {
        longest = fmax(longest, trial->samples.items[i].length);
    }
    return longest;
}

static void look_for_slow_motion(Exam *exam) {
    const Trial *const slowest = &exam->trials[TRIAL_MIN_FPS];
    const FrameRange whole = trial_whole(slowest);
    const FrameRange late = trial_settled(slowest, 0, HUGE_VAL);
    const FrameRange at_15 = settled(exam, TRIAL_15);
    if (whole.stepped < whole.real && !keeps_time_throughout(exam, slowest)) {
        const bool is_at_start = keeps_time(exam, late);
        record_mistake(exam, MISTAKE_SLOW_MOTION, TRIAL_MIN_FPS,
                       "At a steady %.4g fps it ran %.2f s of game time in its first %.2f s, which "
                       "is %.3fx.%s",
                       exam->exercise->min_fps, whole.stepped, whole.real, window_speed(whole),
                       is_at_start ? " It lost that time at the start, and kept time later." : "");
        if (is_at_start) {
            replace_advice(exam, MISTAKE_SLOW_MOTION,
                           "a shorter clamp in the first frames, or a mean over many frames",
                           "treat the first frames like all others");
        }
    } else if (at_15.steps == 0) {
        record_mistake(exam, MISTAKE_SLOW_MOTION, TRIAL_15,
                       "At a steady 15 fps it took no step in %.1f s, so the game stands still.",
                       at_15.real);
    }
    if (at_15.steps == 0) {
        replace_advice(exam, MISTAKE_SLOW_MOTION, "if delta > limit: delta = 0",
                       "clamp a long frame, and do not skip it: delta = min(delta, 0.25)");
    }
}

void judge_cap(Exam *exam) {
    if (is_hidden_by(exam, MISTAKE_VARIABLE_STEP) || is_hidden_by(exam, MISTAKE_ONE_STEP)) {
        return;
    }
    const FrameRange frozen = frozen_frame(exam);
    const double race = race_after_freeze(exam);
    const double allowed =
        fmax(1, calm_speed(exam)) * fmax(KEPT_SECONDS + 2 * exam->dt, KEPT_STEPS * exam->dt);
    const double longest = longest_frame(&exam->trials[TRIAL_OVERLOAD]);
    /* One that has run most of the freeze at once has no cap, whatever comes after. */
    const bool races = race > allowed / 2 && frozen.stepped < exam->freeze * 0.9;
    if (frozen.stepped + race > allowed && (races || frozen.stepped <= allowed)) {
        const FrameRange after = after_freeze(exam);
        record_mistake(exam, MISTAKE_KEPT_DEBT, TRIAL_FREEZE,
                       "After a freeze of %.0f s it stopped at %" PRId64
                       " steps, but kept the rest: in the next %.1f s it ran %.1f s of game time.",
                       exam->freeze, frozen.steps, after.real, after.stepped);
    } else if (frozen.stepped > allowed) {
        record_mistake(exam, MISTAKE_NO_CAP, longest > allowed / 4 ? TRIAL_OVERLOAD : TRIAL_FREEZE,
                       "After a freeze of %.0f s it ran %" PRId64
                       " steps in one frame, which is %.1f s of game; a second is the most. Where "
                       "a step costs 1.5 dt, its longest frame took %.2f s.",
                       exam->freeze, frozen.steps, frozen.stepped, longest);
    }
    if (exam->marks->grades[PART_ACCUMULATOR] != GRADE_WRONG) {
        look_for_slow_motion(exam);
    }
    approve_part(exam, "simulates %.2f s of a %.0f s freeze; overloaded frames stay within %.2f s",
                 frozen.stepped + (race > 2 * exam->dt ? race : 0), exam->freeze, longest);
}

/* The frames of one third of a trial, counted from 0. */
static FrameRange third_of(const Exam *exam, TrialId id, int third) {
    /* A key acts in the frame that ends at its time. */
    const double start = exam->third * third - frame_length(exam, id) / 2;
    return trial_window(&exam->trials[id], start, start + exam->third);
}

static FrameRange settled_third(const Exam *exam, TrialId id, int third) {
    const double start = exam->third * third;
    return trial_settled(&exam->trials[id], start, start + exam->third - frame_length(exam, id));
}

/* Whether the loop ran at that timescale. One that loses time anyway loses a different share at
 * each speed, so it gets a wider tolerance. */
static bool runs_at(const Exam *exam, FrameRange window, double scale) {
    const double wanted = calm_speed(exam) * scale * window.real;
    const double share = calm_speed(exam) == 1 ? 0.02 : 0.3;
    return fabs(window.stepped - wanted) <= 2 * (exam->dt + CLOCK_GRAIN) + share * wanted;
}

static void look_for_steps_in_pause(Exam *exam) {
    const FrameRange paused = settled_third(exam, TRIAL_PAUSE, 1);
    const bool runs = paused.stepped > paused.real / 4 * fmin(1, calm_speed(exam)) + exam->dt;
    const bool creeps = late_in_pause(exam).stepped > 1.5 * exam->dt;
    if (runs || creeps) {
        record_mistake(exam, MISTAKE_NO_TIMESCALE, TRIAL_PAUSE,
                       "With a timescale of 0, which is a pause, the game ran on at %.2fx.",
                       window_speed(paused));
    }
}

/* At double speed a frame counts twice as long, which may be past the loop's cap or clamp. */
static bool can_reach_double_speed(const Exam *exam) {
    return is_within_reach(exam, 2 * frame_length(exam, TRIAL_TIMESCALE));
}

/* Returns false if the speeds are wrong, but a mistake in the accumulator may be the only cause. */
static bool judge_speeds(Exam *exam) {
    const FrameRange slow = settled_third(exam, TRIAL_TIMESCALE, 1);
    const FrameRange fast = settled_third(exam, TRIAL_TIMESCALE, 2);
    if (runs_at(exam, slow, 0.5) && (runs_at(exam, fast, 2) || !can_reach_double_speed(exam))) {
        return true;
    }
    const bool ignores = runs_at(exam, slow, 1) && runs_at(exam, fast, 1);
    if (!ignores && exam->marks->grades[PART_ACCUMULATOR] == GRADE_WRONG) {
        return false;
    }
    record_mistake(exam, ignores ? MISTAKE_NO_TIMESCALE : MISTAKE_WRONG_SPEED, TRIAL_TIMESCALE,
                   "With a timescale of 0.5 the game ran at %.2fx, and with 2 at %.2fx.",
                   window_speed(slow), window_speed(fast));
    if (!ignores) {
        replace_advice(exam, MISTAKE_WRONG_SPEED,
                       "delta / scale, acc * scale, or the scale in two places",
                       "acc += delta * scale, and use it nowhere else");
    }
    return true;
}

static bool is_hidden_by_lost_time(Exam *exam) {
    return is_hidden_by(exam, MISTAKE_LOST_REMAINDER) || is_hidden_by(exam, MISTAKE_ONE_STEP) ||
           is_hidden_by(exam, MISTAKE_WRONG_SPEED) || is_hidden_by(exam, MISTAKE_SLOW_MOTION);
}

void judge_timescale(Exam *exam) {
    const Trial *const trial = &exam->trials[TRIAL_TIMESCALE];
    bool can_be_told = true;
    if (!was_found(exam, MISTAKE_VARIABLE_STEP) && !steps_agree(trial->least_dt, trial->most_dt)) {
        record_mistake(exam, MISTAKE_SCALED_DT, TRIAL_TIMESCALE,
                       "Its step of %.5g ms became %.5g ms and %.5g ms at timescales 0.5 and 2, so "
                       "slow motion changes the result.",
                       step_of(exam) * 1000, trial->least_dt * 1000, trial->most_dt * 1000);
    } else {
        can_be_told =
            is_within_reach(exam, frame_length(exam, TRIAL_TIMESCALE)) && judge_speeds(exam);
    }
    look_for_steps_in_pause(exam);
    if (!can_be_told && !was_found(exam, MISTAKE_NO_TIMESCALE) && is_hidden_by_lost_time(exam)) {
        return;
    }
    approve_part(exam, "follows a timescale of 0.5%s",
                 can_reach_double_speed(exam) ? " and of 2" : "");
}

void judge_pause(Exam *exam) {
    const FrameRange before = settled_third(exam, TRIAL_PAUSE, 0);
    const FrameRange paused = settled_third(exam, TRIAL_PAUSE, 1);
    const FrameRange after = third_of(exam, TRIAL_PAUSE, 2);
    if (paused.steps > 1 && is_hidden_by(exam, MISTAKE_NO_TIMESCALE)) {
        return;
    }
    const double length = frame_length(exam, TRIAL_PAUSE);
    const double usual_most = fmax(1.5 * before.most_stepped, length + exam->dt + CLOCK_GRAIN);
    const double first = after.first ? after.first->stepped : 0;
    const double gain = after.stepped - calm_speed(exam) * after.real;
    const double slack =
        3 * exam->dt + CLOCK_GRAIN + (calm_speed(exam) == 1 ? 0.01 : 0.1) * after.stepped;
    if (first > usual_most || gain > slack) {
        record_mistake(exam, MISTAKE_PAUSE_BURST, TRIAL_PAUSE,
                       "After a pause of %.0f s, a frame of %.3g ms ran %.4g ms of game time, and "
                       "%.0f s ran %.2f s.",
                       exam->third, length * 1000, first * 1000, exam->third, after.stepped);
    }
    approve_part(exam, "takes no step in a pause of %.0f s, and does not catch up afterwards",
                 exam->third);
}
