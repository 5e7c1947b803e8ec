/* The keys that mean something else while building. */
#include "aim.h"

void building_begin(Ui *ui) {
    const bool carries = ui->sim->construction.carried.count > 0;
    tools_cancel(ui);
    controller_go_to_start(ui->controller, aim_grain(ui));
    cursor_show(ui);
    if (carries) {
        ui_say(ui, "Back at the start, with what you added. u takes that away, and space runs it.");
    }
}

/* An edit that is half made must not be left behind when time moves, or be saved. */
static bool ends_an_edit(Action action) {
    const ActionInfo *const info = action_info(action);
    return info->group <= ACTION_GROUP_PROGRAM || info->group == ACTION_GROUP_BUILD ||
           info->flags & ACTION_FOR_LANES;
}

bool building_act(Ui *ui, Action action) {
    if (action >= ACTION_LEFT && action <= ACTION_DOWN && is_at_start(ui)) {
        return cursor_act(ui, (Action)(action - ACTION_LEFT + ACTION_CURSOR_LEFT));
    }
    if (ends_an_edit(action)) {
        ui->view.toolbox.corner_count = 0;
    }
    if (ends_an_edit(action) && ui->gesture.edits) {
        tools_cancel(ui);
    }
    if (action == ACTION_REDO && !is_at_start(ui)) {
        ui_say(ui, "Edits are redone at the start, where B goes. Here, > goes forward again.");
        return true;
    }
    return false;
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
    if (!ui->sim->construction.is_on || ui->view.help_page > 0) {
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
