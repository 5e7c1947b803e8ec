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

typedef enum { DELTAS_RAW, DELTAS_MEAN, DELTAS_SNAP, DELTAS_GUARDED_MEAN, DELTAS_REFRESHES } Deltas;

/* What `max_delta` limits. */
typedef enum {
    CLAMP_FRAME,         /* the frame's length, before the timescale */
    CLAMP_FRAME_OR_STEP, /* the same, but never to less than dt */
    CLAMP_ACCUMULATOR,   /* all the time that is owed, but never to less than dt */
    CLAMP_FEED,          /* what the ticks get, after the timescale; frame rules see all */
} ClampTarget;

/* What the timescale multiplies. */
typedef enum {
    SCALE_TIME,        /* the frame's length, for the ticks and the frame rules alike */
    SCALE_DT,          /* each step's length, and the frame rules' dt */
    SCALE_ACCUMULATOR, /* only what goes into the accumulator, if there is one */
} ScaleTarget;

/* What frame rules get for dt. */
typedef enum {
    FRAME_DT_DELTA, /* the frame's length, filtered and scaled */
    FRAME_DT_KEPT,  /* that, less what the cap dropped */
    FRAME_DT_STEPS, /* the sum of the frame's steps */
} FrameDt;

/* All zeros is no limit. */
typedef struct {
    Span shortest, longest;
} SpanRange;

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

typedef struct {
    Ratio hz;
    Ratio timescale;
    int64_t max_steps; /* or MAX_STEPS_AUTO, MAX_STEPS_OFF */
    Interp interp;
    StepMode step;
    Span max_delta; /* 0: no clamp */
    Deltas deltas;
    SpanRange delta_range; /* a frame's length is held to this before all else */
    ClampTarget clamp_on;
    ScaleTarget timescale_on;
    FrameDt frame_dt;
    double jitter_fix;   /* the share of a step that may be lent to a frame; 0: none */
    bool waits_for_tick; /* a frame sleeps until a fixed step is due */
    Lasting press_lasts; /* until one tick has taken it, or for all ticks of its frame */
    Engine engine;       /* only for its name and words: what it does is in the other members */
    Pattern frames;      /* empty: the real frames, or 60 a second when headless */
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

/* Whether the timescale stretches each step, in place of what is fed. */
static inline bool loop_scales_dt(const LoopDef *def) {
    return has_fault(def->faults, FAULT_SCALE_DT) || def->timescale_on == SCALE_DT;
}

/* Whether each tick sees the presses of its own frame, and no others. */
static inline bool loop_polls_input(const LoopDef *def) {
    return has_fault(def->faults, FAULT_FRAME_INPUT) || def->press_lasts == LASTS_FRAME;
}

/* The filter that is in force: whole refreshes are counted only under vsync. */
static inline Deltas loop_deltas(const LoopDef *def) {
    return def->deltas == DELTAS_REFRESHES && def->vsync != VSYNC_ON ? DELTAS_RAW : def->deltas;
}

/* Whether a frame's length, unless it is clamped, reaches an accumulator as it was read. */
static inline bool loop_feeds_as_read(const LoopDef *def) {
    return def->step == STEP_FIXED && loop_deltas(def) == DELTAS_RAW && def->jitter_fix == 0;
}

/* Whether it looks the same on any frames that stay below its cap. */
static inline bool loop_is_plain(const LoopDef *def) {
    return loop_feeds_as_read(def) && def->faults == 0 && !def->waits_for_tick &&
           def->press_lasts == LASTS_TICK && !span_is_positive(def->delta_range.shortest);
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
