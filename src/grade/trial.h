/* One run of the program on one simulated machine, and sums over its frames. Times are seconds. */
#ifndef GRADE_TRIAL_H
#define GRADE_TRIAL_H

#include "ticklab/grade/grade.h"
#include "ticklab/guest/guest.h"
#include "ticklab/scene/key.h"

enum { MOST_SETUP_ITEMS = 3 };

/* It can be given as options, so that --loop shows the same run. */
typedef struct {
    PatternItem frames[MOST_SETUP_ITEMS]; /* those that repeat at least once */
    RealTime jitter, step_cost, uptime;
    Ratio timescale;                      /* all zeros: 1 */
    TimedPress presses[MOST_SETUP_ITEMS]; /* those after time 0: pause, slower or faster */
    double seconds;
    RealTime real_wait; /* on the real clock, before each frame; this alone has no option */
} Setup;

/* Before any key changes it. */
static inline Ratio setup_timescale(const Setup *setup) {
    return setup->timescale.num > 0 ? setup->timescale : (Ratio){1, 1};
}

typedef struct {
    double end, length;
    int64_t steps;
    double stepped; /* their sum */
    double alpha;
} Sample;

typedef struct {
    Setup setup;
    ARRAY_OF(Sample) samples;
    double least_dt, most_dt; /* 0 if it took no step */
} MarkTrial;

/* A program that is running, and what its clock reads. */
typedef struct {
    Guest *guest;
    RealTime clock;
    Interruption *interruption;
} Candidate;

/* Starts the program afresh, with its clock at the setup's uptime. */
void trial_restart(const Setup *setup, Candidate *candidate);
/* It goes on from where the program is, and ends early if that fails. Free the samples. */
MarkTrial trial_run(Setup setup, Candidate *candidate);
/* Each option with a space before it. */
void setup_write(Text *out, const Setup *setup);

/* The frames that end after one time and up to another. */
typedef struct {
    const Sample *first, *past;
    double real, stepped;
    double most_stepped; /* in one frame */
    int64_t steps, least_steps, most_steps;
} FrameRange;

FrameRange trial_window(const MarkTrial *trial, double from, double until);
FrameRange trial_whole(const MarkTrial *trial);
/* The same without the first quarter, in which a loop that smooths its clock may settle. */
FrameRange trial_settled(const MarkTrial *trial, double from, double until);

static inline double window_speed(FrameRange window) {
    return window.real > 0 ? window.stepped / window.real : 0;
}

#endif
