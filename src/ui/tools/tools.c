/* What each tool does, and the table of tools. At the start of a construction a tool edits the
 * scene. Anywhere else it sends commands to the lanes, where a recording can repeat them. */
#include "tools.h"
#include "ticklab/base/trig.h"

/* The index in the scene of the picked body, during an edit. */
static int32_t picked_index(const Viewer *viewer) {
    return scene_body_index(viewer->sim->scene, viewer->gesture.picked.body);
}

/* From where the gesture began to the cursor. */
static Motion dragged_motion(const Viewer *viewer) {
    return (Motion){.shift = vec_sub(aim_cursor(viewer), aim_anchor(viewer)),
                    .grain = aim_precision(viewer)};
}

/* Returns the name of a body that it spawns. */
static BodyName submit(Viewer *viewer, Command command, unsigned flags) {
    flags |= viewer->gesture.has_commanded ? COMMAND_CONTINUES : 0;
    viewer->gesture.has_commanded = viewer->gesture.active;
    return controller_command(viewer->controller, viewer->view.focus, command, flags);
}

/* Submits a command whose effect a restart does not keep. */
static void submit_play(Viewer *viewer, Command command) {
    submit(viewer, command, COMMAND_ONLY_PLAYS);
}

static void apply_change(Viewer *viewer, Command command) {
    if (viewer->gesture.edits) {
        edit_apply(editor_of(viewer), &command);
    } else {
        submit(viewer, command, 0);
    }
}

/* Whether that many more bodies and links are within the limit. If not, it tells the user. What is
 * built during a pause is not in the world yet, so the commands are counted too. */
static bool has_room_for(Viewer *viewer, int32_t bodies, int32_t links) {
    const World *const world = aim_lane(viewer)->state.world;
    const Scene *const scene = viewer->sim->scene;
    const int32_t most = viewer->sim->options.max_built;
    const bool has_room = viewer->gesture.edits
                              ? (int32_t)scene->bodies.count + bodies <= most &&
                                    (int32_t)scene->links.count + links <= most
                              : world_body_count(world) < most && world_link_count(world) < most &&
                                    viewer->sim->construction.parts_added < most;
    if (!has_room) {
        viewer_say(viewer, "That is the limit: %d bodies or links.", most);
    }
    return has_room;
}

/* Returns the new body, or NO_BODY_REF at the limit. */
static BodyRef add_body(Viewer *viewer, BodyDef body) {
    const Command spawn = {.kind = COMMAND_SPAWN, .spawn = body};
    if (!has_room_for(viewer, 1, 0)) {
        return NO_BODY_REF;
    }
    if (!viewer->gesture.edits) {
        return (BodyRef){submit(viewer, spawn, 0), INT32_MAX};
    }
    edit_apply(editor_of(viewer), &spawn);
    const Scene *const scene = viewer->sim->scene;
    return (BodyRef){scene->bodies.items[scene->bodies.count - 1].name, INT32_MAX};
}

static void add_link(Viewer *viewer, LinkDef link) {
    if (has_room_for(viewer, 0, 1)) {
        apply_change(viewer, (Command){.kind = COMMAND_LINK, .link = link});
    }
}

/* The tools that make bodies. */

/* In columns. */
#define USUAL_HALF_SIZE 3.0
#define POURED_RADIUS 0.6
#define DRIVING_SPEED 10.0 /* a second */

#define POUR_INTERVAL 0.1 /* seconds */
#define TYRE_FRICTION 1.5
/* In m/s^2, from each wheel: enough for a hill, and too little to rear up. */
#define DRIVING_PUSH 4.0
#define ROUND_SPIN 30.0

static BodyDef circle_at(const Viewer *viewer, Vec2 centre) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double dragged = vec_distance(aim_anchor(viewer), aim_cursor(viewer));
    body.pose.pos = centre;
    body.shape.radius = aim_was_dragged(viewer) ? aim_on_grid(viewer, (Vec2){dragged, 0}).x
                                                : aim_metres_on_grid(viewer, USUAL_HALF_SIZE);
    return body;
}

static void tool_circle(Viewer *viewer) {
    BodyDef body = circle_at(viewer, aim_anchor(viewer));
    body.bounce = 0.5;
    add_body(viewer, body);
}

/* It fills all cells from the anchor's to the cursor's, so it stands flush on what is below. */
static void tool_box(Viewer *viewer) {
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
    box.pose.pos = aim_round_point(viewer, vec_add(low, box.shape.half));
    add_body(viewer, box);
}

static void tool_wall(Viewer *viewer) {
    BodyDef body = body_def_default(SHAPE_SEGMENT);
    body.shape.half = aim_round_point(viewer, vec_scale(dragged_motion(viewer).shift, 0.5));
    body.pose.pos = aim_round_point(viewer, vec_add(aim_anchor(viewer), body.shape.half));
    if (aim_was_dragged(viewer)) {
        add_body(viewer, body);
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
    if (!edit_make_polygon(editor, &points, &body)) {
        return;
    }
    if (viewer->polygon_version != 0 && viewer->polygon_version == editor_version(editor)) {
        editor_end(editor);
        editor_undo(editor);
        editor_begin(editor);
    }
    viewer->polygon_version = add_body(viewer, body).name.stem != 0 ? editor_version(editor) : 0;
}

static void tool_corner(Viewer *viewer) {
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
static void tool_wheel(Viewer *viewer) {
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
                          .b.body = add_body(viewer, wheel),
                          .length = LENGTH_AS_PLACED,
                          .has_pivot = true,
                          .pivot = centre,
                          .has_motor = true,
                          .motor_speed = -ROUND_SPIN * ceil(spin / ROUND_SPIN),
                          .motor_effort = round_to_precision(torque, torque)};
    if (axle.b.body.name.stem != 0) {
        add_link(viewer, axle);
    }
}

/* By game time, so that a pause does not heap the poured bodies up in one place. */
static void tool_pour(Viewer *viewer) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double aside = aim_metres(viewer, random_between(&viewer->random, -1, 1));
    body.pose.pos = aim_round_point(viewer, vec_add(aim_cursor(viewer), (Vec2){aside, 0}));
    body.vel.y = -aim_round(viewer, aim_metres(viewer, 2 * POURED_RADIUS / POUR_INTERVAL));
    body.shape.radius = aim_round(viewer, aim_metres(viewer, POURED_RADIUS));
    body.bounce = 0.2;
    viewer->gesture.next_pour =
        span_seconds(aim_lane(viewer)->state.time.elapsed) + POUR_INTERVAL * 0.99;
    if (has_room_for(viewer, 1, 0)) {
        submit_play(viewer, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    }
}

/* The tools that make links. */

/* A spring swings about once a second, which is stable down to the slowest usual rates. */
#define SPRING_STIFFNESS_PER_KG 30.0
#define SPRING_DAMPING_PER_KG 0.5

static double moving_mass(const Pick *pick) {
    return has_body(pick) && pick->type == BODY_DYNAMIC ? pick->mass : HUGE_VAL;
}

static Pick other_body(const Viewer *viewer) {
    return aim_pick(viewer, viewer->gesture.picked.body.name);
}

/* The mass of the lighter dynamic body of the two. If they cannot be linked, it tells the user and
 * returns 0. */
static double linked_mass(Viewer *viewer, const Pick *second, bool is_a_link) {
    const double mass = min_of(moving_mass(&viewer->gesture.picked), moving_mass(second));
    if (!isfinite(mass) || !is_a_link) {
        viewer_say(viewer, "Start on one body and end on another, or on a fixed point.");
        return 0;
    }
    return mass;
}

static void join_ends(Viewer *viewer, LinkKind kind) {
    const Pick second = other_body(viewer);
    const double mass = linked_mass(viewer, &second, aim_was_dragged(viewer));
    LinkDef link = {
        .kind = kind,
        .a = {viewer->gesture.picked.body, viewer->gesture.picked_point},
        .b = {second.body, aim_point_on(viewer, &second)},
        .length = LENGTH_AS_PLACED,
    };
    if (mass > 0 && kind == LINK_SPRING) {
        link.stiffness = round_to_precision(mass * SPRING_STIFFNESS_PER_KG, mass);
        link.damping = round_to_precision(mass * SPRING_DAMPING_PER_KG, mass / 10);
    }
    if (mass > 0) {
        add_link(viewer, link);
    }
}

static void tool_spring(Viewer *viewer) {
    join_ends(viewer, LINK_SPRING);
}

static void tool_rod(Viewer *viewer) {
    join_ends(viewer, LINK_ROD);
}

static void tool_rope(Viewer *viewer) {
    join_ends(viewer, LINK_ROPE);
}

/* It prefers a centre to a corner, since a wheel must not wobble. */
static Vec2 pivot_for(const Viewer *viewer, const Pick *picks[2]) {
    Vec2 pivot = aim_cursor(viewer);
    for (int i = 0; i < 2; i++) {
        Vec2 local;
        if (aim_snaps(viewer, picks[i], &local)) {
            if (vec_is_zero(local)) {
                return picks[i]->simulated.pos;
            }
            pivot = aim_place(viewer, picks[i], local);
        }
    }
    return pivot;
}

/* A single body becomes end b, as in a scene file, so that a motor turns it in the stated
 * direction. */
static void tool_hinge(Viewer *viewer) {
    const Pick *const first = &viewer->gesture.picked;
    const Pick second = other_body(viewer);
    const bool is_swapped = !has_body(&second);
    if (linked_mass(viewer, &second, true) > 0) {
        add_link(viewer, (LinkDef){.kind = LINK_HINGE,
                                   .a.body = is_swapped ? second.body : first->body,
                                   .b.body = is_swapped ? first->body : second.body,
                                   .length = LENGTH_AS_PLACED,
                                   .has_pivot = true,
                                   .pivot = pivot_for(viewer, (const Pick *[]){first, &second})});
    }
}

static void tool_weld(Viewer *viewer) {
    const Pick *const first = &viewer->gesture.picked;
    const Pick second = other_body(viewer);
    if (!has_body(&second) ||
        (first->shape.kind == SHAPE_PARTICLE && second.shape.kind == SHAPE_PARTICLE)) {
        viewer_say(viewer, "A weld joins two bodies: start on one and end on the other.");
    } else if (linked_mass(viewer, &second, true) > 0) {
        add_link(viewer, (LinkDef){.kind = LINK_WELD,
                                   .a.body = first->body,
                                   .b.body = second.body,
                                   .length = LENGTH_AS_PLACED});
    }
}

/* The rail is fixed in the body that the drag ends on, or else in the world. */
static void tool_slider(Viewer *viewer) {
    const Pick second = other_body(viewer);
    const Vec2 axis = aim_round_point(viewer, dragged_motion(viewer).shift);
    if (!aim_was_dragged(viewer)) {
        viewer_say(viewer, "Start on a body, and end as far away as it may slide.");
    } else if (linked_mass(viewer, &second, true) > 0) {
        add_link(viewer, (LinkDef){.kind = LINK_SLIDER,
                                   .a.body = viewer->gesture.picked.body,
                                   .b.body = second.body,
                                   .length = LENGTH_AS_PLACED,
                                   .axis = axis,
                                   .has_range = true,
                                   .range = {0, aim_round(viewer, vec_length(axis))}});
    }
}

/* The tools that act on existing bodies. */

/* In columns. */
#define BLAST_RADIUS 20.0
#define BLAST_SPEED 40.0

static void tool_teleport(Viewer *viewer) {
    const Pick *const picked = &viewer->gesture.picked;
    const BodyRef body = has_body(picked) ? picked->body : lane_selected_ref(aim_lane(viewer));
    if (!viewer->gesture.edits && body.name.stem != 0) {
        apply_change(
            viewer,
            (Command){.kind = COMMAND_TELEPORT, .body = body, .vector = aim_cursor(viewer)});
    } else if (has_body(picked)) {
        const Motion motion = dragged_motion(viewer);
        edit_move_alone(editor_of(viewer), picked_index(viewer), &motion);
    }
}

static void tool_hold(Viewer *viewer) {
    Gesture *const gesture = &viewer->gesture;
    if (!gesture->holding && gesture->picked.type == BODY_DYNAMIC &&
        !sim_is_paused(viewer->sim, focused_lane(viewer))) {
        gesture->holding = true;
        submit_play(viewer, (Command){.kind = COMMAND_GRAB,
                                      .body = gesture->picked.body,
                                      .vector = gesture->picked_point});
    }
    if (gesture->holding) {
        viewer->view.toolbox.has_anchor = false;
        submit_play(viewer, (Command){.kind = COMMAND_DRAG, .vector = aim_cursor(viewer)});
    }
}

/* During a pause a body cannot be pulled, so it is teleported. A click shows the inspector. */
static void tool_let_go(Viewer *viewer) {
    if (viewer->gesture.edits) {
        const Motion motion = dragged_motion(viewer);
        edit_move_assembly(editor_of(viewer), picked_index(viewer), &motion);
    } else if (!aim_was_dragged(viewer)) {
        viewer->view.shown |= 1U << INSTRUMENT_INSPECT;
    } else if (!viewer->gesture.holding) {
        tool_teleport(viewer);
    }
}

static void tool_pin(Viewer *viewer) {
    const Pick *const pick = &viewer->gesture.picked;
    apply_change(viewer, (Command){.kind = pick->type == BODY_STATIC ? COMMAND_UNPIN : COMMAND_PIN,
                                   .body = pick->body});
}

void tool_delete(Viewer *viewer) {
    const BodyRef body = viewer->gesture.picked.body;
    const Part part = viewer->gesture.edits ? aim_part(viewer) : (Part){0};
    if (part.is_link) {
        edit_remove_link(editor_of(viewer), part.index);
    } else if (body.name.stem == 0) {
        viewer_say(viewer, NO_BODY_THERE);
    } else if (viewer->gesture.edits) {
        control_remove_body(viewer, body);
    } else {
        apply_change(viewer, (Command){.kind = COMMAND_REMOVE, .body = body});
        if (lane_has_selected(focused_lane(viewer), body.name)) {
            controller_select(viewer->controller, NO_BODY_REF);
        }
    }
}

static void tool_blast(Viewer *viewer) {
    submit_play(viewer,
                (Command){.kind = COMMAND_BLAST,
                          .blast = {aim_cursor(viewer), aim_metres_on_grid(viewer, BLAST_RADIUS),
                                    aim_metres_on_grid(viewer, BLAST_SPEED)}});
}

/* The tools that work only on the start of a construction. */

#define ROUND_TURN 5.0      /* degrees */
#define NEAR_THE_MIDDLE 1.5 /* columns */

static void tool_panel(Viewer *viewer) {
    const Part part = aim_part(viewer);
    if (part.index >= 0) {
        panel_open(viewer, part);
    } else {
        viewer_say(viewer,
                   "There is no body or link under the cursor; e moves it to the next body.");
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
static void tool_rotate(Viewer *viewer) {
    const int32_t body = picked_index(viewer);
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
    const bool good = edit_make_polygon(editor_of(viewer), &points, &scaled);
    *shape = scaled.shape;
    return good;
}

/* Resizes about the centre, so that the corner, end or rim reaches the cursor. */
static void tool_resize(Viewer *viewer) {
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
    edit_reshape(editor_of(viewer), picked_index(viewer), &shape);
}

/* Unless it is dragged, the copy stands right beside the original. */
static void tool_copy(Viewer *viewer) {
    const AssemblySize size = scene_assembly_size(viewer->sim->scene, picked_index(viewer));
    Motion motion = dragged_motion(viewer);
    if (!aim_was_dragged(viewer)) {
        motion.shift = (Vec2){max_of(size.high - size.low, aim_metres_on_grid(viewer, 1)), 0};
    }
    if (has_room_for(viewer, size.bodies, size.links)) {
        edit_move_assembly(editor_of(viewer),
                           edit_duplicate(editor_of(viewer), picked_index(viewer)), &motion);
    }
}

static const char ON_AN_END[] = "Enter or click on a body or a point";
static const char JOINS[] = "move to another; Enter joins them";
static const char SIZES[] = "move to size it, or not; Enter places it";

/* The mouse uses the first tool while the toolbox is closed. */
static const Tool TOOLS[] = {
    {{"grab", 1},
     "Enter or click takes hold of a body",
     "move to drag; Enter lets go",
     .needs_body = true,
     .press = tool_hold,
     .drag = tool_hold,
     .release = tool_let_go,
     .click = tool_panel},
    {{"teleport", 1},
     "Enter or click on a body",
     "move to its new place; Enter sends it",
     .release = tool_teleport},
    {{"box", 2}, "Enter or click sets a corner", SIZES, .release = tool_box},
    {{"circle", 2}, "Enter or click sets its centre", SIZES, .release = tool_circle},
    {{"polygon", 2},
     "Enter or click at each corner; Esc ends it",
     .use = TOOL_EDITS,
     .press = tool_corner},
    {{"wall", 2},
     "Enter or click sets one end",
     "move to the other end; Enter draws it",
     .release = tool_wall},
    {{"wheel", 3},
     "Enter or click on a body gives it a driven wheel",
     .needs_body = true,
     .press = tool_wheel},
    {{"hinge", 3},
     "Enter twice, or a click, puts a pivot in a body",
     "move to the pivot, on another body or not; Enter",
     .release = tool_hinge},
    {{"weld", 3},
     "drag from a body to another; Enter at each end",
     JOINS,
     .needs_body = true,
     .release = tool_weld},
    {{"slider", 3},
     "drag a body along its way; Enter at each end",
     "move to as far as it may slide; Enter",
     .needs_body = true,
     .release = tool_slider},
    {{"rod", 4}, ON_AN_END, JOINS, .release = tool_rod},
    {{"rope", 4}, ON_AN_END, JOINS, .release = tool_rope},
    {{"spring", 4}, ON_AN_END, JOINS, .release = tool_spring},
    {{"edit", 5},
     "Enter or click on a body or a link shows its keys",
     .use = TOOL_EDITS,
     .press = tool_panel},
    {{"rotate", 6},
     "drag a body's end round; Enter at each end",
     "move to turn it; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_rotate},
    {{"resize", 6},
     "drag from a body outwards; Enter at each end",
     "move to its new edge; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_resize},
    {{"copy", 6},
     "Enter or click copies a body, with all linked to it",
     "move to its place, or not; Enter leaves it",
     TOOL_EDITS,
     true,
     .release = tool_copy},
    {{"delete", 7}, "Enter or click deletes what is there", .press = tool_delete},
    {{"pin", 7}, "Enter or click pins a body, or frees it", .needs_body = true, .press = tool_pin},
    {{"pour", 8},
     "Enter or click starts a stream",
     "move to aim; Enter stops it",
     TOOL_PLAYS,
     .press = tool_pour,
     .hold = tool_pour},
    {{"blast", 8}, "Enter or click sets off a blast", .use = TOOL_PLAYS, .press = tool_blast},
};

static ToolLabel label_of(int tool) {
    return TOOLS[tool].label;
}

Toolbox toolbox_create(void) {
    return (Toolbox){.label_of = label_of, .count = COUNT_OF(TOOLS), .hint = TOOLS->starting};
}

const Tool *current_tool(const Toolbox *toolbox) {
    return &TOOLS[toolbox->current];
}
