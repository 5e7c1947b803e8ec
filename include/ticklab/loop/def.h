/* The settings of a loop and of the simulated machine that it runs on. */
#ifndef TICKLAB_LOOP_DEF_H
#define TICKLAB_LOOP_DEF_H

#include <stddef.h>

#include "ticklab/base/time.h"

#define HZ_MIN ((Ratio){1, 10})
#define HZ_MAX ((Ratio){100000, 1})
#define TIMESCALE_MIN ((Ratio){1, 64})
#define TIMESCALE_MAX ((Ratio){64, 1})

enum { MAX_STEPS_AUTO = 0, MAX_STEPS_OFF = -1 };

typedef enum { INTERP_ON, INTERP_OFF, INTERP_EXTRAPOLATE } Interp;

typedef enum { STEP_FIXED, STEP_VARIABLE, STEP_SEMI_FIXED, STEP_PER_FRAME } StepMode;

typedef enum {
    FAULT_ROUND_VELOCITY,
    FAULT_NO_SNAP,
    FAULT_ANGLE_WRAP,
    FAULT_EARLY_CAMERA,
    FAULT_KEEP_DEBT,
    FAULT_SCALE_DT,
    FAULT_SKIP_PAUSE,
    FAULT_FRAME_INPUT,
    FAULT_WALL_CLOCK,
    FAULT_FLOAT_TIME,
    FAULT_COUNT
} Fault;

/* Bit n stands for Fault n. */
typedef uint32_t FaultSet;

typedef struct {
    Span length;    /* above 0 */
    int64_t repeat; /* 1 or more */
} PatternItem;

/* A list of lengths of time. It does not own its items. */
typedef struct {
    const PatternItem *items;
    size_t count;
} Pattern;

/* What someone else's loop did in one frame of a recording. */
typedef struct {
    int64_t steps;
    double alpha;
} Answer;

/* It does not own its items. */
typedef struct {
    const Answer *items;
    size_t count;
} Answers;

typedef struct {
    Ratio hz;
    Ratio timescale;
    int64_t max_steps; /* or MAX_STEPS_AUTO, MAX_STEPS_OFF */
    Interp interp;
    StepMode step;
    Pattern frames; /* empty: the real frames, or 60 a second when headless */
    Span jitter;
    Span step_cost;
    Span uptime;
    FaultSet faults;
} LoopDef;

LoopDef loop_def_default(void);
/* The most ticks in a frame, or INT64_MAX where there is no cap. */
int64_t loop_cap(const LoopDef *def);

static inline bool has_fault(FaultSet faults, Fault fault) {
    return faults >> fault & 1;
}

static inline bool loop_is_wrong(const LoopDef *def) {
    return def->step != STEP_FIXED || def->faults != 0;
}

/* As written after `bug=`. */
const char *fault_name(Fault fault);
/* What it does, in one line. */
const char *fault_summary(Fault fault);

#endif
