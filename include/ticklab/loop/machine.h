/* A machine decides when each of a lane's frames ends. It either follows the real clock, or is
 * simulated and gives the same frames on any computer. Times count from the start of the run. */
#ifndef TICKLAB_LOOP_MACHINE_H
#define TICKLAB_LOOP_MACHINE_H

#include "ticklab/base/random.h"
#include "ticklab/loop/loop.h"

#define HITCH_LENGTH (250 * MILLISECOND)
/* Without a limit, a pattern of nanosecond frames would take very long to add up to one tick. */
enum { MAX_FRAMES_A_SECOND = 1000000 };

/* The stages of one frame, from one reading of the clock to the next: first the work, then any
 * sleep of the frame limiter, then any wait for the display. These times have no jitter. */
typedef struct {
    RealTime began;
    RealTime ready;   /* the work is done */
    RealTime flipped; /* the picture is handed to the display */
    RealTime shown;   /* the picture can be seen */
} Timing;

typedef struct {
    bool has_real_clock;
    RealTime started;
    bool is_simulated;
    Pattern frames;
    size_t item; /* the current one in `frames` */
    int64_t repeats_done;
    Random random;
    Span nominal_end;             /* the exact sum of the frames so far, without jitter */
    Span next_length;             /* of the next frame, from the pattern and without any wait */
    Span next_wait;               /* the step cost of the last frame's ticks */
    Span next_sleep;              /* the least length of the next frame, under `waits_for_tick` */
    RealTime next_noise;          /* the jitter on the next frame's end */
    Span next_nominal_end;        /* `nominal_end`, once the next frame has ended */
    Span deadline, next_deadline; /* of the frame limiter */
    Span last_work; /* the last frame's length, without any wait for the limiter or the display */
    Timing timing;  /* of the next frame once that is planned, and of the last one until then */
    RealTime last_end, last_length;
    RealTime next_end;     /* when the next frame ends; on the real clock, it may end later */
    RealTime wall_offset;  /* how far keys have set the wall clock forward */
    RealTime second_began; /* of the second in which frames are being counted */
    int64_t frames_this_second;
    bool hitch_asked;
    bool hitching; /* the next frame is a hitch */
} Machine;

/* The machine is simulated if it has no real clock, or if `def` has a pattern of frames, jitter or
 * a display. Without a pattern, it then makes one frame per refresh, by default 60 a second. */
void machine_start(Machine *machine, const LoopDef *def, bool has_real_clock, uint64_t seed,
                   RealTime now);

static inline bool machine_is_too_fast(const Machine *machine) {
    return machine->frames_this_second > MAX_FRAMES_A_SECOND;
}

/* What the clocks read at time `now` of the run. */
Clocks machine_clocks(const Machine *machine, const LoopDef *def, RealTime now);
/* Ends the planned frame. `end` is `next_end`, or on the real clock any later time. */
void machine_end_frame(Machine *machine, RealTime end);
/* Plans the next frame. The last one ran `steps` ticks and left `owed` in the accumulator. */
void machine_plan_next(Machine *machine, const LoopDef *def, int64_t steps, Span owed);
/* Moves to the place in the pattern that comes after that many frames. */
void machine_seek_pattern(Machine *machine, int64_t frames);
/* The first refresh at or after a time. */
Span machine_refresh_after(const Machine *machine, const LoopDef *def, Span time);
/* Moves the end of the last frame to a later time. Call it before the next frame is planned. */
void machine_skip_to(Machine *machine, RealTime now);
/* Makes the next frame on the real clock last at least that long. */
void machine_lengthen_next(Machine *machine, const LoopDef *def, Span length);
/* Stops waiting for the step cost at `now`. The frame still lasts as long as it would have without
 * that cost. */
void machine_cut_wait(Machine *machine, const LoopDef *def, RealTime now);

#endif
