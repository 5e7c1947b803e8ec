/* Grades someone's game loop by what it does on simulated machines. There is no single right
 * answer: any rate, arithmetic, cap or clamp passes if the loop keeps time, which means that its
 * game time keeps pace with the clock. */
#ifndef TICKLAB_GRADE_GRADE_H
#define TICKLAB_GRADE_GRADE_H

#include "ticklab/guest/guest.h"

/* The order is that of a report: a mistake comes before those that it may hide. */
typedef enum {
    MISTAKE_OWN_CLOCK,
    MISTAKE_VARIABLE_STEP,
    MISTAKE_PER_FRAME,
    MISTAKE_WRONG_RATE,
    MISTAKE_LOST_REMAINDER,
    MISTAKE_ONE_STEP,
    MISTAKE_WRONG_SPEED,
    MISTAKE_NO_CAP,
    MISTAKE_KEPT_DEBT,
    MISTAKE_SLOW_MOTION,
    MISTAKE_SCALED_DT,
    MISTAKE_NO_TIMESCALE,
    MISTAKE_PAUSE_BURST,
    MISTAKE_NO_INTERPOLATION,
    MISTAKE_BAD_ALPHA,
    MISTAKE_COARSE_CLOCK,
    MISTAKE_COUNT
} Mistake;

typedef uint32_t MistakeSet;

#define MISTAKE_BIT(mistake) ((MistakeSet)1 << (mistake))

typedef struct {
    const char *name, *summary;
    const char *likely_line, *fix;
    const char *lesson; /* a command that explains it */
} MistakeInfo;

enum { USUAL_MIN_FPS = 30 };

/* What an exercise asks for. */
typedef struct {
    double hz;         /* 0: any rate will do */
    double min_fps;    /* the slowest machine on which the loop must keep time */
    MistakeSet waived; /* these are reported, but do not fail the loop */
} Exercise;

/* The frame rates and timescales at which a loop kept time. All zeros: there are none. */
typedef struct {
    double min_fps, max_fps;
    double min_timescale, max_timescale; /* at `timescale_fps` */
    double timescale_fps;
} KeptTime;

/* The parts of a loop, which are graded separately and in this order. */
typedef enum {
    PART_STEP,
    PART_ACCUMULATOR,
    PART_CAP,
    PART_TIMESCALE,
    PART_PAUSE,
    PART_ALPHA,
    PART_CLOCK,
    PART_COUNT
} LoopPart;

typedef struct {
    const char *name;
    int points;
} LoopPartInfo;

typedef enum {
    GRADE_HIDDEN, /* it cannot be judged until another mistake is fixed */
    GRADE_RIGHT,
    GRADE_WRONG,
} Grade;

/* What a report says about one mistake that was found. */
typedef struct {
    LoopPart part; /* in which it was found */
    const char *likely_line, *fix;
    Text evidence;
    Text options; /* the command-line options of a run that shows it; empty if none would */
} Finding;

typedef struct {
    const char *command;
    Text error;       /* if not empty, it could not be marked */
    Text last_output; /* after an error: the last few lines that the program wrote */
    Grade grades[PART_COUNT];
    Text remarks[PART_COUNT];        /* on a part that has no finding */
    MistakeSet found, waived;        /* `waived` is a subset of `found` */
    Finding findings[MISTAKE_COUNT]; /* the details of those that were found */
    KeptTime kept;
} Marks;

/* `command` must outlive the marks. */
Marks mark_loop(const char *command, const Exercise *exercise, Interruption *interruption);
void marks_free(Marks *marks);
/* All of a part's points if it is right, and else none. */
int marks_points(const Marks *marks, LoopPart part);
/* Their sum, from 0 to 100. */
int marks_score(const Marks *marks);

/* Whether the program could be marked at all. */
static inline bool marks_are_given(const Marks *marks) {
    return marks->error.length == 0;
}

static inline bool marks_pass(const Marks *marks) {
    return marks_are_given(marks) && marks->found == marks->waived;
}

const MistakeInfo *mistake_info(Mistake mistake);
const LoopPartInfo *loop_part_info(LoopPart part);

#endif
