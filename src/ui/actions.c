/* Calls each action's handler, as scene/action_table.h names it, and has the smaller handlers. */
#include "state.h"

static void focus_next(Ui *ui, UNUSED Action action) {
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

static void change_layout(Ui *ui, UNUSED Action action) {
    static const char *const names[LAYOUT_COUNT] = {"as they fit", "in columns", "in rows",
                                                    "overlaid"};
    LaneLayout *const layout = &ui->view.layout;
    *layout = *layout == LAYOUT_AUTO ? LAYOUT_OVERLAID : *layout - 1;
    ui_say(ui, "Lanes %s.", names[*layout]);
}

static void change_glyphs(Ui *ui, UNUSED Action action) {
    if (ui->unicode) {
        ui->view.glyphs = (ui->view.glyphs + 1) % GLYPHS_COUNT;
    } else {
        ui_say(ui, "Blocks and braille need a UTF-8 locale, such as LANG=C.UTF-8.");
    }
}

static void resize_code(Ui *ui, UNUSED Action action) {
    if (ui->sim->scene->logic.rules.count > 0) {
        ui->view.code = (ui->view.code + 1) % CODE_ROOM_COUNT;
    } else {
        ui_say(ui, "This scene has no rules. man ticklab-rules shows how to write some.");
    }
}

static void toggle_notes(Ui *ui, UNUSED Action action) {
    ui->view.notes = !ui->view.notes;
}

static void show_help(Ui *ui, UNUSED Action action) {
    const bool has_more = ui->view.help_page < view_help_pages(ui->cols, ui->rows);
    ui->view.help_page = has_more ? ui->view.help_page + 1 : 0;
}

static void open_menu(Ui *ui, Action action) {
    menus_open(ui, action == ACTION_SCENES ? MENU_SCENES : MENU_FAULTS);
}

/* The keys that leave this run, and so may have to ask about unsaved work. */
static void leave(Ui *ui, Action action) {
    const int count = ui->options.listing_count;
    Request request = {.kind = action == ACTION_QUIT ? REQUEST_QUIT : REQUEST_OPEN,
                       .listing = ui->options.sandbox};
    if (action == ACTION_NEXT || action == ACTION_PREVIOUS) {
        if (count == 0) {
            return;
        }
        request.listing = (ui->listing + (action == ACTION_NEXT ? 1 : count - 1)) % count;
    }
    prompts_leave(ui, action, request);
}

static void save(Ui *ui, Action action) {
    if (ui->options.kiosk) {
        ui_say(ui, "This is a kiosk: it does not save files.");
    } else if (action == ACTION_SAVE) {
        prompts_ask_to_save(ui);
    } else {
        prompts_ask_path(ui, action == ACTION_SAVE_MOMENT      ? REQUEST_SAVE_MOMENT
                             : action == ACTION_SAVE_RECORDING ? REQUEST_SAVE_RECORDING
                                                               : REQUEST_SAVE_PICTURE);
    }
}

/* At the start of a construction, the arrows move the cursor. */
static void press_arrow(Ui *ui, Action action) {
    if (is_at_start(ui)) {
        cursor_move(ui, (Action)(action - ACTION_LEFT + ACTION_CURSOR_LEFT));
    } else {
        control_press(ui, action);
    }
}

static void select_neighbour(Ui *ui, Action action) {
    control_press(ui, action);
    instruments_show_selection(ui);
}

static void use(Ui *ui, UNUSED Action action) {
    if (!control_lead_lesson(ui)) {
        cursor_use_tool(ui);
    }
}

static void delete_part(Ui *ui, Action action) {
    if (is_at_start(ui)) {
        tools_delete(ui);
    } else {
        control_press(ui, action);
    }
}

static void redo(Ui *ui, Action action) {
    if (is_at_start(ui)) {
        control_press(ui, action);
    } else {
        ui_say(ui, "Edits are redone at the start, where B goes. Here, > goes forward again.");
    }
}

static ActionHandler *const HANDLERS[ACTION_COUNT] = {
#define ACTION(id, name, key, second_key, group, flags, handler, help) handler,
#include "ticklab/scene/action_table.h"
};

/* An edit that is half made must not be left behind when time moves, or be saved. */
static bool ends_an_edit(const Ui *ui, Action action) {
    const ActionInfo *const info = action_info(action);
    return info->group <= ACTION_GROUP_PROGRAM || info->group == ACTION_GROUP_BUILD ||
           (info->flags & ACTION_FOR_LANES && !(action_is_arrow(action) && is_at_start(ui)));
}

void actions_do(Ui *ui, Action action) {
    if (action != ACTION_HELP) {
        ui->view.help_page = 0;
    }
    if (ends_an_edit(ui, action)) {
        ui->view.toolbox.corner_count = 0;
        if (ui->gesture.edits) {
            tools_cancel(ui);
        }
    }
    HANDLERS[action](ui, action);
}
