/* The tools that make bodies. */
#include "steps.h"
#include "ticklab/base/trig.h"

/* In columns. */
#define USUAL_HALF_SIZE 3.0
#define POURED_RADIUS 0.6
#define DRIVING_SPEED 10.0 /* a second */

#define POUR_INTERVAL 0.1 /* seconds */
#define TYRE_FRICTION 1.5
/* In m/s^2, from each wheel: enough for a hill, and too little to rear up. */
#define DRIVING_PUSH 4.0
#define ROUND_SPIN 30.0

/* In mid-run the rest of a machine cannot be lifted, so a new body rises out of the floor alone. */
static Vec2 above_floor(const Viewer *viewer, Vec2 centre, double half_height) {
    const WorldDef *const world = world_def(aim_lane(viewer)->state.world);
    const double lowest = world->origin.y + half_height;
    const bool rises =
        !viewer->gesture.edits && walls_have_floor(world->walls) && centre.y < lowest;
    return rises ? (Vec2){centre.x, aim_round(viewer, lowest)} : centre;
}

/* Raises a body that an edit has just added, so that it does not start inside the ground. */
static void lift_clear(Viewer *viewer, BodyRef body) {
    if (viewer->gesture.edits && body.name.stem != 0) {
        edit_lift_clear(editor_of(viewer), scene_body_index(viewer->sim->scene, body),
                        aim_precision(viewer));
    }
}

static BodyDef circle_at(const Viewer *viewer, Vec2 centre) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double dragged = vec_distance(aim_anchor(viewer), aim_cursor(viewer));
    body.shape.radius = aim_was_dragged(viewer) ? aim_on_grid(viewer, (Vec2){dragged, 0}).x
                                                : aim_metres_on_grid(viewer, USUAL_HALF_SIZE);
    body.pose.pos = above_floor(viewer, centre, body.shape.radius);
    return body;
}

void tool_circle(Viewer *viewer) {
    BodyDef body = circle_at(viewer, aim_anchor(viewer));
    body.bounce = 0.5;
    lift_clear(viewer, gesture_add_body(viewer, body));
}

/* It fills all cells from the anchor's to the cursor's, so it stands flush on what is below. */
void tool_box(Viewer *viewer) {
    BodyDef box = body_def_default(SHAPE_BOX);
    const Vec2 from = viewer->view.toolbox.anchor;
    const Vec2 to = viewer->view.toolbox.cursor;
    const Vec2 spare = aim_was_dragged(viewer)
                           ? (Vec2){aim_metres(viewer, 0.5), aim_metres(viewer, 1)}
                           : (Vec2){aim_metres(viewer, 1.5), aim_metres(viewer, 1)};
    const Vec2 low =
        aim_on_grid(viewer, vec_sub((Vec2){min_of(from.x, to.x), min_of(from.y, to.y)}, spare));
    const Vec2 size = vec_sub(
        aim_on_grid(viewer, vec_add((Vec2){max_of(from.x, to.x), max_of(from.y, to.y)}, spare)),
        low);
    const double least = aim_metres_on_grid(viewer, aim_was_dragged(viewer) ? 1 : 4);
    box.shape.half =
        aim_round_point(viewer, (Vec2){max_of(least, size.x) / 2, max_of(least, size.y) / 2});
    box.pose.pos = above_floor(viewer, aim_round_point(viewer, vec_add(low, box.shape.half)),
                               box.shape.half.y);
    lift_clear(viewer, gesture_add_body(viewer, box));
}

void tool_wall(Viewer *viewer) {
    BodyDef body = body_def_default(SHAPE_SEGMENT);
    body.shape.half = aim_round_point(viewer, vec_scale(gesture_motion(viewer).shift, 0.5));
    body.pose.pos = aim_round_point(viewer, vec_add(aim_anchor(viewer), body.shape.half));
    if (aim_was_dragged(viewer)) {
        gesture_add_body(viewer, body);
    }
}

static bool is_a_corner(const Toolbox *toolbox, Vec2 point) {
    bool found = false;
    for (int i = 0; i < toolbox->corner_count; i++) {
        found = found || vec_equal(toolbox->corners[i], point);
    }
    return found;
}

/* The polygon is added at its third corner. Each later corner replaces it with a new one. */
static void draw_polygon(Viewer *viewer) {
    const Toolbox *const toolbox = &viewer->view.toolbox;
    Editor *const editor = editor_of(viewer);
    PointList points = {.count = toolbox->corner_count};
    for (int i = 0; i < points.count; i++) {
        points.points[i] = toolbox->corners[i];
    }
    BodyDef body = body_def_default(SHAPE_POLYGON);
    if (!edit_make_polygon(editor, &points, aim_precision(viewer), &body)) {
        return;
    }
    if (viewer->polygon_version != 0 && viewer->polygon_version == editor_version(editor)) {
        editor_end(editor);
        editor_undo(editor);
        editor_begin(editor);
    }
    viewer->polygon_version =
        gesture_add_body(viewer, body).name.stem != 0 ? editor_version(editor) : 0;
}

void tool_corner(Viewer *viewer) {
    Toolbox *const toolbox = &viewer->view.toolbox;
    viewer->polygon_version = toolbox->corner_count > 0 ? viewer->polygon_version : 0;
    if (is_a_corner(toolbox, aim_cursor(viewer))) {
        toolbox->corner_count = 0;
        return;
    }
    toolbox->corners[toolbox->corner_count++] = aim_cursor(viewer);
    draw_polygon(viewer);
    toolbox->corner_count %= MAX_POLYGON_POINTS;
}

/* It drives to the right. */
void tool_wheel(Viewer *viewer) {
    const Pick *const frame = &viewer->gesture.picked;
    const Vec2 centre = viewer->gesture.has_snapped
                            ? aim_place(viewer, frame, viewer->gesture.picked_point)
                            : aim_anchor(viewer);
    BodyDef wheel = circle_at(viewer, centre);
    wheel.friction = TYRE_FRICTION;
    const double radius = wheel.shape.radius;
    const double spin = aim_metres(viewer, DRIVING_SPEED) / radius * DEGREES_PER_RADIAN;
    const double torque =
        (frame->mass + wheel.density * PI * radius * radius) * DRIVING_PUSH * radius;
    const LinkDef axle = {.kind = LINK_HINGE,
                          .a.body = frame->body,
                          .b.body = gesture_add_body(viewer, wheel),
                          .length = LENGTH_AS_PLACED,
                          .has_pivot = true,
                          .pivot = wheel.pose.pos,
                          .has_motor = true,
                          .motor_speed = -ROUND_SPIN * ceil(spin / ROUND_SPIN),
                          .motor_effort = round_to_precision(torque, torque)};
    if (axle.b.body.name.stem != 0) {
        gesture_add_link(viewer, axle);
        lift_clear(viewer, axle.b.body);
    }
    if (axle.b.body.name.stem != 0 && viewer->gesture.edits) {
        viewer_say(viewer,
                   "It drives itself. To steer: press 5, click the wheel's middle, set keys.");
    }
}

/* By game time, so that a pause does not heap the poured bodies up in one place. */
void tool_pour(Viewer *viewer) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double aside = aim_metres(viewer, random_between(&viewer->random, -1, 1));
    body.pose.pos = aim_round_point(viewer, vec_add(aim_cursor(viewer), (Vec2){aside, 0}));
    body.vel.y = -aim_round(viewer, aim_metres(viewer, 2 * POURED_RADIUS / POUR_INTERVAL));
    body.shape.radius = aim_round(viewer, aim_metres(viewer, POURED_RADIUS));
    body.bounce = 0.2;
    viewer->gesture.next_pour =
        span_seconds(aim_lane(viewer)->state.time.elapsed) + POUR_INTERVAL * 0.99;
    if (gesture_has_room(viewer, 1, 0)) {
        gesture_play(viewer, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    }
}
