/* Judges the step and the accumulator: whether the loop takes in all of the time at any frame rate,
 * and uses it up in equal steps. */
#include "exam.h"

/* A loop clears its accumulator if this share of the gaps between its steps fit that pattern. */
#define MATCHING_SHARE 0.9
/* A loop without an accumulator rounds each frame down to whole steps. If that is at least one
 * step, it keeps about half of the time or more. */
#define LEAST_SPEED_WITHOUT_ACCUMULATOR 0.4

/* Returns false if every step at a timescale of 1 had the same length. */
static bool find_variable_step(Exam *exam) {
    TrialId shortest = TRIAL_COUNT;
    TrialId longest = TRIAL_COUNT;
    const Trial *const trials = exam->trials;
    for (TrialId id = 0; id <= (exam->has_fixed_dt ? TRIAL_OVERLOAD : TRIAL_NOISE); id++) {
        if (trials[id].most_dt > 0) {
            shortest = shortest == TRIAL_COUNT || trials[id].least_dt < trials[shortest].least_dt
                           ? id
                           : shortest;
            longest = longest == TRIAL_COUNT || trials[id].most_dt > trials[longest].most_dt
                          ? id
                          : longest;
        }
    }
    if (steps_agree(trials[shortest].least_dt, trials[longest].most_dt)) {
        return false;
    }
    /* At a steady 60 fps variable steps look like fixed ones, so the noisy trial is shown. */
    record_mistake(exam, MISTAKE_VARIABLE_STEP, longest == TRIAL_60 ? TRIAL_NOISE : longest,
                   "Its steps were from %.4g ms to %.4g ms long, as the frames were, so no two "
                   "machines get the same result.",
                   trials[shortest].least_dt * 1000, trials[longest].most_dt * 1000);
    return true;
}

static void find_no_steps(Exam *exam) {
    const bool has_remark = exam->last_remark.length > 0;
    record_mistake(exam, MISTAKE_WRONG_SPEED, TRIAL_60,
                   "It took no step at all, at any rate from 15 to 1000 fps.%s%s",
                   has_remark ? " Its last other line was: " : "", text_string(&exam->last_remark));
    replace_advice(exam, MISTAKE_WRONG_SPEED,
                   "no update, one in other words, or a dt of 1 / 60 in integers",
                   "write a line such as `update 0.016667` for each step");
}

/* Steps that come in groups may meet the rate singly or as a group. */
static void look_for_wrong_rate(Exam *exam) {
    const double hz = exam->exercise->hz;
    const double slack = SPEED_TOLERANCE + GUEST_DT_TOLERANCE * hz;
    if (hz > 0 && exam->has_fixed_dt && fabs(step_of(exam) * hz - 1) > slack &&
        fabs(exam->dt * hz - 1) > slack) {
        record_mistake(exam, MISTAKE_WRONG_RATE, TRIAL_60,
                       "Its steps were %.5g ms long, which is %.5g Hz. The exercise asks for %.5g "
                       "Hz, which is %.5g ms.",
                       step_of(exam) * 1000, 1 / step_of(exam), hz, 1000 / hz);
    }
}

void judge_step(Exam *exam) {
    const FrameRange short_frames =
        trial_window(&exam->trials[TRIAL_REMAINDER], exam->period, HUGE_VAL);
    if (reads_own_clock(exam)) {
        record_mistake(
            exam, MISTAKE_OWN_CLOCK, TRIAL_COUNT,
            "While NOW stood still and %.1f s passed on the real clock, it ran %.2f s of game "
            "time. The machines that it is marked on are simulated, so only NOW tells their time.",
            exam->own_clock_waited, exam->own_clock_stepped);
    } else if (!exam->takes_steps) {
        find_no_steps(exam);
    } else if (!find_variable_step(exam) && short_frames.least_steps > 0 &&
               short_frames.least_steps == short_frames.most_steps) {
        record_mistake(exam, MISTAKE_PER_FRAME, TRIAL_144,
                       "Every frame simulated %.5g ms, whatever its length. So the speed was %.2fx "
                       "at 30 fps and %.2fx at 144 fps.",
                       short_frames.most_stepped * 1000, window_speed(settled(exam, TRIAL_30)),
                       window_speed(settled(exam, TRIAL_144)));
    }
    look_for_wrong_rate(exam);
    approve_part(exam, "always %.5g ms, which is %.5g Hz", step_of(exam) * 1000, 1 / step_of(exam));
}

/* The first steady trial that is within the loop's reach and in which it does not keep time, or
 * TRIAL_COUNT. */
static TrialId trial_out_of_time(const Exam *exam) {
    for (TrialId id = 0; id <= TRIAL_NOISE; id++) {
        const double longest =
            frame_length(exam, id) + 2 * real_seconds(exam->trials[id].setup.jitter);
        if (is_within_reach(exam, longest) && !keeps_time(exam, settled(exam, id))) {
            return id;
        }
    }
    return TRIAL_COUNT;
}

/* If the accumulator is cleared after each step, the next one always comes after the same number of
 * frames: as many as it takes to fill dt. */
static bool waits_as_if_cleared(const Sample *frames, double period) {
    const int64_t wanted = (int64_t)ceil(period / frames[0].length);
    int waits = 0;
    int matches = 0;
    for (int i = 0, last = -1; i < REMAINDER_FRAMES; i++) {
        if (frames[i].steps > 0) {
            waits += last >= 0;
            matches += last >= 0 && i - last == wanted;
            last = i;
        }
    }
    return waits > 0 && matches >= MATCHING_SHARE * waits;
}

/* Without any accumulator, equal frames get equal steps, and short ones none. */
static bool has_no_memory(const Sample *frames) {
    bool is_constant = true;
    for (int i = 2; i < REMAINDER_FRAMES; i++) {
        is_constant = is_constant && frames[i].steps == frames[1].steps;
    }
    return is_constant;
}

static bool loses_remainder(const Exam *exam) {
    const Trial *const trial = &exam->trials[TRIAL_REMAINDER];
    bool is_cleared = trial->samples.count >= MOST_SETUP_ITEMS * REMAINDER_FRAMES;
    bool lacks_accumulator =
        is_cleared && trial_out_of_time(exam) != TRIAL_COUNT &&
        window_speed(settled(exam, TRIAL_15)) > LEAST_SPEED_WITHOUT_ACCUMULATOR;
    for (size_t run = 0; run < MOST_SETUP_ITEMS; run++) {
        const Sample *const frames = trial->samples.items + run * REMAINDER_FRAMES;
        is_cleared = is_cleared && waits_as_if_cleared(frames, exam->period);
        lacks_accumulator = lacks_accumulator && has_no_memory(frames);
    }
    return is_cleared || lacks_accumulator;
}

static void find_lost_remainder(Exam *exam) {
    const TrialId steady = trial_out_of_time(exam);
    const TrialId id = steady != TRIAL_COUNT ? steady : TRIAL_REMAINDER;
    const FrameRange window = settled(exam, id);
    record_mistake(exam, MISTAKE_LOST_REMAINDER, id,
                   "What was left of a frame never counted towards the next step. At %.4g fps it "
                   "ran %.2f s of game in %.2f s, which is %.2fx.",
                   frame_rate(exam, id), window.stepped, window.real, window_speed(window));
}

/* A loop with a long step may clamp or skip the frames of TRIAL_REMAINDER. If it clears its
 * accumulator, that still shows under noise: each step comes in the first frame that ends a whole
 * period after the step before, and never sooner. Returns false unless that loses too much time. */
static bool find_lost_remainder_under_noise(Exam *exam) {
    const FrameRange window = trial_whole(&exam->trials[TRIAL_NOISE]);
    const Sample *previous = NULL;
    double waited = 0;
    double longest_frame = 0;
    int waits = 0;
    for (const Sample *frame = window.first; frame < window.past; frame++) {
        if (frame->steps > 0 && previous) {
            const double lateness = frame->end - previous->end - exam->period;
            if (lateness < -CLOCK_GRAIN || lateness > frame->length + CLOCK_GRAIN) {
                return false;
            }
            waited += frame->end - previous->end;
            waits++;
        }
        longest_frame = fmax(longest_frame, frame->length);
        previous = frame->steps > 0 ? frame : previous;
    }
    const bool loses_time =
        exam->period > longest_frame &&
        waited - waits * exam->period > longest_frame + CLOCK_GRAIN + SPEED_TOLERANCE * waited;
    if (loses_time) {
        record_mistake(exam, MISTAKE_LOST_REMAINDER, TRIAL_NOISE,
                       "What was left of a frame never counted towards the next step. At about "
                       "%.4g fps, its steps of %.4g ms came every %.4g ms.",
                       frame_rate(exam, TRIAL_NOISE), exam->dt * 1000, waited / waits * 1000);
    }
    return loses_time;
}

/* Whether it took two steps within one step's time just after the freeze. It can do so only if it
 * kept more than a step in its accumulator. */
static bool catches_up_at_once(const Exam *exam) {
    const FrameRange frozen = frozen_frame(exam);
    const double end = frozen.first ? frozen.first->end : 0;
    return trial_window(&exam->trials[TRIAL_FREEZE], end, end + 0.9 * exam->period).steps >
           exam->substeps;
}

static void look_for_one_step(Exam *exam) {
    const FrameRange slow = settled(exam, TRIAL_30);
    const double race = race_after_freeze(exam);
    if (most_steps(exam) > 1 || is_erratic(exam) ||
        trial_whole(&exam->trials[TRIAL_LONG_FRAMES]).most_steps > exam->substeps) {
        return;
    }
    if (window_speed(slow) < 1 && !keeps_time(exam, slow) &&
        frame_length(exam, TRIAL_30) > exam->dt) {
        record_mistake(
            exam, MISTAKE_ONE_STEP, TRIAL_30,
            "No frame ever had two steps. At 30 fps each needs %.2g, so the game ran at %.2fx.",
            frame_length(exam, TRIAL_30) / exam->dt, window_speed(slow));
    } else if (race > 3 * exam->dt || catches_up_at_once(exam)) {
        record_mistake(exam, MISTAKE_ONE_STEP, TRIAL_FREEZE,
                       "No frame ever had two steps, not even one of %.0f s. It took the rest in "
                       "the frames after that.",
                       exam->freeze);
    }
}

static void record_wrong_speed(Exam *exam, TrialId id, FrameRange window) {
    record_mistake(exam, MISTAKE_WRONG_SPEED, id,
                   "At %.4g fps it ran %.3f s of game time in %.3f s, which is %.3fx.",
                   frame_rate(exam, id), window.stepped, window.real, window_speed(window));
}

/* keeps_time has to allow for a whole step in the accumulator, which hides much if the step is
 * long. From one frame with a step to another, the accumulator differs by less than a frame. */
static void look_for_drift_between_steps(Exam *exam) {
    const FrameRange late = settled(exam, TRIAL_60);
    const double length = frame_length(exam, TRIAL_60);
    double first = HUGE_VAL;
    double last = 0;
    for (const Sample *frame = late.first; frame < late.past; frame++) {
        first = frame->steps > 0 ? fmin(first, frame->end) : first;
        last = frame->steps > 0 ? frame->end : last;
    }
    const FrameRange window = trial_window(&exam->trials[TRIAL_60], first, last);
    if (exam->dt > length && is_within_reach(exam, length) &&
        fabs(window.stepped - window.real) > length + CLOCK_GRAIN + SPEED_TOLERANCE * window.real) {
        record_wrong_speed(exam, TRIAL_60, window);
    }
}

void judge_accumulator(Exam *exam) {
    if (exam->has_fixed_dt && loses_remainder(exam)) {
        find_lost_remainder(exam);
        return;
    }
    if (exam->has_fixed_dt) {
        if (find_lost_remainder_under_noise(exam)) {
            return;
        }
        look_for_one_step(exam);
    }
    const TrialId id = trial_out_of_time(exam);
    if (id != TRIAL_COUNT) {
        const FrameRange window = settled(exam, id);
        record_wrong_speed(exam, id, window);
        if (is_erratic(exam) && fabs(window_speed(window) - 1) > 0.25) {
            replace_advice(exam, MISTAKE_WRONG_SPEED,
                           "no `last = now`, milliseconds beside seconds, or a clock in an integer",
                           "delta = now - last; last = now, with all times in one unit");
        }
    } else if (exam->has_fixed_dt || !is_hidden_by(exam, MISTAKE_VARIABLE_STEP)) {
        look_for_drift_between_steps(exam);
        approve_part(exam, "carries the remainder over, at steady frame rates and under noise");
    }
}
