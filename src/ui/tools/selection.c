/* The select tool, which marks several bodies so that they are moved, copied or deleted together.
 * They are kept by name, so that an undo cannot shift the marks to other bodies. */
#include "steps.h"

static int compare_refs(const void *left, const void *right) {
    const BodyName a = ((const BodyRef *)left)->name;
    const BodyName b = ((const BodyRef *)right)->name;
    return a.stem != b.stem ? ORDER_OF(a.stem, b.stem) : ORDER_OF(a.number, b.number);
}

bool selection_has(const Viewer *viewer, BodyName body) {
    const BodyRefs *const selection = &viewer->view.toolbox.selection;
    return selection->count > 0 && bsearch(&(BodyRef){body, 0}, selection->items, selection->count,
                                           sizeof *selection->items, compare_refs);
}

void selection_set(Viewer *viewer, const bool *bodies) {
    const Scene *const scene = viewer->sim->scene;
    BodyRefs *const selection = &viewer->view.toolbox.selection;
    selection->count = 0;
    for (int32_t i = 0; bodies && i < (int32_t)scene->bodies.count; i++) {
        if (bodies[i]) {
            ARRAY_PUSH(*selection, (BodyRef){scene->bodies.items[i].name, i});
        }
    }
    if (selection->count > 0) {
        qsort(selection->items, selection->count, sizeof *selection->items, compare_refs);
    }
}

static bool *selected_group(const Viewer *viewer) {
    const Scene *const scene = viewer->sim->scene;
    bool *const bodies = memory_alloc(scene->bodies.count, sizeof *bodies);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        bodies[i] = selection_has(viewer, scene->bodies.items[i].name);
    }
    return bodies;
}

static bool is_selected(const Viewer *viewer, int32_t body) {
    return selection_has(viewer, viewer->sim->scene->bodies.items[body].name);
}

bool *selection_or_assembly(const Viewer *viewer, int32_t body) {
    return is_selected(viewer, body) ? selected_group(viewer)
                                     : scene_assembly(viewer->sim->scene, body);
}

void selection_forget_missing(Viewer *viewer) {
    if (viewer->view.toolbox.selection.count > 0) {
        bool *const bodies = selected_group(viewer);
        selection_set(viewer, bodies);
        free(bodies);
    }
}

void selection_delete(Viewer *viewer, int32_t body) {
    const Scene *const scene = viewer->sim->scene;
    if (body < 0) {
        return;
    }
    bool *const removed =
        is_selected(viewer, body) ? selected_group(viewer) : scene_one_body(scene, body);
    const size_t lines = scene_lines_naming(scene, removed);
    edit_remove_bodies(editor_of(viewer), removed);
    free(removed);
    selection_forget_missing(viewer);
    if (lines > 0) {
        viewer_say(viewer,
                   "%zu of the scene's rules, actions and checks go with it; u brings all back.",
                   lines);
    }
}

void selection_drag(Viewer *viewer) {
    const Motion motion = gesture_motion(viewer);
    bool *const moved = selection_or_assembly(viewer, gesture_body(viewer));
    edit_move(editor_of(viewer), moved, &motion);
    free(moved);
}

/* It selects the bodies whose centres are in the cells from the anchor's to the cursor's. */
static void select_rectangle(Viewer *viewer) {
    const Scene *const scene = viewer->sim->scene;
    const Toolbox *const toolbox = &viewer->view.toolbox;
    const Vec2 middle = vec_lerp(toolbox->anchor, toolbox->cursor, 0.5);
    const Vec2 half = {fabs(toolbox->cursor.x - middle.x) + aim_metres(viewer, 0.5),
                       fabs(toolbox->cursor.y - middle.y) + aim_metres(viewer, 1)};
    bool *const bodies = memory_alloc(scene->bodies.count, sizeof *bodies);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const Vec2 offset = vec_sub(scene->bodies.items[i].pose.pos, middle);
        bodies[i] = fabs(offset.x) <= half.x && fabs(offset.y) <= half.y;
    }
    selection_set(viewer, bodies);
    free(bodies);
}

/* A drag that begins on the selection moves it. */
void tool_select(Viewer *viewer) {
    viewer->view.toolbox.shows_rectangle = !viewer->gesture.is_on_selection;
    if (viewer->gesture.is_on_selection) {
        selection_drag(viewer);
    } else if (aim_was_dragged(viewer)) {
        select_rectangle(viewer);
    }
}

/* A click adds a body or takes it out. Beside all bodies, it clears the selection. */
void tool_select_clicked(Viewer *viewer) {
    const int32_t body = gesture_body(viewer);
    if (!aim_was_dragged(viewer)) {
        bool *const bodies = body >= 0 ? selected_group(viewer) : NULL;
        if (bodies) {
            bodies[body] = !viewer->gesture.is_on_selection;
        }
        selection_set(viewer, bodies);
        free(bodies);
    }
    const size_t count = viewer->view.toolbox.selection.count;
    if (count > 0) {
        viewer_say(viewer, "%zu selected. Drag or copy any of them, or press x to delete them.",
                   count);
    }
}
