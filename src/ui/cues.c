/* The keys that a scene presses, other than those that a lane knows itself.
 *
 * The cursor and the tools work in cells, so what they do depends on the screen. A scene must give
 * the same result on any screen and beside any lanes, so each lane's presses go to a stand-in: an
 * interface that nobody sees, with that lane alone on the usual screen. The real one shows what the
 * stand-in does. */
#include "state.h"

/* The cues after a branch come again, so what they did to the stand-in is taken back. */
static Ui *follow_branch(StandIn *stand_in, const Lane *lane) {
    if (stand_in->branches == lane->branches) {
        return &stand_in->ui;
    }
    const size_t kept = COUNT_BEFORE(stand_in->changes, lane->last_branch.tick + 1);
    if (kept < stand_in->changes.count) {
        stand_in->ui = stand_in->changes.items[kept].before;
        stand_in->changes.count = kept;
    }
    stand_in->branches = lane->branches;
    return &stand_in->ui;
}

/* For a caller who will change it. */
static Ui *stand_in_for(Ui *ui, const Lane *lane) {
    StandIn *const stand_in = &ui->stand_ins[lane->index];
    Ui *const own = follow_branch(stand_in, lane);
    DROP_FIRST(stand_in->changes, COUNT_BEFORE(stand_in->changes, lane_oldest_tick(lane)));
    if (COUNT_BEFORE(stand_in->changes, lane->journal.end_tick) == stand_in->changes.count) {
        ARRAY_PUSH(stand_in->changes, (StandInChange){lane->journal.end_tick, *own});
    }
    if (!own->sim) {
        *own = (Ui){.options = ui->options,
                    .sim = ui->sim,
                    .view = view_for(lane->scene),
                    .cols = USUAL_COLS,
                    .rows = USUAL_ROWS,
                    .stands_in = true};
        own->view.focus = lane->index;
        own->view.code = CODE_HIDDEN;
    }
    return own;
}

static void show_tools(Ui *ui, const Ui *stand_in, uint32_t shown_before) {
    const uint32_t changed = shown_before ^ stand_in->view.shown;
    tools_cancel(ui);
    ui->view.toolbox = stand_in->view.toolbox;
    ui->view.shown = (ui->view.shown & ~changed) | (stand_in->view.shown & changed);
}

static void press(Ui *ui, Ui *stand_in, Action action, bool is_shown) {
    const uint32_t shown_before = stand_in->view.shown;
    const double zoom_before = stand_in->view.zoom;
    const bool only_closes = action == ACTION_CANCEL && !stand_in->gesture.active;
    if (is_shown && action != ACTION_HELP) {
        ui->view.help_page = 0;
    }
    if (action_info(action)->flags & ACTION_SHOWS_SELECTION) {
        instruments_show_selection(stand_in);
        if (is_shown) {
            instruments_show_selection(ui);
        }
    } else if (cursor_act(stand_in, action)) {
        if (is_shown) {
            show_tools(ui, stand_in, shown_before);
        }
    } else if (!camera_act(stand_in, action)) {
        instruments_act(stand_in, action);
        if (is_shown) {
            actions_do(ui, action);
        }
    } else if (is_shown && (stand_in->view.zoom != zoom_before || action == ACTION_FIT)) {
        ui->view.zoom = stand_in->view.zoom;
    }
    if (is_shown && only_closes) {
        cursor_act(ui, ACTION_CANCEL);
    }
}

/* A scene that restarts or rewinds itself must not take away what someone has built in it. */
static void move(Ui *ui, Action action) {
    if ((ui->has_built || ui->builder.is_on) && ui->sim->options.lanes.has_real_clock) {
        sim_note_event(ui->sim, EVERY_LANE, EVENT_NOTICE,
                       "the scene's own %s is left out, to keep what you built",
                       action_info(action)->name);
        return;
    }
    sim_move(ui->sim, ui->view.focus, action);
    control_follow_move(ui, action);
}

void cues_take(Ui *ui, const Lane *lane, const Cue *cue) {
    /* The tools on the screen are the builder's, while there is one. */
    const bool is_shown = (cue->lane != EVERY_LANE || lane->index == 0) && !ui->builder.is_on;
    const Command *const command = &cue->command;
    if (command->kind == COMMAND_CAMERA) {
        stand_in_for(ui, lane)->view.zoom = command->camera.zoom;
        ui->view.zoom = is_shown ? command->camera.zoom : ui->view.zoom;
    } else if (action_is_move(command->action)) {
        move(ui, command->action);
    } else {
        press(ui, stand_in_for(ui, lane), command->action, is_shown);
    }
}

void cues_after_tick(Ui *ui, const Lane *lane) {
    const Ui *const own = follow_branch(&ui->stand_ins[lane->index], lane);
    if (tools_are_due(own)) {
        tools_update(stand_in_for(ui, lane));
    }
}
