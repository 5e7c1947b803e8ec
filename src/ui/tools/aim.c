#include "aim.h"

#include "ticklab/base/trig.h"
#include "ticklab/view/chart.h"

/* In columns. */
#define PICK_MARGIN 1.2
#define SNAP_DISTANCE 1.9 /* a corner may lie in the next row */
#define LEAST_GRID 0.6

const Lane *aim_lane(const Ui *ui) {
    return ui->view.focus == EVERY_LANE ? &ui->sim->lanes[ui->mouse_lane] : focused_lane(ui);
}

double aim_span(const Ui *ui, double columns) {
    return columns / camera_viewport(ui, aim_lane(ui)).scale;
}

double tidy(double value, double precision) {
    const double digits = ceil(-log10(precision / 4));
    return digits > 0 ? round(value * pow(10, digits)) / pow(10, digits) : round(value);
}

/* Halves of the grid must come out exact. */
double aim_tidy(const Ui *ui, double metres) {
    return tidy(metres, aim_span(ui, 0.1));
}

Vec2 aim_tidy_point(const Ui *ui, Vec2 point) {
    return (Vec2){aim_tidy(ui, point.x), aim_tidy(ui, point.y)};
}

double aim_tidy_span(const Ui *ui, double columns) {
    return aim_on_grid(ui, (Vec2){aim_span(ui, columns), 0}).x;
}

double aim_grain(const Ui *ui) {
    return pow(10, floor(log10(aim_span(ui, 0.001))));
}

/* The middle of a cell often lies halfway between two points, and must always go the same way. */
Vec2 aim_on_grid(const Ui *ui, Vec2 point) {
    const double step = axis_round_step(aim_span(ui, LEAST_GRID));
    return aim_tidy_point(
        ui, (Vec2){step * floor(point.x / step + 0.499), step * floor(point.y / step + 0.499)});
}

Vec2 aim_cursor(const Ui *ui) {
    return aim_on_grid(ui, ui->view.toolbox.cursor);
}

Vec2 aim_anchor(const Ui *ui) {
    return aim_on_grid(ui, ui->view.toolbox.anchor);
}

bool aim_was_dragged(const Ui *ui) {
    return vec_distance(aim_anchor(ui), aim_cursor(ui)) >= aim_span(ui, LEAST_GRID / 2);
}

/* What waits to be spawned is on the screen, but is no part of the scene to edit. */
Pick aim_pick(const Ui *ui, BodyName except) {
    const Pick pick =
        pick_at(aim_lane(ui), ui->view.toolbox.cursor, aim_span(ui, PICK_MARGIN), except);
    return ui->gesture.edits && scene_body_index(ui->sim->scene, pick.body) < 0 ? (Pick){0} : pick;
}

Part aim_part(const Ui *ui) {
    const int32_t link =
        pick_link_at(aim_lane(ui), ui->view.toolbox.cursor, aim_span(ui, PICK_MARGIN));
    return (Part){link >= 0, .index = link >= 0
                                          ? link
                                          : scene_body_index(ui->sim->scene,
                                                             aim_pick(ui, (BodyName){0, 0}).body)};
}

bool aim_snaps(const Ui *ui, const Pick *pick, Vec2 *local) {
    Vec2 points[MAX_POLYGON_POINTS + 1];
    const int32_t corners = shape_corners(&pick->shape, points);
    points[corners] = (Vec2){0, 0};
    double nearest = is_something(pick) ? aim_span(ui, SNAP_DISTANCE) : 0;
    bool snaps = false;
    for (int32_t i = corners; i >= 0; i--) {
        const double distance =
            vec_distance(ui->view.toolbox.cursor, pose_place(pick->pose, points[i]));
        if (distance < nearest * (snaps ? 0.999 : 1)) {
            nearest = distance;
            snaps = true;
            *local = points[i];
        }
    }
    return snaps;
}

Vec2 aim_place(const Ui *ui, const Pick *pick, Vec2 local) {
    return motion_of_point(&(Motion){.grain = aim_grain(ui)}, pose_place(pick->simulated, local));
}

Vec2 aim_point_on(const Ui *ui, const Pick *pick) {
    Vec2 local;
    if (aim_snaps(ui, pick, &local)) {
        return local;
    }
    const Vec2 offset = vec_sub(ui->view.toolbox.cursor, pick->pose.pos);
    return is_something(pick)
               ? aim_tidy_point(ui, vec_unrotate(offset, rotation_from_degrees(pick->pose.angle)))
               : aim_cursor(ui);
}
