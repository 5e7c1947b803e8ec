/* A game loop. src/loop/frame.c is the right one; wrong ones are made by replacing its parts. */
#ifndef TICKLAB_LOOP_LOOP_H
#define TICKLAB_LOOP_LOOP_H

#include "ticklab/base/vec.h"
#include "ticklab/loop/def.h"

typedef struct Loop Loop;

/* The two clocks that a machine offers. Only the wall clock can be set. */
typedef struct {
    RealTime monotonic, wall;
} Clocks;

/* What a loop drives. */
typedef struct {
    void *self;
    void (*sample_input)(void *self);
    /* Takes the commands queued for this tick and steps. Returns false to end the frame early. */
    bool (*tick)(void *self, Span dt);
    /* Moves the camera, then draws. */
    void (*draw)(void *self, double alpha);
} Game;

/* The seam: each decision that a loop can get wrong. A fault replaces one or two of them. */
typedef struct {
    RealTime (*pick_clock)(Clocks clocks);
    RealTime (*store_time)(RealTime reading);
    Ratio (*feed_scale)(const Loop *loop);
    Span (*feed)(Loop *loop, RealTime delta);
    void (*run_ticks)(Loop *loop, Span feed, const Game *game);
    void (*shed_excess)(Loop *loop, Span excess);
    Span (*step_length)(const Loop *loop, Span dt);
    /* Of `waiting` key presses, how many are kept for later when a tick or a frame is over. */
    size_t (*presses_after_tick)(size_t waiting);
    size_t (*presses_after_frame)(size_t waiting);
    Vec2 (*adjust_velocity)(Vec2 vel); /* after each step; NULL leaves it alone */
    Vec2 (*blend_from)(Vec2 snapped, Vec2 unsnapped);
    double (*blend_angle)(double prev, double curr, double alpha);
    Vec2 (*camera_target)(Vec2 drawn, Vec2 curr);
} LoopParts;

/* What one pass of the loop did. */
typedef struct {
    RealTime delta; /* as the loop read it */
    int64_t steps;
    bool capped;
    Span dropped; /* game time */
    double alpha; /* in [0, 1) */
} Frame;

struct Loop {
    LoopDef def; /* change it with loop_configure */
    LoopParts parts;
    Span dt;
    Span accumulator; /* game time that is owed */
    Clocks last_reading;
    bool paused;
    int64_t ticks_asked; /* single steps, while paused */
    bool frame_asked;
    int64_t allowance; /* the most ticks in this frame */
    int64_t grace;     /* ticks owed only because the rate rose, which are no overload */
    Span debt;         /* time that a fault has kept and will feed later */
    Frame frame;       /* the one that is running, or else the last */
};

void loop_init(Loop *loop, const LoopDef *def, Clocks now);
/* May be called from the game, between the ticks of a frame. The time owed is kept. */
void loop_configure(Loop *loop, const LoopDef *def);
/* One pass, on clocks that read `now`. */
void loop_frame(Loop *loop, Clocks now, const Game *game);
/* Forgets all time owed, as after a restart or a rewind. */
void loop_forget_time(Loop *loop);
/* Gives up the whole ticks that a frame which was ended early still owes, as dropped time. */
void loop_drop_backlog(Loop *loop);

/* The most ticks in a frame, or INT64_MAX where there is no cap. */
int64_t loop_cap(const LoopDef *def);
/* Whether it has another step than the fixed one, or a fault. */
bool loop_is_wrong(const LoopDef *def);

#endif
