/* Keys and commands on their way to the lanes. A stand-in reaches only its own, and at once. */
#include "state.h"

/* A zoom that the scene's own lines made goes with them. One that the viewer made stays. */
static void restart_stand_ins(Ui *ui) {
    for (int i = 0; i < MAX_LANES; i++) {
        StandIn *const stand_in = &ui->stand_ins[i];
        if (stand_in->ui.view.zoom == ui->view.zoom && !ui->builder.is_on) {
            ui->view.zoom = ui->sim->scene->camera.zoom;
        }
        stand_in->ui = (Ui){0};
        stand_in->changes.count = 0;
    }
}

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
        restart_stand_ins(ui);
    } else if (focused_lane(ui)->loop.paused) {
        ui->view.held = false;
    }
}

void control_press(Ui *ui, Action action) {
    if (ui->is_by_hand && sim_is_resuming(ui->sim)) {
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
    if (ui->stands_in) {
        lane_submit(focused_lane(ui),
                    &(Input){focused_lane(ui)->state.tick, 0, FROM_SCENE, *command});
    } else {
        sim_command(ui->sim, ui->view.focus, command, continues);
    }
}

static bool reaches(const Ui *ui, int lane) {
    return !ui->stands_in || lane == ui->view.focus;
}

void control_select(Ui *ui, BodyRef body) {
    for (int i = 0; i < ui->sim->lane_count; i++) {
        if (reaches(ui, i)) {
            Lane *const lane = &ui->sim->lanes[i];
            lane_submit(lane, &(Input){lane->state.tick,
                                       0,
                                       ui->stands_in ? FROM_SCENE : FROM_USER,
                                       {COMMAND_SELECT, .body = body}});
        }
    }
}

void control_aim(Ui *ui, CameraDef camera) {
    for (int i = 0; i < ui->sim->lane_count; i++) {
        if (reaches(ui, i)) {
            ui->sim->lanes[i].camera = camera;
        }
    }
}
