/* The panel that edits the scene keys of a body, a link or the world. It stays open through a run,
 * so that the user can try several values of one key. */
#include <stdio.h>
#include <string.h>

#include "steps.h"
#include "ticklab/sim/loads.h"

enum { LONGEST_TYPED = 16 };
/* The first strength of a link is at least this many times what it bears when left alone. */
#define SAFETY_FACTOR 1.25

static const char SCOPE_ROW[] = "apply to";

static bool is_on_body(const LinkDef *link, int32_t body) {
    return (!end_is_fixed(link->a) && link->a.body.hint == body) ||
           (!end_is_fixed(link->b) && link->b.body.hint == body);
}

/* Its kind of shape or of link. */
static int kind_of(const Scene *scene, Part part) {
    return part.kind == PART_LINK ? (int)scene->links.items[part.index].kind
                                  : (int)scene->bodies.items[part.index].shape.kind;
}

/* A body, or one of a link's bodies. */
static int32_t body_of(const Scene *scene, Part part) {
    if (part.kind != PART_LINK) {
        return part.index;
    }
    const LinkDef *const link = &scene->links.items[part.index];
    return end_is_fixed(link->b) ? link->a.body.hint : link->b.body.hint;
}

typedef ARRAY_OF(Part) PartList;

/* The shown part and, if `with_peers`, the others of its kind in its selection or assembly. */
static PartList parts_in_scope(const Viewer *viewer, bool with_peers) {
    const Scene *const scene = viewer->sim->scene;
    const Part shown = viewer->panel.part;
    PartList parts = {0};
    ARRAY_PUSH(parts, shown);
    if (with_peers && shown.kind != PART_WORLD) {
        bool *const group = selection_or_assembly(viewer, body_of(scene, shown));
        const size_t count = shown.kind == PART_LINK ? scene->links.count : scene->bodies.count;
        for (Part part = {shown.kind, 0, 0}; part.index < (int32_t)count; part.index++) {
            if (part.index != shown.index && group[body_of(scene, part)] &&
                kind_of(scene, part) == kind_of(scene, shown)) {
                ARRAY_PUSH(parts, part);
            }
        }
        free(group);
    }
    return parts;
}

static void show_part(Viewer *viewer, Part part) {
    PanelState *const panel = &viewer->panel;
    const Scene *const scene = viewer->sim->scene;
    panel->part = part;
    panel->is_typing = false;
    panel->applies_to_all = part.kind != PART_WORLD &&
                            selection_has(viewer, scene->bodies.items[body_of(scene, part)].name);
    panel->change_count = 0;
    panel->body_count = scene->bodies.count;
    panel->link_count = scene->links.count;
    panel->shown.current = 0;
}

void panel_open(Viewer *viewer, Part part) {
    PanelState *const panel = &viewer->panel;
    const Viewport viewport = camera_viewport(viewer, focused_lane(viewer));
    panel->is_open = true;
    panel->body = body_of(viewer->sim->scene, part);
    panel->shown.is_on_left = viewport_to_cell(&viewport, viewer->view.toolbox.cursor).x >
                              viewport.rect.col + viewport.rect.cols / 2.0;
    show_part(viewer, part);
}

/* What is shown. */

static bool has_lost_part(const PanelState *panel, const Scene *scene) {
    return panel->part.kind != PART_WORLD &&
           (panel->body_count != scene->bodies.count || panel->link_count != scene->links.count);
}

static void add_scope_row(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    const PartList parts = parts_in_scope(viewer, true);
    if (parts.count > 1) {
        Property *const row = &panel->shown.rows[panel->shown.count++];
        const char *const kind = word_for(panel->part.kind == PART_LINK ? LINK_WORDS : SHAPE_WORDS,
                                          kind_of(viewer->sim->scene, panel->part));
        *row = (Property){.name = SCOPE_ROW, .unit = ""};
        if (panel->applies_to_all) {
            snprintf(row->value.text, sizeof row->value.text, "all %zu %s%s", parts.count, kind,
                     kind[strlen(kind) - 1] == 'x' ? "es" : "s");
        } else {
            snprintf(row->value.text, sizeof row->value.text, "this %s only", kind);
        }
    }
    free(parts.items);
}

/* The first break counts, since later ones may only follow from it. */
static LinkRecord record_of_both(LinkRecord a, LinkRecord b) {
    if (a.break_order == 0 && b.break_order == 0) {
        return (LinkRecord){a.is_known || b.is_known, 0, load_greater(a.peak, b.peak),
                            a.is_smoothed || b.is_smoothed};
    }
    return b.break_order == 0 || (a.break_order > 0 && a.break_order < b.break_order) ? a : b;
}

/* What the links that a change would apply to bore in the last run. */
static void write_last_run(Text *out, const Viewer *viewer) {
    const Scene *const scene = viewer->sim->scene;
    const PartList parts = parts_in_scope(viewer, viewer->panel.applies_to_all);
    LinkRecord all = {0};
    for (size_t i = 0; i < parts.count; i++) {
        all = record_of_both(all, scene->links.items[parts.items[i].index].last_run);
    }
    free(parts.items);
    if (!all.is_known) {
        text_add(out, "run it to see its peak force");
        return;
    }
    text_add(out, all.break_order > 0 ? "last run: broke at "
                  : all.is_smoothed   ? "last run: smoothed peak "
                                      : "last run: peak ");
    load_write_critical(out, all.peak, scene->links.items[viewer->panel.part.index].strength);
    text_add(out, all.is_smoothed ? "\n(a short jolt can be far higher)" : "");
}

/* Fills in what the panel shows, and returns that. Returns NULL if it does not show. */
static const Panel *panel_refresh(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    const Scene *const scene = viewer->sim->scene;
    const World *const world = focused_lane(viewer)->state.world;
    Part *const part = &panel->part;
    Panel *const shown = &panel->shown;
    if (!panel->is_open || !is_editing_start(viewer)) {
        return NULL;
    }
    if (has_lost_part(panel, scene)) {
        panel->is_open = false;
        return NULL;
    }
    text_clear(&panel->remark);
    if (part->kind == PART_LINK) {
        part->implied = world_link(world, part->index).length;
        write_last_run(&panel->remark, viewer);
    } else if (part->kind == PART_BODY) {
        part->implied = world_bodies(world)[part->index].mass;
    }
    text_clear(&panel->title);
    part_write_title(&panel->title, scene, *part);
    shown->title = text_string(&panel->title);
    shown->remark = panel->remark.length > 0 ? text_string(&panel->remark) : NULL;
    shown->footer = part->kind == PART_WORLD ? NULL : "Tab: the next connected part";
    shown->count = part_properties(scene, *part, shown->rows);
    add_scope_row(viewer);
    shown->current = shown->current < shown->count ? shown->current : 0;
    shown->typed = panel->is_typing ? text_string(&panel->typed) : NULL;
    return shown;
}

/* Refreshing takes time for every link and rule of the scene. At the start, only the user's input
 * can change the result. */
const Panel *panel_to_draw(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    const bool is_unchanged = panel->is_up_to_date && panel->is_open && is_editing_start(viewer);
    panel->is_up_to_date = is_unchanged || panel_refresh(viewer);
    return panel->is_up_to_date ? &panel->shown : NULL;
}

/* Cycles from a body through its links, and back to the body. */
static void show_next_part(Viewer *viewer) {
    const PanelState *const panel = &viewer->panel;
    const Scene *const scene = viewer->sim->scene;
    const World *const world = focused_lane(viewer)->state.world;
    if (panel->part.kind == PART_WORLD) {
        return;
    }
    int32_t next = panel->part.kind == PART_LINK ? panel->part.index + 1 : 0;
    while (next < (int32_t)scene->links.count &&
           !is_on_body(&scene->links.items[next], panel->body)) {
        next++;
    }
    const bool is_link = next < (int32_t)scene->links.count;
    show_part(viewer, is_link ? (Part){PART_LINK, next, 0} : (Part){PART_BODY, panel->body, 0});
    viewer->view.toolbox.cursor =
        is_link ? pick_link_handle(world, next) : world_bodies(world)[panel->body].pose.pos;
}

/* Changing a value. */

static const Property *current_row(const PanelState *panel) {
    return &panel->shown.rows[panel->shown.current];
}

static bool is_at_scope(const PanelState *panel) {
    return current_row(panel)->name == SCOPE_ROW;
}

static void write_controls(Text *out, const Viewer *viewer) {
    if (viewer->panel.part.kind == PART_LINK) {
        link_write_controls(out, viewer->sim->scene, viewer->panel.part.index);
    }
}

/* A car whose other wheel runs by itself cannot be driven, so this is pointed out. */
static size_t count_motors_without_keys(const Viewer *viewer) {
    const Scene *const scene = viewer->sim->scene;
    const PartList parts = parts_in_scope(viewer, true);
    size_t count = 0;
    for (size_t i = 1; i < parts.count; i++) {
        const LinkDef *const link = &scene->links.items[parts.items[i].index];
        count += link->has_motor && link->motor_speed != 0 && link->name.number == 0;
    }
    free(parts.items);
    return count;
}

/* Shows the rules that the user's choice has written, since that teaches the language. */
static void show_new_controls(Viewer *viewer, const Text *old_rules) {
    Text rules = {0};
    write_controls(&rules, viewer);
    if (rules.length > 0 && strcmp(rules.bytes, text_string(old_rules)) != 0) {
        viewer_say(viewer, "Saved with the scene as a rule:\n%s%s", rules.bytes,
                   count_motors_without_keys(viewer) > 0
                       ? "\nAnother motor has no keys yet. The last row applies this to all."
                       : "");
    }
    text_free(&rules);
}

static void note_change(PanelState *panel, const char *key, const char *text) {
    int index = 0;
    while (index < panel->change_count && strcmp(panel->changes[index].key, key) != 0) {
        index++;
    }
    panel->change_count = int_max(panel->change_count, index + 1);
    panel->changes[index].key = key;
    snprintf(panel->changes[index].value.text, sizeof(NumberText), "%s", text);
}

/* Sets the key in all parts in scope, or in none. Reports a bad value in `diagnostics`. */
static bool set_value(Viewer *viewer, const char *key, const char *text, Diagnostics *diagnostics) {
    PanelState *const panel = &viewer->panel;
    const CameraDef old_camera = viewer->sim->scene->camera;
    const Vec2 old_size = viewer->sim->scene->settings.world.size;
    const PartList parts = parts_in_scope(viewer, panel->applies_to_all);
    Text old_rules = {0};
    write_controls(&old_rules, viewer);
    editor_begin(editor_of(viewer));
    const bool good =
        edit_set_property(editor_of(viewer), parts.items, parts.count, key, text, diagnostics);
    if (!good) {
        editor_revert(editor_of(viewer));
    }
    end_edit(viewer);
    viewer_clear_message(viewer);
    if (good) {
        const Scene *const scene = viewer->sim->scene;
        note_change(panel, key, text);
        show_new_controls(viewer, &old_rules);
        viewer->view.has_camera &=
            old_camera.zoom == scene->camera.zoom &&
            vec_equal(old_size, scene->settings.world.size) &&
            body_name_equal(old_camera.follow.name, scene->camera.follow.name);
    }
    text_free(&old_rules);
    free(parts.items);
    return good;
}

/* If the value is bad, it tells the user and returns false. */
static bool try_value(Viewer *viewer, const char *key, const char *text) {
    Diagnostics diagnostics = {0};
    const bool good = set_value(viewer, key, text, &diagnostics);
    if (!good) {
        viewer_say(viewer, "%s", strchr(text_string(&diagnostics.text), ' ') + 1);
    }
    diagnostics_free(&diagnostics);
    return good;
}

/* The changes made so far are spread too, as the user may only now have seen this row. */
static void change_scope(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    panel->applies_to_all = !panel->applies_to_all;
    bool good = panel->applies_to_all && panel->change_count > 0;
    for (int i = 0; good && i < panel->change_count; i++) {
        const PanelChange change = panel->changes[i];
        good = try_value(viewer, change.key, change.value.text);
    }
    if (good) {
        viewer_say(viewer, "Your changes now apply to all of them.");
    }
}

static LinkLoad load_in_trial_run(const Viewer *viewer) {
    const PartList parts = parts_in_scope(viewer, viewer->panel.applies_to_all);
    bool *const chosen = memory_alloc(viewer->sim->scene->links.count, sizeof *chosen);
    for (size_t i = 0; i < parts.count; i++) {
        chosen[parts.items[i].index] = true;
    }
    const LinkLoad load = loads_of_trial(focused_lane(viewer), chosen);
    FREE_ALL(chosen, parts.items);
    return load;
}

/* The first step from `off` gives the `usual` strength, or more if the link needs that. */
static void set_first_strength(Viewer *viewer, const char *key, double usual) {
    const bool is_torque = strcmp(key, "break") != 0;
    const LinkLoad load = load_in_trial_run(viewer);
    const double borne = is_torque ? load.torque : load.force;
    const double strength = next_round_number(SAFETY_FACTOR * borne, 1);
    try_value(viewer, key, number_exact(max_of(strength, usual)).text);
    viewer_say(viewer, "When it is left alone, it bears up to %s.",
               load_text(borne, is_torque).text);
}

static void step_value(Viewer *viewer, int direction) {
    const PanelState *const panel = &viewer->panel;
    const Property *const row = current_row(panel);
    if (is_at_scope(panel)) {
        change_scope(viewer);
        return;
    }
    const NumberText next =
        property_stepped(viewer->sim->scene, panel->part, panel->shown.current, direction);
    if (row->is_off && strncmp(row->name, "break", strlen("break")) == 0) {
        set_first_strength(viewer, row->name, strtod(next.text, NULL));
    } else {
        try_value(viewer, row->name, next.text);
    }
}

/* After a mistake the text stays, so that it can be corrected. */
static void enter_typed(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    panel->is_typing = panel->typed.length > 0 &&
                       !try_value(viewer, current_row(panel)->name, text_string(&panel->typed));
}

static void delete_part(Viewer *viewer) {
    PanelState *const panel = &viewer->panel;
    editor_begin(editor_of(viewer));
    if (panel->part.kind == PART_LINK) {
        edit_remove_link(editor_of(viewer), panel->part.index);
    } else if (panel->part.kind == PART_BODY) {
        selection_delete(viewer, panel->body);
    }
    panel->is_open = false;
    end_edit(viewer);
}

/* Keys and the mouse. */

static void type_key(Viewer *viewer, uint32_t key) {
    PanelState *const panel = &viewer->panel;
    if (key == INPUT_KEY_ENTER) {
        enter_typed(viewer);
    } else if (key == INPUT_KEY_ESCAPE) {
        panel->is_typing = false;
        viewer_clear_message(viewer);
    } else {
        edit_typed(&panel->typed, key, panel->typed.length < LONGEST_TYPED);
    }
}

static void begin_typing(Viewer *viewer) {
    viewer->panel.is_typing = !is_at_scope(&viewer->panel);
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
    } else if (action == ACTION_USE && is_at_scope(panel)) {
        change_scope(viewer);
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
