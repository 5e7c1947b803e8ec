/* A controller is one player's way into a sim. A viewer holds the sim as const, so these calls are
 * all that it can do to a run. In each, `target` or `focus` is a lane's index or EVERY_LANE. */
#ifndef TICKLAB_SIM_CONTROLLER_H
#define TICKLAB_SIM_CONTROLLER_H

#include "ticklab/sim/sim.h"

typedef struct Controller Controller;

/* Players count from 0. Release it with free(); the sim must outlive any use of it. */
Controller *controller_create(Sim *sim, int player);
const Sim *controller_sim(const Controller *controller);
int controller_player(const Controller *controller);
/* Returns a controller for that player, whose buttons `owner` then ignores. Taking it back frees
 * it. It can also be released with free(), once `owner` is no longer used. */
Controller *controller_lend(Controller *owner, int player);
void controller_take_back(Controller *owner, Controller *lent);

/* A key with ACTION_FOR_LANES, a restart, a rewind, an undo or a redo. `clock` is the time of the
 * press, as for sim_advance. At the start of a construction, the keys for gravity and undo edit. */
void controller_press(Controller *controller, int focus, Action key, RealTime clock);
/* Whether the scene's rules ask about the button of that key, which is of either set. It may have
 * been lent out. */
bool controller_has_button(const Controller *controller, int target, Action key);
/* A button stays down until each hold of its key has been let go, whichever lane has the focus by
 * then. */
void controller_hold(Controller *controller, int focus, Action key, RealTime clock);
void controller_let_go(Controller *controller, Action key);
/* Runs the next line of the lane's loop. At the start of a frame, this pauses as `frame` does. */
void controller_run_line(Controller *controller, int target, RealTime clock);
/* Moves a lesson one step on (1) or back (-1). Returns false if it has no such step. */
bool controller_turn_lesson(Controller *controller, int direction);
/* Goes straight to its last step. */
void controller_finish_lesson(Controller *controller);
/* Runs a lesson again with the changes of its `try` line or, if it has those now, without them. */
void controller_try_lesson(Controller *controller);
/* Selects the body in all lanes, at once. NO_BODY_REF selects the first dynamic body. */
void controller_select(Controller *controller, BodyRef body);

enum {
    /* It is part of the same gesture as the command before, and is undone with it. */
    COMMAND_CONTINUES = 1,
    /* It never becomes an edit, so a restart does not keep what it makes. */
    COMMAND_ONLY_PLAYS = 2,
};

/* Submits a command for the next frame. For a `spawn`, returns the name given to its body. */
BodyName controller_command(Controller *controller, int target, Command command, unsigned flags);

/* Switches building on, and stops at the start. What was built in mid-run becomes one edit, with
 * its places rounded to a multiple of `grain`. */
void controller_go_to_start(Controller *controller, double grain);
/* The editor, which changes how the scene starts. Use it only at BUILDING_AT_START. */
Editor *controller_editor(Controller *controller);
/* Restarts the lanes if the editor has changed the scene, so that they show the change. */
void controller_show_edits(Controller *controller);

#endif
