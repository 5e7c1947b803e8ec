/* The panel that edits the scene keys of a body or link. It stays open through a run, so that the
 * user can try several values of one key. */
#include <string.h>

#include "ui/state.h"

enum { LONGEST_TYPED = 16 };

static bool is_on_body(const LinkDef *link, int32_t body) {
    return (!end_is_fixed(link->a) && link->a.body.hint == body) ||
           (!end_is_fixed(link->b) && link->b.body.hint == body);
}

static void show_part(Viewer *viewer, Part part) {
    PanelState *const panel = &viewer->panel;
    panel->part = part;
    panel->is_typing = false;
    panel->shown.current = 0;
}

void panel_open(Viewer *viewer, Part part) {
    PanelState *const panel = &viewer->panel;
    const LinkDef *const link = part.is_link ? &viewer->sim->scene->links.items[part.index] : NULL;
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    panel->is_open = true;
    panel->body = !link                    ? part.index
                  : !end_is_fixed(link->b) ? link->b.body.hint
                                           : link->a.body.hint;
    panel->shown.is_on_left = viewport_to_cell(&viewport, viewer->view.toolbox.cursor).x >
                              viewport.rect.col + viewport.rect.cols / 2.0;
    show_part(viewer, part);
}

const Panel *panel_refresh(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    const Scene *const scene = viewer->sim->scene;
    const World *const world = focused_lane(viewer)->state.world;
    Part *const part = &panel->part;
    if (!panel->is_open || !is_editing_start(viewer)) {
        return NULL;
    }
    if (panel->body >= (int32_t)scene->bodies.count ||
        (part->is_link && part->index >= (int32_t)scene->links.count)) {
        panel->is_open = false;
        return NULL;
    }
    part->implied = part->is_link ? world_link(world, part->index).length
                                  : world_bodies(world)[part->index].mass;
    text_clear(&panel->title);
    part_write_title(&panel->title, scene, *part);
    panel->shown.title = text_string(&panel->title);
    panel->shown.count = part_properties(scene, *part, panel->shown.rows);
    panel->shown.current = panel->shown.current < panel->shown.count ? panel->shown.current : 0;
    panel->shown.typed = panel->is_typing ? text_string(&panel->typed) : NULL;
    return &panel->shown;
}

/* Cycles from a body through its links, and back to the body. */
static void show_next_part(Viewer *viewer) {
    const PanelState *const panel = &viewer->panel;
    const Scene *const scene = viewer->sim->scene;
    const World *const world = focused_lane(viewer)->state.world;
    int32_t next = panel->part.is_link ? panel->part.index + 1 : 0;
    while (next < (int32_t)scene->links.count &&
           !is_on_body(&scene->links.items[next], panel->body)) {
        next++;
    }
    const bool is_link = next < (int32_t)scene->links.count;
    show_part(viewer, (Part){is_link, .index = is_link ? next : panel->body});
    viewer->view.toolbox.cursor =
        is_link ? pick_link_handle(world, next) : world_bodies(world)[panel->body].pose.pos;
}

static void step_value(Viewer *viewer, int direction) {
    const PanelState *const panel = &viewer->panel;
    editor_begin(editor_of(viewer));
    edit_step_property(editor_of(viewer), panel->part, panel->shown.current, direction);
    end_edit(viewer);
}

/* After a mistake the text stays, so that it can be corrected. */
static void enter_typed(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    Diagnostics diagnostics = {0};
    editor_begin(editor_of(viewer));
    panel->is_typing = panel->typed.length > 0 &&
                       !edit_set_property(editor_of(viewer), panel->part, panel->shown.current,
                                          text_string(&panel->typed), &diagnostics);
    end_edit(viewer);
    viewer_clear_message(viewer);
    if (panel->is_typing) {
        viewer_say(viewer, "%s", strchr(text_string(&diagnostics.text), ' ') + 1);
    }
    diagnostics_free(&diagnostics);
}

static void delete_part(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    editor_begin(editor_of(viewer));
    if (panel->part.is_link) {
        edit_remove_link(editor_of(viewer), panel->part.index);
    } else {
        control_remove_body(
            viewer, (BodyRef){viewer->sim->scene->bodies.items[panel->body].name, panel->body});
    }
    panel->is_open = false;
    end_edit(viewer);
}

static void type_key(Viewer *viewer, uint32_t key) {
    PanelState *const panel = &viewer->panel;
    if (key == INPUT_KEY_ENTER) {
        enter_typed(viewer);
    } else if (key == INPUT_KEY_ESCAPE) {
        panel->is_typing = false;
        viewer_clear_message(viewer);
    } else if (key == INPUT_KEY_BACKSPACE) {
        text_erase_last(&panel->typed);
    } else if (key < INPUT_KEY_LEFT && !character_is_control(key) &&
               panel->typed.length < LONGEST_TYPED) {
        text_add_character(&panel->typed, key);
    }
}

static void begin_typing(Viewer *viewer) {
    viewer->panel.is_typing = true;
    text_clear(&viewer->panel.typed);
}

static void step_row(Panel *shown, int direction) {
    shown->current = (shown->current + shown->count + direction) % shown->count;
}

/* Returns false if the panel does not use the action. An action of the tools closes the panel. */
static bool act(Viewer *viewer, Action action) {
    PanelState *const panel = &viewer->panel;
    if (action == ACTION_UP || action == ACTION_CURSOR_UP || action == ACTION_DOWN ||
        action == ACTION_CURSOR_DOWN) {
        step_row(&panel->shown, action == ACTION_UP || action == ACTION_CURSOR_UP ? -1 : 1);
    } else if (action == ACTION_LEFT || action == ACTION_CURSOR_LEFT || action == ACTION_RIGHT ||
               action == ACTION_CURSOR_RIGHT) {
        step_value(viewer, action == ACTION_LEFT || action == ACTION_CURSOR_LEFT ? -1 : 1);
    } else if (action == ACTION_FOCUS) {
        show_next_part(viewer);
    } else if (action == ACTION_USE) {
        begin_typing(viewer);
    } else if (action == ACTION_DELETE) {
        delete_part(viewer);
    } else {
        panel->is_open = action == ACTION_NONE || action_info(action)->group != ACTION_GROUP_PLAY;
        return action == ACTION_CANCEL;
    }
    return true;
}

bool panel_handle_key(Viewer *viewer, uint32_t key) {
    if (!panel_refresh(viewer)) {
        return false;
    }
    if (!viewer->panel.is_typing && ((key >= '0' && key <= '9') || key == '-' || key == '.')) {
        begin_typing(viewer);
    }
    if (viewer->panel.is_typing && key == ' ') {
        enter_typed(viewer);
        return viewer->panel.is_typing;
    }
    if (viewer->panel.is_typing) {
        type_key(viewer, key);
        return true;
    }
    return act(viewer, action_for_key(key));
}

bool panel_handle_mouse(Viewer *viewer, const InputEvent *event) {
    PanelState *const panel = &viewer->panel;
    const bool is_wheel = event->kind == INPUT_WHEEL_UP || event->kind == INPUT_WHEEL_DOWN;
    if (!panel_refresh(viewer)) {
        return false;
    }
    const PanelSpot spot =
        view_panel_at(&panel->shown, camera_viewport(viewer, focused_lane(viewer)).rect,
                      (Vec2){event->col, event->row}, &panel->shown.current);
    panel->is_typing = false;
    if (spot == PANEL_OUTSIDE) {
        panel->is_open = is_wheel;
    } else if (spot == PANEL_FOOTER && !is_wheel) {
        show_next_part(viewer);
    } else if (spot == PANEL_LESS || spot == PANEL_MORE || (spot == PANEL_ROW && is_wheel)) {
        step_value(viewer,
                   (is_wheel ? event->kind == INPUT_WHEEL_UP : spot == PANEL_MORE) ? 1 : -1);
    }
    return spot != PANEL_OUTSIDE;
}
