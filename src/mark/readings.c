/* What several judges read from the trials. */
#include "exam.h"

/* A loop that takes 59.94 for 60, or prints dt to four places, is off by less than this share. */
#define SPEED_TOLERANCE 0.0025
#define SHORTEST_CLAMP 0.034

bool steps_agree(double a, double b) {
    return fabs(a - b) <= 2 * GUEST_DT_TOLERANCE + 1e-3 * a;
}

bool keeps_time(const Exam *exam, FrameRange window) {
    return fabs(window.stepped - window.real) <=
           exam->dt + CLOCK_GRAIN + SPEED_TOLERANCE * window.real;
}

double calm_speed(const Exam *exam) {
    const FrameRange calm = settled(exam, TRIAL_CALM);
    return keeps_time(exam, calm) ? 1 : window_speed(calm);
}

int64_t most_steps(const Exam *exam) {
    int64_t most = 0;
    for (TrialId id = 0; id <= TRIAL_FREEZE; id++) {
        most = int64_max(most, trial_whole(&exam->trials[id]).most_steps);
    }
    return most / exam->substeps;
}

/* The last step of the most that were seen may have come from a remainder. A slow loop that never
 * takes two may have a clamp that is shorter than its step. */
bool is_within_reach(const Exam *exam, double length) {
    const double steps = (double)most_steps(exam) - 1;
    if (!exam->has_fixed_dt) {
        return length <= exam->dt * 1.01;
    }
    return length <= (steps > 0 ? steps * exam->dt : fmin(0.95 * exam->dt, SHORTEST_CLAMP));
}

bool is_wild(const Exam *exam) {
    const FrameRange calm = settled(exam, TRIAL_CALM);
    const double calm_most = exam->dt + frame_length(exam, TRIAL_CALM) + CLOCK_GRAIN;
    return calm.steps == 0 || calm.most_stepped > 2 * calm_most;
}

/* The long frame ends a second after its own length. */
FrameRange frozen_frame(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_FREEZE], exam->freeze,
                        1 + exam->freeze + frame_length(exam, TRIAL_FREEZE) / 2);
}

FrameRange after_freeze(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_FREEZE],
                        1 + exam->freeze + frame_length(exam, TRIAL_FREEZE) / 2, HUGE_VAL);
}

double race_after_freeze(const Exam *exam) {
    const FrameRange after = after_freeze(exam);
    return after.stepped - calm_speed(exam) * after.real;
}

FrameRange late_in_pause(const Exam *exam) {
    return trial_window(&exam->trials[TRIAL_PAUSE], 1.5 * exam->third, 1.9 * exam->third);
}
