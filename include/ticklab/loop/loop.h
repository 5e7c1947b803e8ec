/* The lab's game loop: scenes/loops/right.c, cut up so that a frame can be left between any two
 * ticks, and with the mistakes that can be switched on. A frame is loop_read_clock, the input,
 * loop_feed, loop_next_step until it returns false, and loop_end_frame. */
#ifndef TICKLAB_LOOP_LOOP_H
#define TICKLAB_LOOP_LOOP_H

#include "ticklab/loop/def.h"

typedef struct Loop Loop;

/* The two clocks that a machine offers. Only the wall clock can be set. */
typedef struct {
    RealTime monotonic, wall;
    Span rounding; /* by how much a simulated frame's end was rounded up to a whole nanosecond */
} Clocks;

/* What one pass of the loop did. */
typedef struct {
    RealTime delta;  /* as the loop read it */
    Span game_delta; /* what a game's code for the frame is told: filtered, times the timescale */
    bool is_played;  /* that code runs: there is no pause, or this is a single frame within one */
    int64_t steps;
    Span unspent; /* so far, in a loop that has no accumulator to keep it in */
    bool capped, clamped;
    Span dropped; /* game time */
    double alpha; /* in [0, 1), unless the stepper is foreign */
} Frame;

enum { DELTAS_KEPT = 10, PATTERN_FRAMES = 12 };

typedef struct {
    /* For the last i + 1 frames: their steps, and the usual least of those, each less i. */
    int64_t steps[PATTERN_FRAMES], usual[PATTERN_FRAMES];
    double accumulator, deficit; /* seconds */
    RealTime unread;             /* by its clock of whole microseconds */
} JitterFix;

/* Turns the frames' lengths into whole refreshes of the display. */
typedef struct {
    Span carried;    /* what has been read, and not yet passed on; it may be below 0 */
    Span block_time; /* of the frames since the rate was last looked at */
    int64_t frames;
    bool is_off_rate; /* the last block of frames did not keep to the display's rate */
} RefreshCounter;

/* What the filters of a frame's length remember. All zeros is the start. */
typedef struct {
    int64_t count;
    Span recent[DELTAS_KEPT]; /* a ring */
    RefreshCounter refreshes;
    JitterFix jitter_fix;
} DeltaHistory;

typedef enum { STEPPER_READY, STEPPER_BUSY, STEPPER_BROKEN } StepperState;

/* The seam for whatever turns a frame into ticks. Each `step` setting is one. */
typedef struct {
    /* `feed` is the frame's game time. The loop has the clock's reading, the timescale and the
     * pause that it came from. */
    void (*begin)(Loop *loop, Span feed);
    /* Returns false when the frame has no more steps. */
    bool (*next)(Loop *loop, Span *dt);
    double (*alpha)(const Loop *loop);
    /* Gives up the steps that are still owed, and returns their time. */
    Span (*drop)(Loop *loop);
    /* For one that lives outside: it starts afresh; and it is waited for, a moment at most. */
    void (*start)(Loop *loop);
    StepperState (*wait)(Loop *loop);
    bool is_external; /* we cannot see its accumulator or its cap, and its alpha may be anything */
    void *context;
} Stepper;

/* What an external loop did in one frame of a recording. */
typedef struct {
    bool is_offered; /* for the coming frame, which has not taken it yet */
    int64_t steps;
    double alpha;
} RecordedFrame;

struct Loop {
    LoopDef def;             /* change it with loop_configure */
    const Stepper *external; /* in place of the `step` setting; or NULL */
    RecordedFrame recorded;
    double recorded_alpha;  /* of the last one that was taken */
    const Stepper *stepper; /* of this frame */
    Span dt;
    Span accumulator; /* game time that is owed */
    Span debt;        /* time that a fault has kept and will feed later */
    Clocks last_reading;
    Span earlier_rounding; /* of the reading before that one */
    Span fed_rounding;     /* of the last reading whose frame was fed */
    Ratio fed_timescale;   /* of that frame */
    DeltaHistory history;
    bool paused;
    int64_t ticks_asked; /* single steps, while paused */
    bool frame_asked;
    int64_t allowance; /* the most ticks in this frame */
    int64_t grace;     /* ticks owed only for a rise of the rate or a cue, which are no overload */
    Span slowest_dt;   /* among the rates left since the allowance was set */
    Frame frame;       /* the one that is running, or else the last */
};

/* Starts afresh, but stays paused if it is, and keeps its external stepper. */
void loop_start(Loop *loop, const LoopDef *def, Clocks now);
/* May be called between the ticks of a frame. The time owed is kept. */
void loop_configure(Loop *loop, const LoopDef *def);
/* Forgets all time owed, as after a rewind. */
void loop_forget_time(Loop *loop);

/* The coming frame repeats this one, unless there is an external stepper or it is paused. */
void loop_offer_frame(Loop *loop, RecordedFrame frame);
void loop_read_clock(Loop *loop, Clocks now);
void loop_feed(Loop *loop);
/* Steps may be taken only while it is ready. */
StepperState loop_wait(Loop *loop);
bool loop_next_step(Loop *loop, Span *dt);
/* May also be called while steps are left. An accumulator keeps them, unless they are dropped. */
void loop_end_frame(Loop *loop);
void loop_drop_backlog(Loop *loop);

/* What the ticks of this frame cost the machine. */
static inline Span loop_cost(const Loop *loop) {
    return span_times(loop->def.step_cost, loop->frame.steps);
}

/* What the world is stepped by when the loop spends `dt`. */
static inline Span loop_step_length(const Loop *loop, Span dt) {
    return loop_scales_dt(&loop->def) ? span_scale(dt, loop->def.timescale) : dt;
}

#endif
