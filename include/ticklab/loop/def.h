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

typedef enum { DELTAS_RAW, DELTAS_MEAN, DELTAS_SNAP } Deltas;

typedef enum { VSYNC_OFF, VSYNC_ON, VSYNC_VRR } Vsync;

typedef enum {
    ENGINE_NONE,
    ENGINE_UNITY,
    ENGINE_UNREAL,
    ENGINE_GODOT,
    ENGINE_BEVY,
    ENGINE_MONOGAME,
    ENGINE_LOVE,
    ENGINE_PHASER,
    ENGINE_BULLET,
    ENGINE_COUNT
} Engine;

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
    FAULT_WHOLE_MS,
    FAULT_WHOLE_MS_SLEEP,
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
    Span max_delta; /* 0: no clamp */
    Deltas deltas;
    Engine engine;  /* its ways that no setting describes */
    Pattern frames; /* empty: the real frames, or 60 a second when headless */
    Span jitter;
    Span step_cost;
    Span uptime;
    Ratio display, limit; /* all zeros: off */
    Vsync vsync;
    FaultSet faults;
} LoopDef;

LoopDef loop_def_default(void);
/* The most ticks in a frame, or INT64_MAX where there is no cap. */
int64_t loop_cap(const LoopDef *def);

static inline bool has_fault(FaultSet faults, Fault fault) {
    return faults >> fault & 1;
}

/* Whether it looks the same on any frames that stay below its cap. */
static inline bool loop_is_plain(const LoopDef *def) {
    return def->step == STEP_FIXED && def->faults == 0 && def->deltas == DELTAS_RAW &&
           def->engine == ENGINE_NONE;
}

/* Whether the timescale stretches each step, in place of what is fed. */
static inline bool loop_scales_dt(const LoopDef *def) {
    return has_fault(def->faults, FAULT_SCALE_DT) || def->engine == ENGINE_GODOT;
}

/* Vsync needs one, so it brings one. */
static inline bool has_display(const LoopDef *def) {
    return def->display.num > 0 || def->vsync != VSYNC_OFF;
}

/* Whether a frame may wait after its work. */
static inline bool is_paced(const LoopDef *def) {
    return has_display(def) || def->limit.num > 0;
}

/* 1/60 s where no rate is given. */
Span display_period(const LoopDef *def);

/* As written after `bug=`. */
const char *fault_name(Fault fault);
/* What it does, in one line. */
const char *fault_summary(Fault fault);

#endif
