/* The keys that a scene presses, other than those that a lane carries out itself. */
#include "state.h"

/* A scene that restarts or rewinds itself must not take away what someone has built in it. */
static void move(Ui *ui, Action action) {
    if ((ui->has_built || ui->builder.is_on) && ui->sim->options.lanes.has_real_clock) {
        sim_note_event(ui->sim, EVERY_LANE, EVENT_NOTICE,
                       "the scene's own %s is left out, to keep what you built",
                       action_info(action)->name);
        return;
    }
    sim_move(ui->sim, ui->view.focus, action);
    control_follow_move(ui, action);
}

void cues_take(Ui *ui, const Lane *lane, const Cue *cue) {
    const Command *const command = &cue->command;
    if (command->kind == COMMAND_PRESS && action_is_move(command->action)) {
        move(ui, command->action);
    } else if ((cue->lane == EVERY_LANE && lane->index > 0) || ui->builder.is_on) {
        return;
    } else if (command->kind == COMMAND_CAMERA) {
        ui->view.zoom = command->camera.zoom;
    } else if (action_info(command->action)->flags & ACTION_SHOWS_SELECTION) {
        instruments_show_selection(ui);
    } else {
        actions_do(ui, command->action);
    }
}
