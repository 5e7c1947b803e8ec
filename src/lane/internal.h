/* What a lane's files call of one another. */
#ifndef LANE_INTERNAL_H
#define LANE_INTERNAL_H

#include "ticklab/lane/lane.h"
#include "ticklab/physics/world.h"
#include "ticklab/scene/command.h"

/* input.c */

/* Makes the present tick the newest; see journal_branch for `keep_below`. */
void input_branch(Lane *lane, size_t keep_below);
/* Puts the input into the journal, at the present tick. In a rewound lane, one that changes the
 * result starts a branch, and any other is left out. */
void input_add_to_journal(Lane *lane, const Input *input);
/* Carries out a scene's `at` line that is due. */
void input_take_cue(Lane *lane, const Cue *cue);
/* As a tick starts: moves the arrows that wait, and the user's selection, into the journal. */
void input_begin_tick(Lane *lane);
/* After a frame's ticks: a loop that polls its input forgets that frame's presses. */
void input_end_frame(Lane *lane);
/* Copies the loop's present settings into the lane's Controls. */
void input_keep_controls(Lane *lane);
/* In a replay: repeats what this tick's inputs did to the Controls, and gives those to the loop. */
void input_replay_controls(Lane *lane);

/* lag.c */

void lag_begin_frame(Lane *lane);
void lag_begin_tick(Lane *lane);
void lag_draw(Lane *lane);

/* step.c */

/* Runs the next tick as the journal has it. A new tick is first entered there, with the length `dt`
 * unless a recording gives another. */
void lane_step(Lane *lane, Span dt);
/* Takes a snapshot and a hash of the present tick, if they are due and not yet taken. */
void lane_keep_tick(Lane *lane);

/* rules.c */

/* After the tick's commands, and before or after its step. */
void rules_run_tick(Lane *lane, double dt, ButtonSet buttons);
/* A frame's rules run in one of these two: before the frame's ticks, or after them. In a replay
 * they run for the next frame on the tape. */
void rules_begin_frame(Lane *lane);
void rules_end_frame(Lane *lane);
/* Runs the frames that are left on the tape before the next tick. */
void rules_catch_up(Lane *lane);

/* interpreter.c */

/* One call of a lane's rules. */
typedef struct {
    Lane *lane;
    Callback callback;
    double dt;
    ButtonSet buttons; /* those that were pressed */
} Call;

/* Does nothing if a body or a motor that it names is not there. Returns false, and goes no further,
 * at a value that is not finite or too large for a body. */
bool interpret(const Call *call, const Code *code);

/* tape.c */

/* Whether new frames are added to the tape: the lane is at its newest tick, past any recording. */
bool tape_is_open(const Lane *lane);
/* Whether the lane stands at the last tick of a recording's tape. */
bool tape_is_at_last_tick(const Lane *lane);
/* Whether it is also past all of the frames that follow that tick. */
bool tape_is_used_up(const Lane *lane);
void tape_add_frame(Lane *lane, double dt);
/* Moves past the next frame that came after the present tick. Returns false if there is none. */
bool tape_next_frame(Lane *lane, double *dt);
/* In a replay, returns the value on the tape. Otherwise records `present` and returns it. */
double tape_read_or_record(Lane *lane, TapeKind kind, double present);
/* Gives the loop the next frame of an external loop, if a recording has one. */
void tape_offer_frame(Lane *lane);
/* At a new tick: copies a recording's items for that tick into the lane's journal. */
void tape_fill(Lane *lane);
/* Discards the rest of the tape, except what a recording has for this tick. */
void tape_cut(Lane *lane);

/* apply.c */

/* Returns false if it could not act: its body is not there, or is of a type that it cannot move. */
bool command_apply(const Command *command, World *world);

#endif
