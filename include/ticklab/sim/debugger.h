/* The debugger runs one frame of one lane line by line, through the lines of its listing.
 *
 * The lane does not run that listing, and can stop only between ticks. So the debugger steps a copy
 * of the lane's loop to learn which line comes next and what it computes, and lets the lane itself
 * go on at the two lines that change the picture: the step and the draw. */
#ifndef TICKLAB_SIM_DEBUGGER_H
#define TICKLAB_SIM_DEBUGGER_H

#include "ticklab/sim/listings.h"

typedef enum {
    DEBUGGER_OFF,
    DEBUGGER_AWAITS_FRAME, /* it has asked for a frame, which has not begun */
    DEBUGGER_HOLDS_LANE,   /* the lane stands still in the middle of the frame */
    DEBUGGER_AWAITS_TICK,  /* the lane runs until it has taken one step */
    DEBUGGER_AWAITS_DRAW,  /* the lane runs until it has drawn */
    DEBUGGER_AFTER_DRAW,   /* the lane's frame is over, but the listing may have more lines */
} DebuggerState;

/* All zeros is off. */
typedef struct {
    DebuggerState state;
    int lane;
    int lines_asked;
    LoopListing listing;
    LineSet lines; /* those that it stops at */
    LineRole line; /* the one that has just run; 0 before the first */
    LineValue values[LINE_ROLE_COUNT];
    bool follows_frame; /* it has just been through the frame before */
    double last_clock;  /* the value of that frame's LINE_CLOCK */
    Loop loop;          /* the copy */
    Span step;          /* the length of the step that the copy has just granted */
    bool has_step;      /* whether it granted one */
    bool shows_curr;    /* a step has run since the last draw, so the picture shows its result */
} Debugger;

static inline bool debugger_has_line(const Debugger *debugger) {
    return debugger->state != DEBUGGER_OFF && debugger->state != DEBUGGER_AWAITS_FRAME;
}

/* Whether it has a line of that lane to point at. */
static inline bool debugger_is_at_line(const Debugger *debugger, const Lane *lane) {
    return debugger_has_line(debugger) && debugger->lane == lane->index;
}

static inline bool debugger_holds(const Debugger *debugger, const Lane *lane) {
    return debugger->state == DEBUGGER_HOLDS_LANE && debugger->lane == lane->index;
}

#endif
