/* Using the tools: gestures, and the keys and the mouse that make them. */
#include "aim.h"
#include "tools.h"
#include "ui/state.h"

/* One use of the tool in hand: press, drag, release. */

static const Tool *in_hand(const Ui *ui) {
    return tool_in_hand(&ui->view.toolbox);
}

static void call(ToolStep *step, Ui *ui) {
    if (step && ui->gesture.active) {
        step(ui);
    }
}

static void tools_choose(Ui *ui, int tool) {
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

static void tools_press(Ui *ui) {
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

static void tools_drag(Ui *ui) {
    call(in_hand(ui)->drag, ui);
    preview(ui);
}

/* Whether a tool that is held down has something to do, and doing it. */
static bool tools_are_due(const Ui *ui) {
    return ui->gesture.active && in_hand(ui)->hold &&
           span_seconds(aim_lane(ui)->state.time.elapsed) >= ui->gesture.next_pour;
}

void tools_update(Ui *ui) {
    if (tools_are_due(ui)) {
        in_hand(ui)->hold(ui);
    }
}

static void tools_release(Ui *ui) {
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

/* The cursor. Keys move it and Enter presses and releases; the mouse does both at once. */

#define WHEEL_ZOOM 1.25
/* A cell is twice as tall as it is wide, so this is the same distance both ways. */
enum { CURSOR_STEP_COLS = 2, CURSOR_STEP_ROWS = 1 };

static Vec2 middle_of_cell(int col, int row) {
    return (Vec2){col + 0.5, row + 0.5};
}

/* Takes the tools out, and returns whether they were out already. A cursor that is out of sight
 * goes to the middle. */
static bool cursor_show(Ui *ui) {
    Toolbox *const toolbox = &ui->view.toolbox;
    const bool was_out = toolbox->is_out;
    const bool is_placed = was_out || !vec_is_zero(toolbox->cursor);
    toolbox->is_out = true;
    const Viewport viewport = camera_viewport(ui, focused_lane(ui));
    const Rect rect = viewport.rect;
    if (!is_placed || !rect_holds(rect, viewport_to_cell(&viewport, toolbox->cursor))) {
        toolbox->cursor = viewport_to_world(
            &viewport, middle_of_cell(rect.col + rect.cols / 2, rect.row + rect.rows / 2));
    }
    return was_out;
}

/* At the pane's edge it takes the view along. */
void cursor_move(Ui *ui, Action action) {
    static const Vec2 steps[] = {{-CURSOR_STEP_COLS, 0},
                                 {CURSOR_STEP_COLS, 0},
                                 {0, -CURSOR_STEP_ROWS},
                                 {0, CURSOR_STEP_ROWS}};
    const Vec2 cells = steps[action - ACTION_CURSOR_LEFT];
    Toolbox *const toolbox = &ui->view.toolbox;
    cursor_show(ui);
    const Viewport viewport = camera_viewport(ui, focused_lane(ui));
    const Vec2 cell = vec_add(viewport_to_cell(&viewport, toolbox->cursor), cells);
    toolbox->cursor = viewport_to_world(&viewport, cell);
    if (!rect_holds(viewport.rect, cell)) {
        camera_pan(ui, cells);
    }
    tools_drag(ui);
}

void cursor_change_tool(Ui *ui, Action action) {
    const int step = action == ACTION_TOOL_NEXT ? 1 : -1;
    const Toolbox *const toolbox = &ui->view.toolbox;
    if (cursor_show(ui)) {
        tools_choose(ui, (toolbox->current + toolbox->count + step) % toolbox->count);
    }
}

void cursor_use_tool(Ui *ui) {
    if (!cursor_show(ui)) {
        return;
    }
    if (ui->gesture.active) {
        tools_release(ui);
    } else {
        tools_press(ui);
    }
}

void cursor_cancel(Ui *ui, UNUSED Action action) {
    if (ui->gesture.active || ui->view.toolbox.corner_count > 0) {
        ui->view.toolbox.corner_count = 0;
        tools_cancel(ui);
        return;
    }
    tools_choose(ui, 0);
    if (!is_at_start(ui)) {
        ui->view.toolbox.is_out = false;
    }
    ui->view.shown &= ~(1U << INSTRUMENT_INSPECT);
    ui->view.help_page = 0;
    ui->menu.kind = MENU_NONE;
    ui_say_nothing(ui);
}

/* Overlaid lanes all lie under the mouse, so the focused one is asked first. */
static int lane_under(const Ui *ui, const InputEvent *event) {
    const int first = focused_lane(ui)->index;
    for (int i = 0; i < ui->sim->lane_count; i++) {
        const int lane = (first + i) % ui->sim->lane_count;
        if (rect_holds(camera_viewport(ui, &ui->sim->lanes[lane]).rect,
                       (Vec2){event->col, event->row})) {
            return lane;
        }
    }
    return -1;
}

static Vec2 world_under(const Ui *ui, int lane, const InputEvent *event) {
    const Viewport viewport = camera_viewport(ui, &ui->sim->lanes[lane]);
    return viewport_to_world(&viewport, middle_of_cell(event->col, event->row));
}

static void press_button(Ui *ui, const InputEvent *event) {
    const int tool = view_tool_at(&ui->view, ui->sim, ui->cols, ui->rows, event->col, event->row);
    const int lane = lane_under(ui, event);
    tools_cancel(ui);
    ui->drag = event->button == MOUSE_LEFT ? DRAG_TOOL : DRAG_PAN;
    ui->drag_cell = middle_of_cell(event->col, event->row);
    if (tool >= 0) {
        tools_choose(ui, tool);
    } else if (lane >= 0 && ui->drag == DRAG_TOOL) {
        ui->mouse_lane = lane;
        ui->view.focus = ui->view.focus == EVERY_LANE ? EVERY_LANE : lane;
        ui->view.toolbox.cursor = world_under(ui, lane, event);
        tools_press(ui);
    }
}

/* A part that was dragged out of sight would be lost. */
static InputEvent kept_in_pane(const Ui *ui, InputEvent event) {
    const Rect pane = camera_viewport(ui, &ui->sim->lanes[ui->mouse_lane]).rect;
    event.col = (int)clamp(event.col, pane.col + 1, pane.col + pane.cols - 2);
    event.row = (int)clamp(event.row, pane.row + 1, pane.row + pane.rows - 2);
    return event;
}

static void move_with_button(Ui *ui, const InputEvent *event) {
    const Vec2 cell = middle_of_cell(event->col, event->row);
    const Vec2 moved = vec_sub(ui->drag_cell, cell);
    ui->drag_cell = cell;
    if (ui->drag == DRAG_NONE || vec_is_zero(moved)) {
        return;
    }
    if (ui->drag == DRAG_PAN) {
        camera_pan(ui, moved);
    } else if (ui->gesture.active) {
        const InputEvent aimed = ui->gesture.edits ? kept_in_pane(ui, *event) : *event;
        ui->view.toolbox.cursor = world_under(ui, ui->mouse_lane, &aimed);
        tools_drag(ui);
    }
}

void cursor_handle_mouse(Ui *ui, const InputEvent *event) {
    if (event->kind == INPUT_MOUSE_PRESS) {
        press_button(ui, event);
    } else if (event->kind == INPUT_MOUSE_DRAG) {
        move_with_button(ui, event);
    } else if (event->kind == INPUT_MOUSE_RELEASE) {
        move_with_button(ui, event);
        if (ui->drag == DRAG_TOOL) {
            tools_release(ui);
        }
        ui->drag = DRAG_NONE;
        ui->mouse_lane = 0;
    } else if (lane_under(ui, event) >= 0) {
        camera_zoom(ui, event->kind == INPUT_WHEEL_UP ? WHEEL_ZOOM : 1 / WHEEL_ZOOM,
                    world_under(ui, lane_under(ui, event), event));
    }
}

/* The keys that mean something else while building. */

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
