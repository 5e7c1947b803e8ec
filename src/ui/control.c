/* What the viewer adds to its controller's calls: the focus, and messages. */
#include "state.h"
#include "ticklab/sim/lesson.h"

void control_press(Ui *ui, Action action) {
    if (sim_is_resuming(ui->sim)) {
        ui_say(ui, "The saved moment is still being reached.");
    } else {
        controller_press(ui->controller, ui->view.focus, action, ui->clock);
    }
}

bool control_lead_lesson(Ui *ui) {
    const int left = lesson_steps_left(ui->sim);
    if (left + ui->sim->playback.steps_told == 0 || ui->view.toolbox.is_out) {
        return false;
    }
    if (left == 0 && sim_has_drawn(ui->sim, &ui->sim->lanes[0])) {
        ui_say(ui, "That is all of it. n goes on to the next.");
    }
    controller_lead_lesson(ui->controller);
    ui->view.notes = ui->view.notes || lesson_steps_left(ui->sim) < left;
    return true;
}

void control_remove_body(Ui *ui, BodyRef body) {
    const size_t lines = scene_lines_naming(ui->sim->scene, body.name);
    edit_apply(editor_of(ui), &(Command){.kind = COMMAND_REMOVE, .body = body});
    if (lines > 0) {
        ui_say(ui, "%zu of the scene's rules, actions and checks go with it; u brings all back.",
               lines);
    }
}
