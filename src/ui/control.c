/* What a viewer says to its user, and to its controller. */
#include "state.h"
#include "ticklab/sim/lesson.h"

/* The lines of text that lie over the picture for a while. */

#define MESSAGE_SHOWN_FOR (4 * SECOND)

void ui_say(Ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&ui->message);
    text_vformat(&ui->message, format, arguments);
    va_end(arguments);
    ui->message_ends = ui->clock + MESSAGE_SHOWN_FOR;
}

void ui_say_until_mended(Ui *ui, const char *text) {
    ui_say(ui, "%s", text);
    ui->message_ends = END_OF_TIME;
}

void ui_say_nothing(Ui *ui) {
    text_clear(&ui->message);
}

/* What the viewer adds to its controller's calls: the focus, and messages. */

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
