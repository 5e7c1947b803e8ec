/* The cursor. Keys move it and Enter presses and releases; the mouse does both at once. */
#include "ui/state.h"

#define WHEEL_ZOOM 1.25
/* A cell is twice as tall as it is wide, so this is the same distance both ways. */
enum { CURSOR_STEP_COLS = 2, CURSOR_STEP_ROWS = 1 };

static Vec2 middle_of_cell(int col, int row) {
    return (Vec2){col + 0.5, row + 0.5};
}

/* A cursor that is out of sight goes to the middle. */
bool cursor_show(Ui *ui) {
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
