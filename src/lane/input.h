/* The way from a command to the journal. */
#ifndef LANE_INPUT_H
#define LANE_INPUT_H

#include "ticklab/lane/lane.h"

/* Makes the present tick the newest; see journal_branch for `keep_below`. */
void input_branch(Lane *lane, size_t keep_below);
/* Puts the input into the journal, at the present tick. In a rewound lane, one that changes the
 * result starts a branch, and any other is left out. */
void input_add_to_journal(Lane *lane, const Input *input);
/* Carries out a `set`. Its loop settings act at once, and its world settings with the next tick. */
void input_set(Lane *lane, const Input *input);
/* With no name, it goes back to the first dynamic body. */
void input_select(Lane *lane, BodyRef body, InputSource source);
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

/* A scene's key that is for the whole run. It is pressed once, when the frame is over. */
static inline bool ends_frame(const Command *command) {
    return command->kind == COMMAND_PRESS &&
           (action_is_move(command->action) || command->action == ACTION_QUIT);
}

#endif
