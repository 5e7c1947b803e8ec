/* A viewer's messages to its user, and its calls to the controller. */
#include "state.h"
#include "ticklab/sim/lesson.h"

#define MESSAGE_SHOWN_FOR (4 * SECOND)

void viewer_say(Viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&viewer->message);
    text_vformat(&viewer->message, format, arguments);
    va_end(arguments);
    viewer->message_ends = viewer->clock + MESSAGE_SHOWN_FOR;
}

void viewer_say_until_cleared(Viewer *viewer, const char *text) {
    viewer_say(viewer, "%s", text);
    viewer->message_ends = END_OF_TIME;
}

void viewer_clear_message(Viewer *viewer) {
    text_clear(&viewer->message);
}

static bool takes_keys(Viewer *viewer) {
    if (sim_is_resuming(viewer->sim)) {
        viewer_say(viewer, "The saved moment is still being reached.");
    }
    return !sim_is_resuming(viewer->sim);
}

void send_to_sim(Viewer *viewer, Action action) {
    if (takes_keys(viewer)) {
        controller_press(viewer->controller, viewer->view.focus, action, viewer->clock);
    }
}

void send_hold_to_sim(Viewer *viewer, Action button, bool is_down) {
    if (!is_down) {
        controller_let_go(viewer->controller, button);
    } else if (takes_keys(viewer)) {
        controller_hold(viewer->controller, input_target(viewer), button, viewer->clock);
    }
}

void control_run_line(Viewer *viewer) {
    if (takes_keys(viewer)) {
        controller_run_line(viewer->controller, viewer->view.focus, viewer->clock);
    }
}

/* The fix takes the place of the loops, since it shows how they differ. */
void control_show_step(Viewer *viewer) {
    View *const view = &viewer->view;
    viewer_clear_message(viewer);
    view->notes = true;
    if (view->code == CODE_LOOP && lesson_is_at_fix(viewer->sim)) {
        view->code = CODE_HIDDEN;
    }
}

bool control_turn_lesson(Viewer *viewer, int direction) {
    const bool has_turned = scene_is_lesson(viewer->sim->scene) &&
                            controller_turn_lesson(viewer->controller, direction);
    if (has_turned) {
        control_show_step(viewer);
    }
    return has_turned;
}

bool control_lead_lesson(Viewer *viewer) {
    if (!scene_is_lesson(viewer->sim->scene) || viewer->view.toolbox.is_open) {
        return false;
    }
    if (lesson_offers_try(viewer->sim)) {
        controller_try_lesson(viewer->controller);
        return true;
    }
    if (control_turn_lesson(viewer, 1)) {
        return true;
    }
    if (viewer->sim->lesson.step > 0) {
        viewer_say(viewer, "That is all of this lesson. PageDown or n opens the next.");
    }
    return viewer->sim->lesson.step > 0;
}
