/* The state of grading one program. A trial is one run of the program on one simulated machine.
 * trials.c runs them all, and then a judge function for each part of the loop reads their results.
 * Times are in seconds unless their type says otherwise. */
#ifndef GRADE_EXAM_H
#define GRADE_EXAM_H

#include "ticklab/grade/grade.h"
#include "ticklab/guest/guest.h"
#include "ticklab/scene/key.h"

enum { MOST_SETUP_ITEMS = 3 };

/* A trial's machine and keys. It can be written as options, so that --loop shows the same run. */
typedef struct {
    PatternItem frames[MOST_SETUP_ITEMS]; /* an item with a `repeat` of 0 is unused */
    RealTime jitter, step_cost, uptime;
    Ratio timescale;                      /* all zeros: 1 */
    TimedPress presses[MOST_SETUP_ITEMS]; /* pause, slower or faster; one at time 0 is unused */
    double seconds;
    /* No option can express these two, which are on the real clock. */
    RealTime real_wait;  /* a sleep before each frame */
    RealTime real_limit; /* if above 0, the trial ends once its frames have taken this long */
} Setup;

/* One frame, and the program's answer to it. */
typedef struct {
    double end, length;
    int64_t steps;
    double stepped; /* the sum of those steps */
    double alpha;
} Sample;

typedef struct {
    Setup setup;
    ARRAY_OF(Sample) samples;
    double least_dt, most_dt; /* 0 if it took no step */
    bool was_slow;            /* it ended at its setup's `real_limit` */
} Trial;

/* Writes the setup as command-line options, with a space before each. */
void setup_write(Text *out, const Setup *setup);

/* Totals over some consecutive frames of a trial. */
typedef struct {
    const Sample *first, *past; /* both NULL if there are none */
    double real, stepped; /* the frames' total length, and the game time that was run in them */
    double most_stepped;  /* in one frame */
    int64_t steps, least_steps, most_steps;
} FrameRange;

/* The frames that end after `from` and no later than `until`. */
FrameRange trial_window(const Trial *trial, double from, double until);
FrameRange trial_whole(const Trial *trial);
/* The same without the first quarter, in which a loop that smooths its clock may settle. */
FrameRange trial_settled(const Trial *trial, double from, double until);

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
    /* These are scaled to the loop's own dt. From TRIAL_CALM to TRIAL_OLD_CLOCK, two usual frames
     * are shorter than one step, so no cap can act unless something has gone wrong. */
    TRIAL_REMAINDER,   /* three runs of frames, each shorter than a step */
    TRIAL_CALM,        /* steady fast frames, as a baseline for the trials below */
    TRIAL_FREEZE,      /* one very long frame */
    TRIAL_OVERLOAD,    /* each step costs more real time than it simulates */
    TRIAL_TIMESCALE,   /* a third of the time each at the timescales 1, 1/2 and 2 */
    TRIAL_PAUSE,       /* paused for the middle third of the time */
    TRIAL_OLD_CLOCK,   /* the clock starts at OLD_CLOCK_DAYS */
    TRIAL_MIN_FPS,     /* the slowest machine that the exercise asks for, from a fresh start */
    TRIAL_LONG_FRAMES, /* each is worth several steps, however the loop smooths them */
    TRIAL_COUNT
} TrialId;

enum { OLD_CLOCK_DAYS = 20, REMAINDER_FRAMES = 60 };

/* A clock that counts whole milliseconds is acceptable, so any reading may be off by this much. */
#define CLOCK_GRAIN 1.1e-3
/* A loop that takes 59.94 for 60, or prints dt to four places, is off by less than this share. */
#define SPEED_TOLERANCE 0.0025

typedef struct {
    Marks *marks;
    const Exercise *exercise;
    Guest *guest;
    RealTime clock; /* the last reading that the program was given */
    Interruption *interruption;
    Trial trials[TRIAL_COUNT];
    Text old_clock_failure; /* how the program failed in TRIAL_OLD_CLOCK, if it did */
    Text last_remark;       /* its last line that was not `update` or `render` */
    /* The game time that it ran while the clock that we gave it stood still, and the real time that
     * passed meanwhile. The first is 0 unless it reads a clock of its own. */
    double own_clock_stepped, own_clock_waited;
    bool takes_steps;
    bool has_fixed_dt; /* at the steady rates and under noise */
    int64_t substeps;  /* it takes its steps this many at a time */
    double dt;         /* the length of such a group; 1/60 if the steps vary */
    double period;     /* the real time from step to step, if that is less than dt */
    double third;      /* the length of a third of TRIAL_TIMESCALE and TRIAL_PAUSE */
    double freeze;     /* the length of the long frame in TRIAL_FREEZE */
    LoopPart part;     /* the part that is being judged */
} Exam;

/* Restarts the program, with its clock at the setup's uptime. */
void trial_restart(Exam *exam, const Setup *setup);
/* Runs a trial without restarting the program, and ends early if the program fails. The caller
 * frees the samples. */
Trial trial_run(Exam *exam, Setup setup);
/* Runs all the trials. Returns false if the program could not be marked. */
bool run_all_trials(Exam *exam);
/* A steady frame rate for at least `seconds`, for a program that has just been started. */
Setup steady_setup(const Exam *exam, double fps, double seconds);

/* Whether two step lengths are the same but for rounding. */
bool steps_agree(double a, double b);
bool keeps_time(const Exam *exam, FrameRange window);
/* Like keeps_time, but for all of a trial at a steady frame rate and timescale. */
bool keeps_time_throughout(const Exam *exam, const Trial *trial);
/* Game time per real time in TRIAL_CALM. It is exactly 1 if the loop keeps time. */
double calm_speed(const Exam *exam);
/* The most steps that it took in one frame at timescale 1. A group of substeps counts as one. */
int64_t most_steps(const Exam *exam);
/* Whether the loop can keep up with frames this long. Beyond its cap, even a correct loop slows
 * down. */
bool is_within_reach(const Exam *exam, double length);
/* Whether it takes no steps, or far too many at once, even in TRIAL_CALM. */
bool is_erratic(const Exam *exam);
FrameRange frozen_frame(const Exam *exam);
FrameRange after_freeze(const Exam *exam);
/* How much more game time it ran after the freeze than those frames called for. */
double race_after_freeze(const Exam *exam);
/* The later part of the pause, when even a loop that smooths its frame times has stopped. */
FrameRange late_in_pause(const Exam *exam);

/* Records a mistake in the part that is being judged, unless that mistake is recorded already.
 * `shown_by` is the trial in which a user can watch it, or TRIAL_COUNT if there is none. */
void record_mistake(Exam *exam, Mistake mistake, TrialId shown_by, const char *evidence, ...)
    PRINTF_LIKE(4);
/* Replaces the usual advice for a mistake that was just recorded, where that would mislead. */
void replace_advice(Exam *exam, Mistake mistake, const char *likely_line, const char *fix);
/* Grades the present part as right, unless a mistake was recorded in it. */
void approve_part(Exam *exam, const char *remark, ...) PRINTF_LIKE(2);
/* Whether that mistake was found. If so, the report says that it keeps the present part from being
 * judged. */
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

/* The length of the trial's first frames. */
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
