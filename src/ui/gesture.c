/* One use of the tool in hand: press, drag, release. */
#include "tools.h"

static const Tool *tool_in_hand(const Ui *ui) {
    return &TOOLS[ui->view.toolbox.current];
}

static void call(void (*step)(Ui *ui), Ui *ui) {
    if (step && ui->gesture.active) {
        step(ui);
    }
}

static const char *name_of(int tool) {
    return TOOLS[tool].name;
}

void tools_take_out(Ui *ui) {
    Toolbox *const toolbox = &ui->view.toolbox;
    toolbox->name_of = name_of;
    toolbox->count = TOOL_COUNT;
    toolbox->hint = ui->gesture.active ? tool_in_hand(ui)->ending : tool_in_hand(ui)->starting;
}

void tools_choose(Ui *ui, int tool) {
    ui->view.toolbox.current = tool;
    ui_say_nothing(ui);
    tools_cancel(ui);
}

void tools_press(Ui *ui) {
    Toolbox *const toolbox = &ui->view.toolbox;
    const Tool *const tool = tool_in_hand(ui);
    ui->gesture = (Gesture){.active = true};
    toolbox->anchor = toolbox->cursor;
    toolbox->has_anchor = tool->release != NULL;
    toolbox->hint = tool->ending;
    ui_say_nothing(ui);
    tools_pick(ui);
    if (tool->needs_body && ui->gesture.picked.body.name.stem == 0) {
        if (toolbox->name_of) {
            ui_say(ui, "There is no body under the cursor; e moves it to the next one.");
        }
        tools_cancel(ui);
    }
    call(tool->press, ui);
    if (!tool->ending) {
        tools_cancel(ui);
    }
}

void tools_drag(Ui *ui) {
    call(tool_in_hand(ui)->drag, ui);
}

void tools_update(Ui *ui) {
    if (tools_are_due(ui)) {
        tool_in_hand(ui)->hold(ui);
    }
}

void tools_release(Ui *ui) {
    call(tool_in_hand(ui)->release, ui);
    tools_cancel(ui);
}

void tools_cancel(Ui *ui) {
    if (ui->gesture.holding) {
        control_command(ui, &(Command){.kind = COMMAND_RELEASE}, true);
    }
    ui->gesture = (Gesture){0};
    ui->view.toolbox.has_anchor = false;
    ui->view.toolbox.hint = tool_in_hand(ui)->starting;
}
