/* A controller is one player's way into a sim. A viewer holds the sim as const, so these calls are
 * all that it can do to a run. In each, `to` is a lane's index or EVERY_LANE. */
#ifndef TICKLAB_SIM_CONTROLLER_H
#define TICKLAB_SIM_CONTROLLER_H

#include "ticklab/sim/sim.h"

typedef struct Controller Controller;

/* Players count from 0. Release it with free(); the sim must outlive any use of it. */
Controller *controller_create(Sim *sim, int player);
const Sim *controller_sim(const Controller *controller);

/* A key with ACTION_FOR_LANES, a restart, a rewind, an undo or a redo. `clock` is the time of the
 * press, as for sim_advance. At the start of a construction, the keys for gravity and undo edit. */
void controller_press(Controller *controller, int to, Action action, RealTime clock);
/* Takes a lesson one step on. On its question, that starts the run. */
void controller_lead_lesson(Controller *controller);
/* In all lanes, at once. With no name, it goes back to the first dynamic body. */
void controller_select(Controller *controller, BodyRef body);

enum {
    COMMAND_CONTINUES =
        1, /* it is part of the same gesture as the one before, and undone with it */
    COMMAND_ONLY_PLAYS = 2, /* what it makes is not kept by a restart */
};

/* For the next frame to sample. A body to be spawned is given a name, which is returned. */
BodyName controller_command(Controller *controller, int to, Command command, unsigned flags);

/* Switches building on, and stops at the start. What was built in mid-run becomes one edit, with
 * its places rounded to a multiple of `grain`. */
void controller_go_to_start(Controller *controller, double grain);
/* For changing how the scene starts, at the start of a construction. */
Editor *controller_editor(Controller *controller);
/* Restarts the lanes if the editor has changed the scene, so that they show the change. */
void controller_show_edits(Controller *controller);

#endif
