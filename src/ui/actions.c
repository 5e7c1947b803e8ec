/* Sends each action to the part of the interface that it is for. */
#include "state.h"

static void focus_next(Ui *ui) {
    const Sim *const sim = ui->sim;
    if (sim->lane_count == 1) {
        ui_say(ui, "There is one lane. The last line of the m menu adds the right loop beside it.");
        return;
    }
    tools_cancel(ui);
    ui->view.focus = ui->view.focus + 1 < sim->lane_count ? ui->view.focus + 1 : EVERY_LANE;
    if (ui->view.focus == EVERY_LANE) {
        ui_say(ui, "Keys act on all lanes.");
    } else {
        ui_say(ui, "Keys act on lane %d only.", ui->view.focus + 1);
    }
}

static void change_layout(Ui *ui) {
    static const char *const names[LAYOUT_COUNT] = {"as they fit", "in columns", "in rows",
                                                    "overlaid"};
    LaneLayout *const layout = &ui->view.layout;
    *layout = *layout == LAYOUT_AUTO ? LAYOUT_OVERLAID : *layout - 1;
    ui_say(ui, "Lanes %s.", names[*layout]);
}

static void change_glyphs(Ui *ui) {
    if (ui->unicode) {
        ui->view.glyphs = (ui->view.glyphs + 1) % GLYPHS_COUNT;
    } else {
        ui_say(ui, "Blocks and braille need a UTF-8 locale, such as LANG=C.UTF-8.");
    }
}

static void open_neighbour(Ui *ui, Action action) {
    const int count = ui->options.listing_count;
    if (count > 0) {
        const int step = action == ACTION_NEXT ? 1 : count - 1;
        prompts_leave(ui, action,
                      (Request){.kind = REQUEST_OPEN, .listing = (ui->listing + step) % count});
    }
}

static bool act_on_program(Ui *ui, Action action) {
    switch (action) {
    case ACTION_HELP:
        ui->view.help_page =
            ui->view.help_page < view_help_pages(ui->cols, ui->rows) ? ui->view.help_page + 1 : 0;
        return true;
    case ACTION_SCENES:
    case ACTION_FAULTS:
        menus_open(ui, action == ACTION_SCENES ? MENU_SCENES : MENU_FAULTS);
        return true;
    case ACTION_NEXT:
    case ACTION_PREVIOUS:
        open_neighbour(ui, action);
        return true;
    case ACTION_SANDBOX:
        prompts_leave(ui, action, (Request){.kind = REQUEST_OPEN, .listing = ui->options.sandbox});
        return true;
    case ACTION_SAVE:
        prompts_ask_to_save(ui);
        return true;
    case ACTION_SAVE_MOMENT:
        prompts_ask_path(ui, REQUEST_SAVE_MOMENT);
        return true;
    case ACTION_SAVE_RECORDING:
        prompts_ask_path(ui, REQUEST_SAVE_RECORDING);
        return true;
    case ACTION_SAVE_PICTURE:
        prompts_ask_path(ui, REQUEST_SAVE_PICTURE);
        return true;
    case ACTION_BUILD:
    case ACTION_RESTART:
    case ACTION_QUIT:
        prompts_leave(ui, action, (Request){.kind = REQUEST_QUIT});
        return true;
    case ACTION_USE:
        return control_lead_lesson(ui);
    case ACTION_FOCUS:
        focus_next(ui);
        return true;
    case ACTION_LAYOUT:
        change_layout(ui);
        return true;
    case ACTION_GLYPHS:
        change_glyphs(ui);
        return true;
    default:
        return false;
    }
}

void actions_do(Ui *ui, Action action) {
    if (action != ACTION_HELP) {
        ui->view.help_page = 0;
    }
    if (ui->options.kiosk && (action_info(action)->flags & ACTION_TOUCHES_FILE)) {
        ui_say(ui, "This is a kiosk: it does not save files.");
    } else if (!building_act(ui, action) && !act_on_program(ui, action) &&
               !instruments_act(ui, action) && !camera_act(ui, action) && !cursor_act(ui, action)) {
        control_press(ui, action);
    }
}
