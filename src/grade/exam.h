/* The trials of one program, and what the judges of its parts share. */
#ifndef GRADE_EXAM_H
#define GRADE_EXAM_H

#include "ticklab/grade/grade.h"
#include "ticklab/guest/guest.h"
#include "ticklab/scene/key.h"

/* trials.c */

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

typedef enum {
    /* Steady frame rates, in the order in which evidence is looked for. */
    TRIAL_60,
    TRIAL_144,
    TRIAL_30,
    TRIAL_15,
    TRIAL_NTSC,
    TRIAL_1000,
    TRIAL_NOISE,
    /* These fit the loop's own dt. From the calm one on, two frames are shorter than a step, so
     * that no cap can act unless something has gone wrong. */
    TRIAL_REMAINDER, /* three runs of frames, each shorter than a step */
    TRIAL_CALM,
    TRIAL_FREEZE,
    TRIAL_OVERLOAD,
    TRIAL_TIMESCALE, /* thirds at 1, 1/2 and 2 */
    TRIAL_PAUSE,     /* in the middle third */
    TRIAL_OLD_CLOCK,
    TRIAL_MIN_FPS,     /* from a fresh start */
    TRIAL_LONG_FRAMES, /* each is worth several steps, however the loop smooths them */
    TRIAL_COUNT
} TrialId;

enum { OLD_CLOCK_DAYS = 20, REMAINDER_FRAMES = 60 };

/* A clock that counts whole milliseconds is a right one, and a reading of it may be this far off.
 */
#define CLOCK_GRAIN 1.1e-3
/* A loop that takes 59.94 for 60, or prints dt to four places, is off by less than this share. */
#define SPEED_TOLERANCE 0.0025

typedef struct {
    Marks *marks;
    const Exercise *exercise;
    Candidate candidate;
    MarkTrial trials[TRIAL_COUNT];
    Text old_clock_failure, last_remark;
    /* Game time that it ran while real time passed and the given clock stood still; else 0. */
    double own_clock_stepped, own_clock_waited;
    bool takes_steps;
    bool has_fixed_dt; /* at the steady rates and under noise */
    int64_t substeps;  /* it takes its steps this many at a time */
    double dt;         /* of those together. Without a fixed one, the usual one, as a yardstick */
    double period;     /* the real time from step to step, if that is less than dt */
    double third;      /* of the trials that have thirds */
    double freeze;     /* its length */
    LoopPart part;     /* that is being judged */
} Exam;

/* trials.c. Returns false if the program could not be marked. */
bool exam_sit(Exam *exam);
/* For a fresh start at a steady frame rate, for at least so long. */
Setup steady_setup(const Exam *exam, double fps, double seconds);

bool steps_agree(double a, double b);
bool keeps_time(const Exam *exam, FrameRange window);
/* Of a whole trial at a steady frame rate and timescale, counted from its first frame. */
bool keeps_time_throughout(const Exam *exam, const MarkTrial *trial);
/* When nothing happens: exactly 1, unless it does not keep time. */
double calm_speed(const Exam *exam);
/* In one frame, at a timescale of 1. Substeps count as one. */
int64_t most_steps(const Exam *exam);
/* Whether the loop can keep up with frames this long. Past its cap, a right one slows down. */
bool is_within_reach(const Exam *exam, double length);
/* Whether it stands still or leaps on calm frames. */
bool is_wild(const Exam *exam);
FrameRange frozen_frame(const Exam *exam);
FrameRange after_freeze(const Exam *exam);
/* The game time that it ran after the freeze, beyond what that time was good for. */
double race_after_freeze(const Exam *exam);
/* By then even a loop that smooths its feed has come to rest. */
FrameRange late_in_pause(const Exam *exam);

/* verdicts.c: on the present part. `shown_by` is TRIAL_COUNT if no trial shows it. */
void find(Exam *exam, Mistake mistake, TrialId shown_by, const char *evidence, ...) PRINTF_LIKE(4);
/* For a mistake that was just found, where the usual advice would mislead. */
void advise(Exam *exam, Mistake mistake, const char *likely_line, const char *fix);
/* Unless something was found in it. */
void approve(Exam *exam, const char *remark, ...) PRINTF_LIKE(2);
/* If that mistake was found, the part is left unjudged. */
bool is_hidden_by(Exam *exam, Mistake mistake);

static inline bool was_found(const Exam *exam, Mistake mistake) {
    return exam->marks->found & MISTAKE_BIT(mistake);
}

static inline double step_of(const Exam *exam) {
    return exam->dt / (double)exam->substeps;
}

static inline bool reads_own_clock(const Exam *exam) {
    return exam->own_clock_stepped > 0;
}

/* Of the trial's first frames. */
static inline double frame_length(const Exam *exam, TrialId id) {
    return span_seconds(exam->trials[id].setup.frames[0].length);
}

static inline double frame_rate(const Exam *exam, TrialId id) {
    return 1 / frame_length(exam, id);
}

static inline FrameRange settled(const Exam *exam, TrialId id) {
    return trial_settled(&exam->trials[id], 0, HUGE_VAL);
}

/* pace.c, hitches.c and smoothness.c */
typedef void Judge(Exam *exam);
Judge judge_step, judge_accumulator, judge_cap, judge_timescale, judge_pause, judge_alpha,
    judge_clock;

#endif
