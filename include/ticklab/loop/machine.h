/* When a lane's frames end: on the real clock, or on a simulated machine that gives the same frames
 * whatever the real one does. Times count from the start of the run. */
#ifndef TICKLAB_LOOP_MACHINE_H
#define TICKLAB_LOOP_MACHINE_H

#include "ticklab/base/random.h"
#include "ticklab/loop/loop.h"

#define HITCH_LENGTH (250 * MILLISECOND)
/* Frames of a nanosecond would take days to make up one tick. */
enum { MAX_FRAMES_A_SECOND = 1000000 };

/* The time between two readings of the clock. It goes to making the picture of the first: the work,
 * then any sleep of the limiter's, then any wait for the display. None of these has the jitter. */
typedef struct {
    RealTime began;
    RealTime ready;   /* the work is done */
    RealTime flipped; /* the picture is handed over */
    RealTime shown;   /* and can be seen */
} Timing;

typedef struct {
    bool has_real_clock;
    RealTime started;
    bool is_simulated;
    Pattern frames;
    size_t item;
    int64_t repeats_done;
    Random random;
    Span nominal_end;    /* the exact sum of the frames so far, without jitter */
    Span next_length;    /* of the coming frame, without any wait */
    Span next_wait;      /* what the last frame's ticks cost */
    Span next_pause;     /* how long it lasts at least, for the loop's own reasons */
    RealTime next_noise; /* jitter on the coming frame's end */
    Span next_nominal_end;
    Span deadline, next_deadline; /* the limiter's */
    Span last_work;
    Timing timing; /* of the coming frame, or until that is planned, of the last */
    RealTime last_end, last_length;
    RealTime next_end; /* on the real clock: the earliest that it may be */
    RealTime wall_offset;
    RealTime second_began;
    int64_t frames_this_second;
    bool hitch_asked;
    bool hitching; /* the coming frame is a hitch */
} Machine;

/* Without `has_real_clock`, or with jitter or a display, no pattern means 60 frames a second, or
 * one for each refresh. */
void machine_start(Machine *machine, const LoopDef *def, bool has_real_clock, uint64_t seed,
                   RealTime now);

static inline bool machine_is_too_fast(const Machine *machine) {
    return machine->frames_this_second > MAX_FRAMES_A_SECOND;
}

/* What the clocks read at time `now` of the run. */
Clocks machine_clocks(const Machine *machine, const LoopDef *def, RealTime now);
/* The coming frame ends, at next_end or on the real clock at any time since. */
void machine_end_frame(Machine *machine, RealTime end);
/* After that frame has run `steps` ticks and left `owed` in the accumulator, sets when the next one
 * ends. */
void machine_plan_next(Machine *machine, const LoopDef *def, int64_t steps, Span owed);
/* Goes to the place in its pattern that follows so many frames. */
void machine_seek_pattern(Machine *machine, int64_t frames);
/* The first refresh at or after a time. */
Span machine_refresh_after(const Machine *machine, const LoopDef *def, Span time);
/* Ends a step-cost wait at `now`, but no sooner than the frame would have ended without it. */
void machine_cut_wait(Machine *machine, const LoopDef *def, RealTime now);

#endif
