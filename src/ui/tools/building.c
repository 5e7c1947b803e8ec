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
