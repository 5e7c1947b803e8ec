/* The tape of what rules take from the frames; see TapeItem. The lane stands at one place on it. */
#ifndef LANE_TAPE_H
#define LANE_TAPE_H

#include "ticklab/lane/lane.h"

/* Whether frames are to go on it now: it is the newest tick, and no recording has them. */
bool tape_is_open(const Lane *lane);
/* Whether the lane stands at the last tick of a recording's tape. */
bool tape_is_at_last_tick(const Lane *lane);
/* Whether it is also past all of the frames that follow that tick. */
bool tape_is_used_up(const Lane *lane);
void tape_add_frame(Lane *lane, double dt);
/* Moves past the next frame that came after the present tick. Returns false if there is none. */
bool tape_next_frame(Lane *lane, double *dt);
/* Gives what the tape has here, or else puts the `present` value on it and gives that. */
double tape_pass(Lane *lane, TapeKind kind, double present);
/* Gives the loop the next frame of an external loop, if a recording has one. */
void tape_offer_frame(Lane *lane);
/* At a new tick: copies a recording's items for that tick into the lane's journal. */
void tape_fill(Lane *lane);
/* Forgets all from here on, other than what a recording has for this tick. */
void tape_cut(Lane *lane);

#endif
