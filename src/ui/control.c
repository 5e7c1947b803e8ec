/* Keys and commands on their way to the lanes. */
#include "state.h"

void control_follow_move(Ui *ui, Action action) {
    for (int i = 0; i < ui->sim->lane_count && ui->sim->options.observed; i++) {
        if (action == ACTION_RESTART) {
            telemetry_start(ui->view.telemetry[i], &ui->sim->lanes[i]);
        } else {
            telemetry_after_rewind(ui->view.telemetry[i], &ui->sim->lanes[i]);
        }
    }
    if (action == ACTION_RESTART) {
        ui->has_built = ui->unsaved = false;
        ui->commands_built = 0;
        playback_start(ui);
    } else if (focused_lane(ui)->loop.paused) {
        ui->view.held = false;
    }
}

void control_press(Ui *ui, Action action) {
    if (sim_is_resuming(ui->sim)) {
        ui_say(ui, "The saved moment is still being reached.");
        return;
    }
    if (playback_press(ui, action)) {
        return;
    }
    const bool is_move = action_is_move(action);
    if ((action_info(action)->flags & ACTION_CUTS_WAIT) && !ui->view.held) {
        sim_cut_short(ui->sim, is_move ? EVERY_LANE : ui->view.focus,
                      ui->clock - ui->playback.slipped);
    }
    if (action >= ACTION_LEFT && action <= ACTION_DOWN && !ui->view.held) {
        sim_time_press(ui->sim, ui->view.focus, ui->clock - ui->playback.slipped);
    }
    sim_press(ui->sim, ui->view.focus, action);
    if (is_move) {
        control_follow_move(ui, action);
    }
}

void control_command(Ui *ui, const Command *command, bool continues) {
    sim_command(ui->sim, ui->view.focus, command, continues);
}

void control_select(Ui *ui, BodyRef body) {
    for (int i = 0; i < ui->sim->lane_count; i++) {
        Lane *const lane = &ui->sim->lanes[i];
        lane_sample_input(lane,
                          ui->view.held); /* What was typed first acts on the old selection. */
        lane_submit(lane, &(Input){lane->state.tick, 0, FROM_USER, {COMMAND_SELECT, .body = body}});
    }
}

void control_aim(Ui *ui, CameraDef camera) {
    for (int i = 0; i < ui->sim->lane_count; i++) {
        ui->sim->lanes[i].camera = camera;
    }
}
