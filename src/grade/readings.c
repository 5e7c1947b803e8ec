/* What several judges read from the trials. */
#include "exam.h"

/* A slow loop is taken to follow frames up to this long: those of 60 fps, under noise too. */
#define SHORTEST_CLAMP 0.017
/* A loop that smooths its clock runs late by a few frames, which is no loss of time. */
enum { SMOOTHING_FRAMES = 6 };

bool steps_agree(double a, double b) {
    return fabs(a - b) <= 2 * GUEST_DT_TOLERANCE + 1e-3 * a;
}

bool keeps_time(const Exam *exam, FrameRange window) {
    return fabs(window.stepped - window.real) <=
           exam->dt + CLOCK_GRAIN + SPEED_TOLERANCE * window.real;
}

bool keeps_time_throughout(const Exam *exam, const MarkTrial *trial) {
    const double scale = ratio_value(setup_timescale(&trial->setup));
    const FrameRange whole = trial_whole(trial);
    const FrameRange late = trial_settled(trial, 0, HUGE_VAL);
    if (!late.first) {
        return false;
    }
    /* Where the timescale is on dt, a step is as much longer. */
    const double slack =
        fmax(1, scale) * (exam->dt + CLOCK_GRAIN) + SPEED_TOLERANCE * scale * late.real;
    const double lateness = SMOOTHING_FRAMES * scale * late.first->length;
    return fabs(late.stepped - scale * late.real) <= slack &&
           fabs(whole.stepped - scale * whole.real) <= slack + lateness;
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
