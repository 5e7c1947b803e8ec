/* The keys that mean something else while building. */
#include "state.h"

void building_begin(Ui *ui) {
    const bool carries = ui->builder.carried.count > 0;
    tools_cancel(ui);
    builder_return(ui);
    cursor_show(ui);
    if (carries) {
        ui_say(ui, "Back at the start, with what you added. u takes that away, and space runs it.");
    }
}

static void step_through_edits(Ui *ui, bool (*step)(Editor *editor), const char *word) {
    if (step(ui->builder.editor)) {
        builder_refresh(ui);
    } else {
        sim_note_event(ui->sim, EVERY_LANE, EVENT_NOTICE, "nothing to %s", word);
    }
}

static void undo(Ui *ui) {
    if (builder_is_at_start(ui)) {
        step_through_edits(ui, editor_undo, "undo");
    } else {
        control_press(ui, ACTION_UNDO);
        carry_follow_undo(ui);
    }
}

static void redo(Ui *ui) {
    if (builder_is_at_start(ui)) {
        step_through_edits(ui, editor_redo, "redo");
    } else {
        ui_say(ui, "Edits are redone at the start, where B goes. Here, > goes forward again.");
    }
}

static void change_gravity(Ui *ui, Action action) {
    const Vec2 old = ui->sim->scene->settings.world.gravity;
    const Vec2 gravity = action == ACTION_GRAVITY_TURN ? vec_perp(old)
                         : vec_is_zero(old)            ? ui->builder.usual_gravity
                                                       : (Vec2){0, 0};
    if (!vec_is_zero(old)) {
        ui->builder.usual_gravity = old;
    }
    editor_begin(ui->builder.editor);
    edit_set_gravity(ui->builder.editor, gravity);
    builder_end_edit(ui);
    sim_note_event(ui->sim, EVERY_LANE, EVENT_NOTICE, "gravity=%s,%s", number_exact(gravity.x).text,
                   number_exact(gravity.y).text);
}

/* An edit that is half made must not be left behind when time moves, or be saved. */
static bool ends_an_edit(Action action) {
    const ActionInfo *const info = action_info(action);
    return info->group <= ACTION_GROUP_PROGRAM || info->group == ACTION_GROUP_BUILD ||
           info->flags & ACTION_FOR_LANES;
}

bool building_act(Ui *ui, Action action) {
    if (action >= ACTION_LEFT && action <= ACTION_DOWN && builder_is_at_start(ui)) {
        return cursor_act(ui, (Action)(action - ACTION_LEFT + ACTION_CURSOR_LEFT));
    }
    if (ends_an_edit(action)) {
        ui->view.toolbox.corner_count = 0;
    }
    if (ends_an_edit(action) && ui->gesture.edits) {
        tools_cancel(ui);
    }
    if ((action == ACTION_GRAVITY || action == ACTION_GRAVITY_TURN) && builder_is_at_start(ui)) {
        change_gravity(ui, action);
    } else if (action == ACTION_REDO) {
        redo(ui);
    } else if (action == ACTION_UNDO && builder_is_in_use(ui)) {
        undo(ui);
    } else {
        return false;
    }
    return true;
}

/* The next of that digit's family, or else its first. */
static int tool_for_digit(const Toolbox *toolbox, int digit) {
    const int next = toolbox->current + 1;
    if (toolbox->label_of(toolbox->current).digit == digit && next < toolbox->count &&
        toolbox->label_of(next).digit == digit) {
        return next;
    }
    int first = 0;
    while (first < toolbox->count && toolbox->label_of(first).digit != digit) {
        first++;
    }
    return first < toolbox->count ? first : -1;
}

bool building_handle_key(Ui *ui, uint32_t key) {
    const Toolbox *const toolbox = &ui->view.toolbox;
    if (!ui->builder.is_on || ui->view.help_page > 0) {
        return false;
    }
    if (panel_handle_key(ui, key)) {
        return true;
    }
    const bool picks = toolbox->is_out && key >= '1' && key <= '9';
    const int tool = picks ? tool_for_digit(toolbox, (int)(key - '0')) : -1;
    if (tool >= 0) {
        tools_choose(ui, tool);
    }
    return tool >= 0;
}
