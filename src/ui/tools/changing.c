/* The tools that act on existing bodies and links. */
#include "steps.h"
#include "ticklab/base/trig.h"

/* In columns. */
#define BLAST_RADIUS 20.0
#define BLAST_SPEED 40.0

void tool_teleport(Viewer *viewer) {
    const Pick *const picked = &viewer->gesture.picked;
    const BodyRef body = has_body(picked) ? picked->body : lane_selected_ref(aim_lane(viewer));
    if (!viewer->gesture.edits && body.name.stem != 0) {
        gesture_apply(
            viewer,
            (Command){.kind = COMMAND_TELEPORT, .body = body, .vector = aim_cursor(viewer)});
    } else if (has_body(picked)) {
        const Motion motion = gesture_motion(viewer);
        edit_move_alone(editor_of(viewer), gesture_body(viewer), &motion);
    }
}

void tool_hold(Viewer *viewer) {
    Gesture *const gesture = &viewer->gesture;
    if (!gesture->holding && gesture->picked.type == BODY_DYNAMIC &&
        !sim_is_paused(viewer->sim, focused_lane(viewer))) {
        gesture->holding = true;
        gesture_play(viewer, (Command){.kind = COMMAND_GRAB,
                                       .body = gesture->picked.body,
                                       .vector = gesture->picked_point});
    }
    if (gesture->holding) {
        viewer->view.toolbox.has_anchor = false;
        gesture_play(viewer, (Command){.kind = COMMAND_DRAG, .vector = aim_cursor(viewer)});
    }
}

/* During a pause a body cannot be pulled, so it is teleported. A click shows the inspector. */
void tool_let_go(Viewer *viewer) {
    if (viewer->gesture.edits) {
        selection_drag(viewer);
    } else if (!aim_was_dragged(viewer)) {
        viewer->view.shown |= 1U << INSTRUMENT_INSPECT;
    } else if (!viewer->gesture.holding) {
        tool_teleport(viewer);
    }
}

void tool_pin(Viewer *viewer) {
    const Pick *const pick = &viewer->gesture.picked;
    gesture_apply(viewer, (Command){.kind = pick->type == BODY_STATIC ? COMMAND_UNPIN : COMMAND_PIN,
                                    .body = pick->body});
}

void tool_delete(Viewer *viewer) {
    const BodyRef body = viewer->gesture.picked.body;
    const Part part = viewer->gesture.edits ? aim_part(viewer) : (Part){0};
    if (part.kind == PART_LINK) {
        edit_remove_link(editor_of(viewer), part.index);
    } else if (body.name.stem == 0) {
        viewer_say(viewer, NO_BODY_THERE);
    } else if (viewer->gesture.edits) {
        selection_delete(viewer, gesture_body(viewer));
    } else {
        gesture_apply(viewer, (Command){.kind = COMMAND_REMOVE, .body = body});
        if (lane_has_selected(focused_lane(viewer), body.name)) {
            controller_select(viewer->controller, NO_BODY_REF);
        }
    }
}

void tool_blast(Viewer *viewer) {
    gesture_play(viewer,
                 (Command){.kind = COMMAND_BLAST,
                           .blast = {aim_cursor(viewer), aim_metres_on_grid(viewer, BLAST_RADIUS),
                                     aim_metres_on_grid(viewer, BLAST_SPEED)}});
}

/* The tools that work only on the start of a construction. */

#define ROUND_TURN 5.0      /* degrees */
#define NEAR_THE_MIDDLE 1.5 /* columns */

void tool_world(Viewer *viewer) {
    panel_open(viewer, (Part){.kind = PART_WORLD});
}

void tool_panel(Viewer *viewer) {
    const Part part = aim_part(viewer);
    if (part.index >= 0) {
        panel_open(viewer, part);
    } else {
        tool_world(viewer);
    }
}

void tool_show_clicked(Viewer *viewer) {
    if (!aim_was_dragged(viewer)) {
        tool_panel(viewer);
    }
}

/* The round angle that brings `from` nearest to the direction of `to`. */
static double round_turn(Vec2 from, Vec2 to) {
    double best = 0;
    for (int i = 0; i < 360 / ROUND_TURN; i++) {
        const double turn = 180 - i * ROUND_TURN;
        if (vec_dot(vec_rotate(from, rotation_from_degrees(turn)), to) >
            vec_dot(vec_rotate(from, rotation_from_degrees(best)), to)) {
            best = turn;
        }
    }
    return best;
}

/* If the drag began at the body's centre, the body turns to point at the cursor. */
void tool_rotate(Viewer *viewer) {
    const int32_t body = gesture_body(viewer);
    const Vec2 about = scene_turning_point(viewer->sim->scene, body);
    Vec2 from = vec_sub(viewer->view.toolbox.anchor, about);
    if (vec_length(from) < aim_metres(viewer, NEAR_THE_MIDDLE)) {
        from = vec_rotate((Vec2){1, 0}, rotation_from_degrees(viewer->gesture.picked.pose.angle));
    }
    if (aim_was_dragged(viewer)) {
        edit_turn(editor_of(viewer), body,
                  round_turn(from, vec_sub(viewer->view.toolbox.cursor, about)),
                  aim_precision(viewer));
    }
}

static bool scale_polygon(const Viewer *viewer, Shape *shape, double reach) {
    PointList points = {.count = shape->point_count};
    double old_reach = 0;
    for (int i = 0; i < points.count; i++) {
        old_reach = max_of(old_reach, vec_length(shape->points[i]));
    }
    for (int i = 0; i < points.count; i++) {
        points.points[i] = vec_scale(shape->points[i], reach / old_reach);
    }
    BodyDef scaled = {.shape = *shape};
    const bool good = edit_make_polygon(editor_of(viewer), &points, aim_precision(viewer), &scaled);
    *shape = scaled.shape;
    return good;
}

/* Resizes about the centre, so that the corner, end or rim reaches the cursor. */
void tool_resize(Viewer *viewer) {
    const Pick *const picked = &viewer->gesture.picked;
    const Vec2 offset = vec_sub(viewer->view.toolbox.cursor, picked->pose.pos);
    const Vec2 local = vec_unrotate(offset, rotation_from_degrees(picked->pose.angle));
    const double least = aim_metres_on_grid(viewer, 1);
    const double reach = max_of(least, aim_on_grid(viewer, (Vec2){vec_length(offset), 0}).x);
    const Vec2 half = aim_on_grid(viewer, (Vec2){fabs(local.x) + aim_metres(viewer, 0.5),
                                                 fabs(local.y) + aim_metres(viewer, 1)});
    Shape shape = picked->shape;
    if (!aim_was_dragged(viewer) || shape.kind == SHAPE_PARTICLE ||
        (shape.kind == SHAPE_POLYGON && !scale_polygon(viewer, &shape, reach))) {
        return;
    }
    if (shape.kind == SHAPE_CIRCLE) {
        shape.radius = reach;
    } else if (shape.kind == SHAPE_BOX) {
        shape.half = (Vec2){max_of(least / 2, half.x), max_of(least / 2, half.y)};
    } else if (shape.kind == SHAPE_SEGMENT) {
        shape.half = aim_round_point(viewer, vec_scale(shape.half, reach / vec_length(shape.half)));
    }
    edit_reshape(editor_of(viewer), gesture_body(viewer), &shape, aim_precision(viewer));
}

/* Unless it is dragged, the copy stands right beside the original. */
void tool_copy(Viewer *viewer) {
    bool *const originals = selection_or_assembly(viewer, gesture_body(viewer));
    const GroupSize size = scene_group_size(viewer->sim->scene, originals);
    const double width = aim_round(viewer, size.across.high - size.across.low);
    Motion motion = gesture_motion(viewer);
    if (!aim_was_dragged(viewer)) {
        motion.shift = (Vec2){max_of(width, aim_metres_on_grid(viewer, 1)), 0};
    }
    if (gesture_has_room(viewer, size.bodies, size.links)) {
        bool *const copies =
            edit_duplicate(editor_of(viewer), originals, viewer->gesture.is_released);
        if (copies) {
            edit_move(editor_of(viewer), copies, &motion);
        } else {
            editor_revert(editor_of(viewer));
            viewer_say(viewer, "There is no room for more rules, which the copy's keys need.");
        }
        free(copies);
    }
    free(originals);
}

/* The copies of a selection take its place, so that they can be moved or copied again. */
void tool_select_copies(Viewer *viewer) {
    const size_t count = viewer->sim->scene->bodies.count;
    const size_t before = viewer->gesture.body_count;
    if (viewer->gesture.is_on_selection && count > before) {
        bool *const copies = memory_alloc(count, sizeof *copies);
        memset(copies + before, true, count - before);
        selection_set(viewer, copies);
        free(copies);
    }
}
