/* The game loop. It is scenes/loops/right.c with a pause and a timescale, split into calls so that
 * the caller can stop between any two ticks, and with faults that can be switched on.
 *
 * To run a frame, call loop_read_clock, sample the input, call loop_feed, call loop_next_step until
 * it returns false, and then call loop_end_frame. */
#ifndef TICKLAB_LOOP_LOOP_H
#define TICKLAB_LOOP_LOOP_H

#include "ticklab/base/memory.h"
#include "ticklab/loop/def.h"

typedef struct Loop Loop;

/* The two clocks that a machine offers. Only the wall clock can be set. */
typedef struct {
    RealTime monotonic, wall;
    Span rounding; /* by how much a simulated frame's end was rounded up to a whole nanosecond */
} Clocks;

/* What one pass of the loop did. */
typedef struct {
    RealTime delta;  /* the frame's length, as the loop read it */
    Span game_delta; /* the dt that frame rules get: filtered, and times the timescale */
    bool is_played;  /* frame rules run: the loop is not paused, or is stepping one frame */
    bool is_forced;  /* it runs one tick although the loop is frozen */
    bool is_stalled; /* it lost time, or ran no tick, because it had to wait for another player */
    int64_t steps;
    int64_t repeated_steps; /* that a rollback or a sync test ran again */
    Span owed;              /* the time that waited for its ticks, once the frame had been fed */
    Span unspent;           /* time not yet stepped, in a loop that has no accumulator */
    bool capped, clamped;
    Span dropped; /* game time that the cap or a clamp threw away */
    double alpha; /* in [0, 1), unless the stepper is external */
} Frame;

enum { DELTAS_KEPT = 10, PATTERN_FRAMES = 12 };

/* The state of Godot's "physics jitter fix", which deltas.c explains. */
typedef struct {
    /* Element i is for the last i + 1 frames: how many steps they ran, and the fewest that so many
     * frames usually run. Both are stored minus i, so that all zeros is a valid start. */
    int64_t steps[PATTERN_FRAMES], usual[PATTERN_FRAMES];
    double accumulator, deficit; /* seconds */
    RealTime unread;             /* the remainder, as Godot reads only whole microseconds */
} JitterFix;

/* Turns the frames' lengths into whole refreshes of the display. */
typedef struct {
    Span carried;    /* time that has been read but not yet passed on; it may be negative */
    Span block_time; /* the sum of the frames since the frame rate was last checked */
    int64_t frames;
    bool is_off_rate; /* the last block of frames did not keep to the display's rate */
} RefreshCounter;

/* The state of the filters in deltas.c. All zeros is the start. */
typedef struct {
    int64_t count;
    Span recent[DELTAS_KEPT]; /* a ring buffer */
    RefreshCounter refreshes;
    JitterFix jitter_fix;
} DeltaHistory;

typedef enum { STEPPER_READY, STEPPER_BUSY, STEPPER_BROKEN } StepperState;

/* A number that a guest has reported about its own game. */
typedef struct {
    const char *name;
    double number; /* the latest; NaN if the guest said that it has none */
    int64_t frame; /* in which it was reported */
} ReportedValue;

/* What a guest has said, besides its steps. */
typedef struct {
    ARRAY_OF(ReportedValue) values; /* in the order in which they first came */
    ARRAY_OF(size_t) by_name;       /* their indices, sorted */
    bool wants_keys;                /* this is assumed until its first answer is complete */
} GuestReport;

/* The value with exactly that name, or else one whose name differs only in letter case, or NULL. */
ReportedValue *guest_report_find(const GuestReport *report, const char *name);
void guest_report_add(GuestReport *report, ReportedValue value);

/* A stepper turns a frame's time into ticks. There is one for each `step` setting, one that replays
 * a recording, and one for a guest. */
typedef struct {
    /* Starts a frame. `feed` is the game time that the frame adds. A stepper that needs the raw
     * clock, the timescale or the pause can read them from the loop. */
    void (*begin)(Loop *loop, Span feed);
    /* Returns false when the frame has no more steps. */
    bool (*next)(Loop *loop, Span *dt);
    double (*alpha)(const Loop *loop);
    /* Discards the steps that are still due, and returns their time. */
    Span (*drop)(Loop *loop);
    /* These two may be NULL. A stepper in another process is restarted by `start`, and `wait` waits
     * briefly for its answer. */
    void (*start)(Loop *loop);
    StepperState (*wait)(Loop *loop);
    bool is_external; /* we cannot see its accumulator or its cap, and its alpha may be anything */
    void *context;
    const GuestReport *report; /* NULL unless it is a guest */
} Stepper;

/* What an external loop did in one frame of a recording. */
typedef struct {
    bool is_offered; /* the next frame will replay this one, and has not begun yet */
    int64_t steps;
    double alpha;
} RecordedFrame;

struct Loop {
    LoopDef def;             /* change it with loop_configure */
    const Stepper *external; /* overrides the `step` setting; may be NULL */
    RecordedFrame recorded;
    double recorded_alpha;  /* of the last recorded frame that was replayed */
    const Stepper *stepper; /* of this frame */
    Span dt;
    Span accumulator; /* game time that has been fed but not yet stepped */
    Span debt;        /* time that a fault has held back and will feed later */
    Clocks last_reading;
    Span previous_rounding; /* Clocks.rounding of the reading before `last_reading` */
    Span fed_rounding;      /* Clocks.rounding of the last frame that was played */
    Ratio fed_timescale;    /* the timescale of that frame */
    DeltaHistory history;
    bool paused;
    uint32_t buttons;    /* that are down in this frame, for a guest; see GuestFrame */
    int64_t ticks_asked; /* single ticks that the user has asked for while paused */
    bool frame_asked;
    int64_t allowance; /* the most ticks in this frame */
    int64_t grace;   /* extra ticks that the next frame may run, after a change of rate or a cue */
    Span longest_dt; /* the longest dt that was replaced since `allowance` was set */
    Frame frame;     /* the one that is running, or else the last */
};

/* Resets the loop. It stays paused if it was, and keeps its external stepper. */
void loop_start(Loop *loop, const LoopDef *def, Clocks now);
/* Changes the settings, and may be called between the ticks of a frame. The accumulator is kept
 * unless `step` changes. */
void loop_configure(Loop *loop, const LoopDef *def);
/* Empties the accumulator and the debt, as is needed after a rewind. */
void loop_forget_time(Loop *loop);

/* Makes the next frame replay this one, unless the loop has an external stepper or is paused. */
void loop_offer_frame(Loop *loop, RecordedFrame frame);
void loop_read_clock(Loop *loop, Clocks now);
/* That reading, as the loop got it. */
RealTime loop_clock_reading(const Loop *loop);
void loop_feed(Loop *loop);
/* Call loop_next_step only after this has returned STEPPER_READY. */
StepperState loop_wait(Loop *loop);
bool loop_next_step(Loop *loop, Span *dt);
/* Takes back the step that loop_next_step has just given, because it cannot run yet. It stays due,
 * and the time for any further steps is lost. Returns whether there was such time. */
bool loop_put_off_step(Loop *loop);
/* May be called while steps are still due. An accumulator then keeps them for the next frame,
 * unless loop_drop_backlog discards them. */
void loop_end_frame(Loop *loop);
void loop_drop_backlog(Loop *loop);

/* Whether a timescale of 0 holds its ticks back. An external loop decides that for itself. */
static inline bool loop_is_frozen(const Loop *loop) {
    return loop->def.timescale.num == 0 && !loop->paused && !loop->stepper->is_external;
}

/* How many steps the machine has computed in the frame. */
static inline int64_t frame_work(const Frame *frame) {
    return frame->steps + frame->repeated_steps;
}

/* The time that this frame's ticks take on the simulated machine. */
static inline Span loop_cost(const Loop *loop) {
    return span_times(loop->def.step_cost, frame_work(&loop->frame));
}

/* The length of the world's step when the loop takes `dt` from its accumulator. */
static inline Span loop_step_length(const Loop *loop, Span dt) {
    return loop_scales_dt(&loop->def) ? span_scale(dt, loop->def.timescale) : dt;
}

#endif
