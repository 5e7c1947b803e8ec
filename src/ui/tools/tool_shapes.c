/* The tools that make bodies. */
#include "ticklab/base/trig.h"
#include "tool_steps.h"

/* In columns. */
#define USUAL_HALF_SIZE 3.0
#define POURED_RADIUS 0.6
#define DRIVING_SPEED 10.0 /* a second */

#define POUR_INTERVAL 0.1 /* seconds */
#define TYRE_FRICTION 1.5
/* In m/s^2, from each wheel: enough for a hill, and too little to rear up. */
#define DRIVING_PUSH 4.0
#define ROUND_SPIN 30.0

static BodyDef circle_at(const Ui *ui, Vec2 centre) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double dragged = vec_distance(aim_anchor(ui), aim_cursor(ui));
    body.pose.pos = centre;
    body.shape.radius = aim_was_dragged(ui) ? aim_on_grid(ui, (Vec2){dragged, 0}).x
                                            : aim_tidy_span(ui, USUAL_HALF_SIZE);
    return body;
}

void tool_circle(Ui *ui) {
    BodyDef body = circle_at(ui, aim_anchor(ui));
    body.bounce = 0.5;
    order_body(ui, body);
}

/* It fills all cells from the anchor's to the cursor's, so it stands flush on what is below. */
void tool_box(Ui *ui) {
    BodyDef box = body_def_default(SHAPE_BOX);
    const Vec2 from = ui->view.toolbox.anchor;
    const Vec2 to = ui->view.toolbox.cursor;
    const Vec2 spare = aim_was_dragged(ui) ? (Vec2){aim_span(ui, 0.5), aim_span(ui, 1)}
                                           : (Vec2){aim_span(ui, 1.5), aim_span(ui, 1)};
    const Vec2 low =
        aim_on_grid(ui, vec_sub((Vec2){min_of(from.x, to.x), min_of(from.y, to.y)}, spare));
    const Vec2 size = vec_sub(
        aim_on_grid(ui, vec_add((Vec2){max_of(from.x, to.x), max_of(from.y, to.y)}, spare)), low);
    const double least = aim_tidy_span(ui, aim_was_dragged(ui) ? 1 : 4);
    box.shape.half =
        aim_tidy_point(ui, (Vec2){max_of(least, size.x) / 2, max_of(least, size.y) / 2});
    box.pose.pos = aim_tidy_point(ui, vec_add(low, box.shape.half));
    order_body(ui, box);
}

void tool_wall(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_SEGMENT);
    body.shape.half = aim_tidy_point(ui, vec_scale(dragged_motion(ui).shift, 0.5));
    body.pose.pos = aim_tidy_point(ui, vec_add(aim_anchor(ui), body.shape.half));
    if (aim_was_dragged(ui)) {
        order_body(ui, body);
    }
}

static bool is_a_corner(const Toolbox *toolbox, Vec2 point) {
    bool found = false;
    for (int i = 0; i < toolbox->corner_count; i++) {
        found = found || vec_equal(toolbox->corners[i], point);
    }
    return found;
}

/* The polygon is there from its third corner, and each later one takes the place of that edit. */
static void draw_polygon(Ui *ui) {
    const Toolbox *const toolbox = &ui->view.toolbox;
    Editor *const editor = editor_of(ui);
    PointList points = {.count = toolbox->corner_count};
    for (int i = 0; i < points.count; i++) {
        points.points[i] = toolbox->corners[i];
    }
    BodyDef body = body_def_default(SHAPE_POLYGON);
    if (!edit_make_polygon(editor, &points, &body)) {
        return;
    }
    if (ui->polygon_version != 0 && ui->polygon_version == editor_version(editor)) {
        editor_end(editor);
        editor_undo(editor);
        editor_begin(editor);
    }
    ui->polygon_version = order_body(ui, body).name.stem != 0 ? editor_version(editor) : 0;
}

void tool_corner(Ui *ui) {
    Toolbox *const toolbox = &ui->view.toolbox;
    ui->polygon_version = toolbox->corner_count > 0 ? ui->polygon_version : 0;
    if (is_a_corner(toolbox, aim_cursor(ui))) {
        toolbox->corner_count = 0;
        return;
    }
    toolbox->corners[toolbox->corner_count++] = aim_cursor(ui);
    draw_polygon(ui);
    toolbox->corner_count %= MAX_POLYGON_POINTS;
}

/* It drives to the right. */
void tool_wheel(Ui *ui) {
    const Pick *const frame = &ui->gesture.picked;
    const Vec2 centre =
        ui->gesture.has_snapped ? aim_place(ui, frame, ui->gesture.picked_point) : aim_anchor(ui);
    BodyDef wheel = circle_at(ui, centre);
    wheel.friction = TYRE_FRICTION;
    const double radius = wheel.shape.radius;
    const double spin = aim_span(ui, DRIVING_SPEED) / radius * DEGREES_PER_RADIAN;
    const double torque =
        (frame->mass + wheel.density * PI * radius * radius) * DRIVING_PUSH * radius;
    const LinkDef axle = {.kind = LINK_HINGE,
                          .a.body = frame->body,
                          .b.body = order_body(ui, wheel),
                          .length = LENGTH_AS_PLACED,
                          .has_pivot = true,
                          .pivot = centre,
                          .has_motor = true,
                          .motor_speed = -ROUND_SPIN * ceil(spin / ROUND_SPIN),
                          .motor_effort = tidy(torque, torque)};
    if (axle.b.body.name.stem != 0) {
        order_link(ui, axle);
    }
}

/* By game time, so that a pause does not heap the poured bodies up in one place. */
void tool_pour(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double aside = aim_span(ui, random_between(&ui->random, -1, 1));
    body.pose.pos = aim_tidy_point(ui, vec_add(aim_cursor(ui), (Vec2){aside, 0}));
    body.vel.y = -aim_tidy(ui, aim_span(ui, 2 * POURED_RADIUS / POUR_INTERVAL));
    body.shape.radius = aim_tidy(ui, aim_span(ui, POURED_RADIUS));
    body.bounce = 0.2;
    ui->gesture.next_pour = span_seconds(aim_lane(ui)->state.time.elapsed) + POUR_INTERVAL * 0.99;
    if (order_has_room(ui, 1, 0)) {
        order_play(ui, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    }
}
