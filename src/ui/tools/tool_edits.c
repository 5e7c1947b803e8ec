/* The tools that work only on the start of a construction. */
#include "ticklab/base/trig.h"
#include "tool_steps.h"

#define ROUND_TURN 5.0      /* degrees */
#define NEAR_THE_MIDDLE 1.5 /* columns */

void tool_panel(Ui *ui) {
    const Part part = aim_part(ui);
    if (part.index >= 0) {
        panel_open(ui, part);
    } else {
        ui_say(ui, "There is no body or link under the cursor; e moves it to the next body.");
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

/* Taken by its very middle, it points to the cursor. */
void tool_rotate(Ui *ui) {
    const int32_t body = picked_index(ui);
    const Vec2 about = scene_turning_point(ui->sim->scene, body);
    Vec2 from = vec_sub(ui->view.toolbox.anchor, about);
    if (vec_length(from) < aim_span(ui, NEAR_THE_MIDDLE)) {
        from = vec_rotate((Vec2){1, 0}, rotation_from_degrees(ui->gesture.picked.pose.angle));
    }
    if (aim_was_dragged(ui)) {
        edit_turn(editor_of(ui), body, round_turn(from, vec_sub(ui->view.toolbox.cursor, about)),
                  aim_grain(ui));
    }
}

static bool scale_polygon(const Ui *ui, Shape *shape, double reach) {
    PointList points = {.count = shape->point_count};
    double old_reach = 0;
    for (int i = 0; i < points.count; i++) {
        old_reach = max_of(old_reach, vec_length(shape->points[i]));
    }
    for (int i = 0; i < points.count; i++) {
        points.points[i] = vec_scale(shape->points[i], reach / old_reach);
    }
    BodyDef scaled = {.shape = *shape};
    const bool good = edit_make_polygon(editor_of(ui), &points, &scaled);
    *shape = scaled.shape;
    return good;
}

/* About its centre, so that its corner, end or rim comes to the cursor. */
void tool_resize(Ui *ui) {
    const Pick *const picked = &ui->gesture.picked;
    const Vec2 offset = vec_sub(ui->view.toolbox.cursor, picked->pose.pos);
    const Vec2 local = vec_unrotate(offset, rotation_from_degrees(picked->pose.angle));
    const double least = aim_tidy_span(ui, 1);
    const double reach = max_of(least, aim_on_grid(ui, (Vec2){vec_length(offset), 0}).x);
    const Vec2 half =
        aim_on_grid(ui, (Vec2){fabs(local.x) + aim_span(ui, 0.5), fabs(local.y) + aim_span(ui, 1)});
    Shape shape = picked->shape;
    if (!aim_was_dragged(ui) || shape.kind == SHAPE_PARTICLE ||
        (shape.kind == SHAPE_POLYGON && !scale_polygon(ui, &shape, reach))) {
        return;
    }
    if (shape.kind == SHAPE_CIRCLE) {
        shape.radius = reach;
    } else if (shape.kind == SHAPE_BOX) {
        shape.half = (Vec2){max_of(least / 2, half.x), max_of(least / 2, half.y)};
    } else if (shape.kind == SHAPE_SEGMENT) {
        shape.half = aim_tidy_point(ui, vec_scale(shape.half, reach / vec_length(shape.half)));
    }
    edit_reshape(editor_of(ui), picked_index(ui), &shape);
}

/* Unless it is dragged, the copy stands right beside the original. */
void tool_copy(Ui *ui) {
    const AssemblySize size = scene_assembly_size(ui->sim->scene, picked_index(ui));
    Motion motion = dragged_motion(ui);
    if (!aim_was_dragged(ui)) {
        motion.shift = (Vec2){max_of(size.high - size.low, aim_tidy_span(ui, 1)), 0};
    }
    if (order_has_room(ui, size.bodies, size.links)) {
        edit_move_assembly(editor_of(ui), edit_duplicate(editor_of(ui), picked_index(ui)), &motion);
    }
}
