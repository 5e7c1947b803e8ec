/* One use of the tool in hand: press, drag, release. */
#include "tool_steps.h"
#include "tools.h"

static const Tool *in_hand(const Ui *ui) {
    return tool_in_hand(&ui->view.toolbox);
}

static void call(ToolStep *step, Ui *ui) {
    if (step && ui->gesture.active) {
        step(ui);
    }
}

void tools_choose(Ui *ui, int tool) {
    tools_cancel(ui);
    ui->view.toolbox.current = tool;
    ui->view.toolbox.corner_count = 0;
    ui->view.toolbox.hint = in_hand(ui)->starting;
    ui->panel.is_open = false;
    ui_say_nothing(ui);
}

/* During an edit the camera stands still, or it would chase the body that is being moved. */
static void begin_gesture(Ui *ui, bool edits) {
    ui->gesture = (Gesture){.active = true, .edits = edits};
    if (edits) {
        editor_begin(editor_of(ui));
        ui->gesture.followed = view_camera(&ui->view, focused_lane(ui))->follow;
    }
    if (ui->gesture.followed.name.stem != 0) {
        camera_stand_still(ui);
    }
}

static void end_gesture(Ui *ui) {
    if (ui->gesture.holding) {
        controller_command(ui->controller, ui->view.focus, (Command){.kind = COMMAND_RELEASE},
                           COMMAND_CONTINUES);
    }
    if (ui->gesture.edits) {
        end_edit(ui);
    }
    if (ui->gesture.followed.name.stem != 0) {
        camera_take_over(ui)->follow = ui->gesture.followed;
    }
    ui->gesture = (Gesture){0};
    ui->view.toolbox.has_anchor = false;
    ui->view.toolbox.hint = in_hand(ui)->starting;
}

static void pick_under_cursor(Ui *ui) {
    Gesture *const gesture = &ui->gesture;
    gesture->picked = aim_pick(ui, (BodyName){0, 0});
    gesture->picked_point = aim_point_on(ui, &gesture->picked);
    gesture->has_snapped = aim_snaps(ui, &gesture->picked, &(Vec2){0, 0});
    if (is_something(&gesture->picked) && gesture->picked.type != BODY_STATIC) {
        instruments_select(ui, gesture->picked.body);
    }
}

static void try_release(Ui *ui) {
    if (ui->gesture.edits) {
        editor_revert(editor_of(ui));
    }
    call(in_hand(ui)->release, ui);
}

static void preview(Ui *ui) {
    if (ui->gesture.edits) {
        try_release(ui);
        controller_show_edits(ui->controller);
        ui_say_nothing(ui);
    }
}

/* What was under the cursor is elsewhere at the start, so the cursor goes along with it. */
static void return_for_edit(Ui *ui) {
    const BodyRef picked = aim_pick(ui, (BodyName){0, 0}).body;
    controller_go_to_start(ui->controller, aim_grain(ui));
    const Body *const body = picked.name.stem != 0 ? lane_find_body(aim_lane(ui), picked) : NULL;
    if (body) {
        ui->view.toolbox.cursor = body->pose.pos;
        instruments_select(ui, picked);
    }
    ui_say(ui, "Back at the start, where this tool works.");
}

void tools_press(Ui *ui) {
    Toolbox *const toolbox = &ui->view.toolbox;
    const Tool *const tool = in_hand(ui);
    if (tool->use == TOOL_EDITS && !ui->sim->construction.is_on) {
        ui_say(ui, "This tool changes how the scene starts. B goes there.");
        return;
    }
    if (tool->use == TOOL_EDITS && !is_at_start(ui)) {
        return_for_edit(ui);
        return;
    }
    begin_gesture(ui, tool->use != TOOL_PLAYS && is_at_start(ui));
    toolbox->anchor = toolbox->cursor;
    toolbox->has_anchor = tool->release != NULL;
    toolbox->hint = tool->ending;
    ui_say_nothing(ui);
    pick_under_cursor(ui);
    if (tool->needs_body && !is_something(&ui->gesture.picked)) {
        if (toolbox->is_out) {
            ui_say(ui, NO_BODY_THERE);
        }
        end_gesture(ui);
    }
    call(tool->press, ui);
    if (tool->ending) {
        preview(ui);
    } else {
        end_gesture(ui);
    }
}

void tools_drag(Ui *ui) {
    call(in_hand(ui)->drag, ui);
    preview(ui);
}

bool tools_are_due(const Ui *ui) {
    return ui->gesture.active && in_hand(ui)->hold &&
           span_seconds(aim_lane(ui)->state.time.elapsed) >= ui->gesture.next_pour;
}

void tools_update(Ui *ui) {
    if (tools_are_due(ui)) {
        in_hand(ui)->hold(ui);
    }
}

void tools_release(Ui *ui) {
    try_release(ui);
    if (ui->gesture.edits && !aim_was_dragged(ui)) {
        call(in_hand(ui)->click, ui);
    }
    end_gesture(ui);
}

void tools_cancel(Ui *ui) {
    if (ui->gesture.edits) {
        editor_revert(editor_of(ui));
    }
    end_gesture(ui);
}

void tools_delete(Ui *ui) {
    tools_cancel(ui);
    begin_gesture(ui, true);
    const Pick under = aim_pick(ui, (BodyName){0, 0});
    ui->gesture.picked.body =
        is_something(&under) ? under.body : lane_selected_ref(focused_lane(ui));
    tool_delete(ui);
    end_gesture(ui);
}
