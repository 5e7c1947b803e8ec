/* The settings of a loop and of the simulated machine that it runs on. ticklab-loop(7) describes
 * each. A "delta" is the length of a frame as the loop reads it from the clock, and the "feed" is
 * the game time that the frame gives to its ticks. */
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
    CLAMP_ACCUMULATOR,   /* the accumulator plus the frame, but never to less than dt */
    CLAMP_FEED,          /* the feed, after the timescale; frame rules get the whole frame */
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
    FRAME_DT_KEPT,  /* the same, minus the time that the cap dropped */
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

/* The time that one pass through it takes. */
RealTime pattern_length(Pattern pattern);

typedef enum { NET_OFF, NET_LOCKSTEP, NET_ROLLBACK } NetMode;

/* The loop's part in a match, which ticklab-net(7) describes. */
typedef struct {
    NetMode mode;
    int64_t player;       /* from 1 */
    Span latency, jitter; /* of the packets that it sends */
    double loss;          /* the percentage of those that never arrive */
    /* These three are numbers of ticks. */
    int64_t input_delay, max_prediction, sync_test;
} NetDef;

typedef struct {
    Ratio hz;
    Ratio timescale;   /* a rule can set one below TIMESCALE_MIN, and even 0/1 */
    int64_t max_steps; /* or MAX_STEPS_AUTO, MAX_STEPS_OFF */
    Interp interp;
    StepMode step;
    Span max_delta; /* 0: no clamp */
    Deltas deltas;
    SpanRange delta_range; /* a frame's length is clamped to this before `max_delta` applies */
    ClampTarget clamp_on;
    ScaleTarget timescale_on;
    FrameDt frame_dt;
    double jitter_fix;   /* the fraction of a step that may move between frames; 0: none */
    bool waits_for_tick; /* a frame sleeps until a fixed step is due */
    Lasting press_lasts; /* a press is seen by one tick, or by all ticks of its frame */
    Engine engine;       /* only for display: the other members decide what the loop does */
    Pattern frames;      /* empty: the real frames, or 60 a second when headless */
    Span jitter;
    Span step_cost;
    Span uptime;
    Ratio display, limit; /* all zeros: off */
    Vsync vsync;
    FaultSet faults;
    NetDef net;
} LoopDef;

LoopDef loop_def_default(void);
/* The most ticks in a frame, or INT64_MAX where there is no cap. */
int64_t loop_cap(const LoopDef *def);

/* The real time in which that much game time passes. At a timescale of 0, it takes that to be 1. */
Span loop_real_time_of(const LoopDef *def, Span game_time);

static inline bool has_fault(FaultSet faults, Fault fault) {
    return faults >> fault & 1;
}

/* Whether the timescale multiplies each step's length instead of the feed. No step has length 0. */
static inline bool loop_scales_dt(const LoopDef *def) {
    return (has_fault(def->faults, FAULT_SCALE_DT) || def->timescale_on == SCALE_DT) &&
           def->timescale.num > 0;
}

/* Whether each tick sees the presses of its own frame, and no others. */
static inline bool loop_polls_input(const LoopDef *def) {
    return has_fault(def->faults, FAULT_FRAME_INPUT) || def->press_lasts == LASTS_FRAME;
}

/* The filter that applies. DELTAS_REFRESHES has no effect without vsync. */
static inline Deltas loop_deltas(const LoopDef *def) {
    return def->deltas == DELTAS_REFRESHES && def->vsync != VSYNC_ON ? DELTAS_RAW : def->deltas;
}

/* Whether a frame's length, unless it is clamped, reaches an accumulator as it was read. */
static inline bool loop_feeds_as_read(const LoopDef *def) {
    return def->step == STEP_FIXED && loop_deltas(def) == DELTAS_RAW && def->jitter_fix == 0;
}

/* Whether the loop behaves the same at any frame rate, as long as no frame reaches its cap. */
static inline bool loop_is_plain(const LoopDef *def) {
    return loop_feeds_as_read(def) && def->faults == 0 && !def->waits_for_tick &&
           def->press_lasts == LASTS_TICK && !span_is_positive(def->delta_range.shortest);
}

/* The kind of match that it plays in. A sync test runs alone, whatever its `net` is. */
static inline NetMode loop_net_mode(const LoopDef *def) {
    return def->net.sync_test > 0 ? NET_OFF : def->net.mode;
}

/* Vsync needs a display, so it implies one. */
static inline bool has_display(const LoopDef *def) {
    return def->display.num > 0 || def->vsync != VSYNC_OFF;
}

/* Whether a frame may wait after its work, for the display or for the frame limiter. */
static inline bool is_paced(const LoopDef *def) {
    return has_display(def) || def->limit.num > 0;
}

/* The time between two refreshes of the display: 1/60 s if no rate is given. */
Span display_period(const LoopDef *def);

/* The fault's name, as written after `bug=`. */
const char *fault_name(Fault fault);
/* What the fault does, in one line. */
const char *fault_summary(Fault fault);

#endif
