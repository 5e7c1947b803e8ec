/* The cursor and its gestures. A gesture is one use of a tool: press, drag and release. */
#include "tools.h"

static const Tool *tool_of(const Viewer *viewer) {
    return current_tool(&viewer->view.toolbox);
}

static void call(ToolStep *step, Viewer *viewer) {
    if (step && viewer->gesture.active) {
        step(viewer);
    }
}

static void choose_tool(Viewer *viewer, int tool) {
    tools_cancel(viewer);
    viewer->view.toolbox.current = tool;
    viewer->view.toolbox.corner_count = 0;
    viewer->view.toolbox.hint = tool_of(viewer)->starting;
    viewer->panel.is_open = false;
    viewer_clear_message(viewer);
}

/* During an edit the camera stands still, or it would chase the body that is being moved. */
static void begin_gesture(Viewer *viewer, bool edits) {
    selection_forget_missing(viewer);
    viewer->gesture =
        (Gesture){.active = true, .edits = edits, .body_count = viewer->sim->scene->bodies.count};
    if (edits) {
        editor_begin(editor_of(viewer));
        viewer->gesture.followed = view_camera(&viewer->view, focused_lane(viewer))->follow;
    }
    if (viewer->gesture.followed.name.stem != 0) {
        camera_stand_still(viewer);
    }
}

static void end_gesture(Viewer *viewer) {
    if (viewer->gesture.holding) {
        controller_command(viewer->controller, viewer->view.focus,
                           (Command){.kind = COMMAND_RELEASE}, COMMAND_CONTINUES);
    }
    if (viewer->gesture.edits) {
        end_edit(viewer);
    }
    if (viewer->gesture.followed.name.stem != 0) {
        camera_take_over(viewer)->follow = viewer->gesture.followed;
    }
    viewer->gesture = (Gesture){0};
    viewer->view.toolbox.has_anchor = viewer->view.toolbox.shows_rectangle = false;
    viewer->view.toolbox.hint = tool_of(viewer)->starting;
}

static void pick_under_cursor(Viewer *viewer) {
    Gesture *const gesture = &viewer->gesture;
    gesture->picked = aim_pick(viewer, (BodyName){0, 0});
    gesture->picked_point = aim_point_on(viewer, &gesture->picked);
    gesture->is_on_selection = selection_has(viewer, gesture->picked.body.name);
    gesture->has_snapped = aim_snaps(viewer, &gesture->picked, &(Vec2){0, 0});
    if (has_body(&gesture->picked) && gesture->picked.type != BODY_STATIC) {
        instruments_select(viewer, gesture->picked.body);
    }
}

static void try_release(Viewer *viewer) {
    if (viewer->gesture.edits) {
        editor_revert(editor_of(viewer));
    }
    call(tool_of(viewer)->release, viewer);
}

static void preview(Viewer *viewer) {
    if (viewer->gesture.edits) {
        try_release(viewer);
        controller_show_edits(viewer->controller);
        viewer_clear_message(viewer);
    }
}

/* Goes back to the start, and moves the cursor to where its body is there. */
static void return_for_edit(Viewer *viewer) {
    const BodyRef picked = aim_pick(viewer, (BodyName){0, 0}).body;
    controller_go_to_start(viewer->controller, aim_precision(viewer));
    const Body *const body = lane_find_body(aim_lane(viewer), picked);
    if (body) {
        viewer->view.toolbox.cursor = body->pose.pos;
        instruments_select(viewer, picked);
    }
    viewer_say(viewer, "Back at the start, where this tool works.");
}

static void press_tool(Viewer *viewer) {
    Toolbox *const toolbox = &viewer->view.toolbox;
    const Tool *const tool = tool_of(viewer);
    if (tool->use == TOOL_EDITS && !viewer->sim->construction.is_on) {
        viewer_say(viewer, "This tool changes how the scene starts. B goes there.");
        return;
    }
    if (tool->use == TOOL_EDITS && !is_editing_start(viewer)) {
        return_for_edit(viewer);
        return;
    }
    begin_gesture(viewer, tool->use != TOOL_PLAYS && is_editing_start(viewer));
    aim_at_near_corner(viewer, tool->reach);
    toolbox->anchor = toolbox->cursor;
    toolbox->has_anchor = tool->release != NULL;
    toolbox->hint = tool->ending;
    viewer_clear_message(viewer);
    pick_under_cursor(viewer);
    if (tool->needs_body && !has_body(&viewer->gesture.picked)) {
        if (toolbox->is_open) {
            viewer_say(viewer, NO_BODY_THERE);
        }
        end_gesture(viewer);
    }
    call(tool->press, viewer);
    if (tool->ending) {
        preview(viewer);
    } else {
        end_gesture(viewer);
    }
}

static void drag_tool(Viewer *viewer) {
    call(tool_of(viewer)->drag, viewer);
    preview(viewer);
}

void tools_update(Viewer *viewer) {
    if (span_seconds(aim_lane(viewer)->state.time.elapsed) >= viewer->gesture.next_pour) {
        call(tool_of(viewer)->hold, viewer);
    }
}

static void release_tool(Viewer *viewer) {
    viewer->gesture.is_released = true;
    try_release(viewer);
    if (viewer->gesture.edits) {
        call(tool_of(viewer)->finish, viewer);
    }
    end_gesture(viewer);
}

void tools_cancel(Viewer *viewer) {
    if (viewer->gesture.edits) {
        editor_revert(editor_of(viewer));
    }
    end_gesture(viewer);
}

void tools_delete(Viewer *viewer) {
    tools_cancel(viewer);
    begin_gesture(viewer, true);
    viewer_clear_message(viewer);
    const Pick under = aim_pick(viewer, (BodyName){0, 0});
    const BodyRefs *const selection = &viewer->view.toolbox.selection;
    if (selection->count > 0) {
        selection_delete(viewer, scene_body_index(viewer->sim->scene, selection->items[0]));
    } else {
        viewer->gesture.picked.body =
            has_body(&under) ? under.body : lane_selected_ref(focused_lane(viewer));
        tool_delete(viewer);
    }
    end_gesture(viewer);
}

/* The cursor. Keys move it and Enter presses and releases; the mouse does both at once. */

#define WHEEL_ZOOM 1.25
/* A cell is twice as tall as it is wide, so this is the same distance both ways. */
enum { CURSOR_STEP_COLS = 2, CURSOR_STEP_ROWS = 1 };

static Vec2 middle_of_cell(int col, int row) {
    return (Vec2){col + 0.5, row + 0.5};
}

/* Opens the toolbox, and returns whether it was open already. A cursor that is out of sight goes to
 * the middle. */
static bool open_toolbox(Viewer *viewer) {
    Toolbox *const toolbox = &viewer->view.toolbox;
    const bool was_open = toolbox->is_open;
    const bool is_placed = was_open || !vec_is_zero(toolbox->cursor);
    toolbox->is_open = true;
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    const Rect rect = viewport.rect;
    if (!is_placed || !rect_holds(rect, viewport_to_cell(&viewport, toolbox->cursor))) {
        toolbox->cursor = viewport_to_world(
            &viewport, middle_of_cell(rect.col + rect.cols / 2, rect.row + rect.rows / 2));
    }
    return was_open;
}

/* At the pane's edge, the camera pans to follow the cursor. */
void cursor_move(Viewer *viewer, Action action) {
    static const Vec2 steps[] = {{-CURSOR_STEP_COLS, 0},
                                 {CURSOR_STEP_COLS, 0},
                                 {0, -CURSOR_STEP_ROWS},
                                 {0, CURSOR_STEP_ROWS}};
    const Vec2 cells = steps[action - ACTION_CURSOR_LEFT];
    Toolbox *const toolbox = &viewer->view.toolbox;
    open_toolbox(viewer);
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    const Vec2 cell = vec_add(viewport_to_cell(&viewport, toolbox->cursor), cells);
    toolbox->cursor = viewport_to_world(&viewport, cell);
    if (!rect_holds(viewport.rect, cell)) {
        camera_pan(viewer, cells);
    }
    drag_tool(viewer);
}

void cursor_change_tool(Viewer *viewer, Action action) {
    const int step = action == ACTION_TOOL_NEXT ? 1 : -1;
    const Toolbox *const toolbox = &viewer->view.toolbox;
    if (open_toolbox(viewer)) {
        choose_tool(viewer, (toolbox->current + toolbox->count + step) % toolbox->count);
    }
}

void cursor_use_tool(Viewer *viewer) {
    if (!open_toolbox(viewer)) {
        return;
    }
    if (viewer->gesture.active) {
        release_tool(viewer);
    } else {
        press_tool(viewer);
    }
}

void cursor_cancel(Viewer *viewer, UNUSED Action action) {
    if (viewer->gesture.active || viewer->view.toolbox.corner_count > 0) {
        viewer->view.toolbox.corner_count = 0;
        tools_cancel(viewer);
        return;
    }
    choose_tool(viewer, 0);
    selection_set(viewer, NULL);
    if (!is_editing_start(viewer)) {
        viewer->view.toolbox.is_open = false;
    }
    viewer->view.shown &= ~(1U << INSTRUMENT_INSPECT);
    viewer->view.help_page = 0;
    viewer->menu.kind = MENU_NONE;
    viewer_clear_message(viewer);
}

/* Overlaid lanes all lie under the mouse, so the focused one is asked first. */
static int lane_under(const Viewer *viewer, const InputEvent *event) {
    const int first = focused_lane(viewer)->index;
    for (int i = 0; i < viewer->sim->lane_count; i++) {
        const int lane = (first + i) % viewer->sim->lane_count;
        if (rect_holds(camera_viewport(viewer, &viewer->sim->lanes[lane]).rect,
                       (Vec2){event->col, event->row})) {
            return lane;
        }
    }
    return -1;
}

static Vec2 world_under(const Viewer *viewer, int lane, const InputEvent *event) {
    const Viewport viewport = camera_viewport(viewer, &viewer->sim->lanes[lane]);
    return viewport_to_world(&viewport, middle_of_cell(event->col, event->row));
}

static void press_button(Viewer *viewer, const InputEvent *event) {
    const int tool = view_tool_at(&viewer->view, viewer->sim, viewer->cols, viewer->rows,
                                  event->col, event->row);
    const int lane = lane_under(viewer, event);
    tools_cancel(viewer);
    viewer->drag = event->button == MOUSE_LEFT && !viewer->host ? DRAG_TOOL : DRAG_PAN;
    viewer->drag_cell = middle_of_cell(event->col, event->row);
    if (tool >= 0) {
        choose_tool(viewer, tool);
    } else if (lane >= 0 && viewer->drag == DRAG_TOOL) {
        viewer->mouse_lane = lane;
        viewer->view.focus = viewer->view.focus == EVERY_LANE ? EVERY_LANE : lane;
        viewer->view.toolbox.cursor = world_under(viewer, lane, event);
        press_tool(viewer);
    }
}

/* A part that was dragged out of sight would be lost. */
static InputEvent kept_in_pane(const Viewer *viewer, InputEvent event) {
    const Rect pane = camera_viewport(viewer, &viewer->sim->lanes[viewer->mouse_lane]).rect;
    event.col = (int)clamp(event.col, pane.col + 1, pane.col + pane.cols - 2);
    event.row = (int)clamp(event.row, pane.row + 1, pane.row + pane.rows - 2);
    return event;
}

static void move_with_button(Viewer *viewer, const InputEvent *event) {
    const Vec2 cell = middle_of_cell(event->col, event->row);
    const Vec2 moved = vec_sub(viewer->drag_cell, cell);
    viewer->drag_cell = cell;
    if (viewer->drag == DRAG_NONE || vec_is_zero(moved)) {
        return;
    }
    if (viewer->drag == DRAG_PAN) {
        camera_pan(viewer, moved);
    } else if (viewer->gesture.active) {
        const InputEvent aimed = viewer->gesture.edits ? kept_in_pane(viewer, *event) : *event;
        viewer->view.toolbox.cursor = world_under(viewer, viewer->mouse_lane, &aimed);
        drag_tool(viewer);
    }
}

void cursor_handle_mouse(Viewer *viewer, const InputEvent *event) {
    if (event->kind == INPUT_MOUSE_PRESS) {
        press_button(viewer, event);
    } else if (event->kind == INPUT_MOUSE_DRAG) {
        move_with_button(viewer, event);
    } else if (event->kind == INPUT_MOUSE_RELEASE) {
        move_with_button(viewer, event);
        if (viewer->drag == DRAG_TOOL) {
            release_tool(viewer);
        }
        viewer->drag = DRAG_NONE;
        viewer->mouse_lane = 0;
    } else if (lane_under(viewer, event) >= 0) {
        camera_zoom(viewer, event->kind == INPUT_WHEEL_UP ? WHEEL_ZOOM : 1 / WHEEL_ZOOM,
                    world_under(viewer, lane_under(viewer, event), event));
    }
}

/* The keys that mean something else while building. */

void building_begin(Viewer *viewer) {
    const bool carries = viewer->sim->construction.pending.count > 0;
    tools_cancel(viewer);
    if (!viewer->sim->construction.is_on) {
        viewer->view.shown |= 1U << INSTRUMENT_LOADS;
    }
    controller_go_to_start(viewer->controller, aim_precision(viewer));
    open_toolbox(viewer);
    if (carries) {
        viewer_say(viewer,
                   "Back at the start, with what you added. u takes that away, and space runs it.");
    }
}

/* Several tools share a digit. Returns the next of them, or else the first, or -1. */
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

bool building_handle_key(Viewer *viewer, uint32_t key) {
    const Toolbox *const toolbox = &viewer->view.toolbox;
    if (!viewer->sim->construction.is_on || viewer->host) {
        return false;
    }
    if (viewer->view.help_page == 0 && panel_handle_key(viewer, key)) {
        return true;
    }
    const bool picks = toolbox->is_open && key >= '1' && key <= '9';
    const int tool = picks ? tool_for_digit(toolbox, (int)(key - '0')) : -1;
    if (tool >= 0) {
        choose_tool(viewer, tool);
        viewer->view.help_page = 0;
    }
    return tool >= 0;
}
