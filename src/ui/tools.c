/* What each tool does. All of it becomes commands in world units, which a recording repeats. */
#include "tools.h"

#include "ticklab/base/trig.h"

/* Sizes are in columns, so that they suit any zoom. */
#define PICK_MARGIN 1.2
#define CENTRE_SNAP 1.5
#define LEAST_DRAG 0.9
#define USUAL_HALF_SIZE 3.0
#define POURED_RADIUS 0.6
#define BLAST_RADIUS 20.0
#define BLAST_SPEED 40.0
#define POUR_INTERVAL 0.1 /* seconds */
/* A spring swings about once a second, which is stable down to the slowest usual rates. */
#define SPRING_STIFFNESS_PER_KG 30.0
#define SPRING_DAMPING_PER_KG 0.5

static const Lane *lane_of(const Ui *ui) {
    return ui->view.focus == EVERY_LANE ? &ui->sim->lanes[ui->mouse_lane] : focused_lane(ui);
}

/* Metres for some columns. */
static double span_of(const Ui *ui, double columns) {
    return columns / camera_viewport(ui, lane_of(ui)).scale;
}

/* Rounded to a power of ten well below `precision`, so that saved scenes are easy to read. */
static double tidy(double value, double precision) {
    const double digits = ceil(-log10(precision / 4));
    return digits > 0 ? round(value * pow(10, digits)) / pow(10, digits) : round(value);
}

static Vec2 tidy_point(const Ui *ui, Vec2 point) {
    const double column = span_of(ui, 1);
    return (Vec2){tidy(point.x, column), tidy(point.y, column)};
}

static double tidy_span(const Ui *ui, double columns) {
    return tidy(span_of(ui, columns), span_of(ui, 1));
}

static Vec2 cursor_of(const Ui *ui) {
    return tidy_point(ui, ui->view.toolbox.cursor);
}

static Vec2 anchor_of(const Ui *ui) {
    return tidy_point(ui, ui->view.toolbox.anchor);
}

static bool was_dragged(const Ui *ui) {
    return vec_distance(anchor_of(ui), cursor_of(ui)) >= span_of(ui, LEAST_DRAG);
}

static bool is_something(const Pick *pick) {
    return pick->body.name.stem != 0;
}

static Pick pick_under_cursor(const Ui *ui, BodyName except) {
    return pick_at(lane_of(ui), ui->view.toolbox.cursor, span_of(ui, PICK_MARGIN), except);
}

/* The cursor in a body's own frame, or in the world if nothing was picked. */
static Vec2 point_on(const Ui *ui, const Pick *pick) {
    if (!is_something(pick)) {
        return cursor_of(ui);
    }
    const Vec2 offset = vec_sub(ui->view.toolbox.cursor, pick->pose.pos);
    const bool near_centre = vec_length(offset) < span_of(ui, CENTRE_SNAP);
    return near_centre
               ? (Vec2){0, 0}
               : tidy_point(ui, vec_unrotate(offset, rotation_from_degrees(pick->pose.angle)));
}

static void command(Ui *ui, Command command) {
    control_command(ui, &command, ui->gesture.has_commanded);
    ui->gesture.has_commanded = ui->gesture.active;
}

/* What is built while paused is not in the world yet, so the commands are counted too. */
static bool may_build(Ui *ui) {
    const World *const world = lane_of(ui)->state.world;
    const int32_t most = ui->options.max_built;
    if (world_body_count(world) >= most || world_link_count(world) >= most ||
        ui->commands_built >= most) {
        ui_say(ui, "That is the limit: %d bodies or links.", most);
        return false;
    }
    ui->commands_built++;
    ui->has_built = ui->unsaved = true;
    return true;
}

static void spawn(Ui *ui, BodyDef body) {
    if (may_build(ui)) {
        body.name = names_add_unnamed(ui->sim->scene->names, body.shape.kind,
                                      ui->stands_in ? ui->last_numbers : NULL);
        command(ui, (Command){.kind = COMMAND_SPAWN, .spawn = body});
    }
}

void tools_pick(Ui *ui) {
    Gesture *const gesture = &ui->gesture;
    gesture->picked = pick_under_cursor(ui, (BodyName){0, 0});
    gesture->picked_point = point_on(ui, &gesture->picked);
    if (is_something(&gesture->picked) && gesture->picked.type != BODY_STATIC) {
        instruments_select(ui, gesture->picked.body);
    }
}

static void teleport_picked(Ui *ui) {
    const Pick *const picked = &ui->gesture.picked;
    const BodyRef body = is_something(picked) ? picked->body : lane_selected_ref(lane_of(ui));
    if (body.name.stem != 0) {
        command(ui, (Command){.kind = COMMAND_TELEPORT, .body = body, .vector = cursor_of(ui)});
    }
}

static void take_hold(Ui *ui) {
    Gesture *const gesture = &ui->gesture;
    if (!gesture->holding && gesture->picked.type == BODY_DYNAMIC && !ui->view.held &&
        !focused_lane(ui)->loop.paused) {
        gesture->holding = true;
        command(ui, (Command){.kind = COMMAND_GRAB,
                              .body = gesture->picked.body,
                              .vector = gesture->picked_point});
    }
    if (gesture->holding) {
        ui->view.toolbox.has_anchor = false;
        command(ui, (Command){.kind = COMMAND_DRAG, .vector = cursor_of(ui)});
    }
}

/* Nothing can be pulled while time stands still, so then it is simply put there. A mere click
 * shows the body's numbers. */
static void end_grab(Ui *ui) {
    if (!was_dragged(ui)) {
        ui->view.shown |= 1U << INSTRUMENT_INSPECT;
    } else if (!ui->gesture.holding) {
        teleport_picked(ui);
    }
}

static void place_circle(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    body.pose.pos = anchor_of(ui);
    body.shape.radius = was_dragged(ui)
                            ? tidy(vec_distance(anchor_of(ui), cursor_of(ui)), span_of(ui, 1))
                            : tidy_span(ui, USUAL_HALF_SIZE);
    body.bounce = 0.5;
    spawn(ui, body);
}

static void place_box(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_BOX);
    const Vec2 half = tidy_point(ui, vec_scale(vec_sub(cursor_of(ui), anchor_of(ui)), 0.5));
    const double least = tidy_span(ui, was_dragged(ui) ? 1 : USUAL_HALF_SIZE);
    body.pose.pos = tidy_point(ui, vec_add(anchor_of(ui), half));
    body.shape.half = (Vec2){max_of(least, fabs(half.x)), max_of(least, fabs(half.y))};
    spawn(ui, body);
}

static void place_wall(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_SEGMENT);
    body.shape.half = tidy_point(ui, vec_scale(vec_sub(cursor_of(ui), anchor_of(ui)), 0.5));
    body.pose.pos = tidy_point(ui, vec_add(anchor_of(ui), body.shape.half));
    if (was_dragged(ui)) {
        spawn(ui, body);
    }
}

static double game_seconds(const Ui *ui) {
    return span_seconds(lane_of(ui)->state.time.elapsed);
}

/* By game time, so that a pause does not heap the poured bodies up in one place. */
bool tools_are_due(const Ui *ui) {
    return ui->gesture.active && TOOLS[ui->view.toolbox.current].hold &&
           game_seconds(ui) >= ui->gesture.next_pour;
}

static void pour(Ui *ui) {
    BodyDef body = body_def_default(SHAPE_CIRCLE);
    const double aside = span_of(ui, random_between(&ui->random, -1, 1));
    body.pose.pos = tidy_point(ui, vec_add(cursor_of(ui), (Vec2){aside, 0}));
    body.vel.y = -tidy_span(ui, 2 * POURED_RADIUS / POUR_INTERVAL);
    body.shape.radius = tidy_span(ui, POURED_RADIUS);
    body.bounce = 0.2;
    ui->gesture.next_pour = game_seconds(ui) + POUR_INTERVAL * 0.99;
    spawn(ui, body);
}

static double moving_mass(const Pick *pick) {
    return is_something(pick) && pick->type == BODY_DYNAMIC ? pick->mass : HUGE_VAL;
}

static void join(Ui *ui) {
    const LinkKind kind = TOOLS[ui->view.toolbox.current].link;
    const Pick *const first = &ui->gesture.picked;
    const Pick second = pick_under_cursor(ui, first->body.name);
    const double mass = min_of(moving_mass(first), moving_mass(&second));
    LinkDef link = {
        .kind = kind,
        .a = {first->body, ui->gesture.picked_point},
        .b = {second.body, point_on(ui, &second)},
        .length = LENGTH_AS_PLACED,
    };
    if (!isfinite(mass) || (kind != LINK_HINGE && !was_dragged(ui))) {
        ui_say(ui, "Start on one body and end on another, or on a fixed point.");
        return;
    }
    if (kind == LINK_SPRING) {
        link.stiffness = tidy(mass * SPRING_STIFFNESS_PER_KG, mass);
        link.damping = tidy(mass * SPRING_DAMPING_PER_KG, mass / 10);
    } else if (kind == LINK_HINGE) {
        link = (LinkDef){.kind = kind,
                         .a.body = is_something(first) ? first->body : second.body,
                         .length = LENGTH_AS_PLACED,
                         .has_pivot = true,
                         .pivot = cursor_of(ui)};
        link.b.body = is_something(first) ? second.body : first->body;
    }
    if (may_build(ui)) {
        command(ui, (Command){.kind = COMMAND_LINK, .link = link});
    }
}

static void pin_picked(Ui *ui) {
    const Pick *const pick = &ui->gesture.picked;
    ui->has_built = ui->unsaved = true;
    command(ui, (Command){.kind = pick->type == BODY_STATIC ? COMMAND_UNPIN : COMMAND_PIN,
                          .body = pick->body});
}

void tools_delete(Ui *ui, BodyRef body) {
    ui->has_built = ui->unsaved = true;
    command(ui, (Command){.kind = COMMAND_REMOVE, .body = body});
    if (lane_has_selected(focused_lane(ui), body.name)) {
        control_select(ui, NO_BODY_REF);
    }
}

static void delete_picked(Ui *ui) {
    tools_delete(ui, ui->gesture.picked.body);
}

static void blast(Ui *ui) {
    command(ui, (Command){.kind = COMMAND_BLAST,
                          .blast = {cursor_of(ui), tidy_span(ui, BLAST_RADIUS),
                                    tidy_span(ui, BLAST_SPEED)}});
}

const Tool TOOLS[TOOL_COUNT] = {
    {"grab", "Enter or click takes hold of a body", "move to drag; Enter lets go, and throws",
     .needs_body = true, .press = take_hold, .drag = take_hold, .release = end_grab},
    {"circle", "Enter or click sets its centre", "move to size it, or not; Enter places it",
     .release = place_circle},
    {"box", "Enter or click sets a corner", "move to size it, or not; Enter places it",
     .release = place_box},
    {"pour", "Enter or click starts a stream", "move to aim; Enter stops it", .press = pour,
     .hold = pour},
    {"wall", "Enter or click sets one end", "move to the other end; Enter draws it",
     .release = place_wall},
    {"spring", "Enter or click on a body or a point", "move to another; Enter joins them",
     .release = join, .link = LINK_SPRING},
    {"rod", "Enter or click on a body or a point", "move to another; Enter joins them",
     .release = join, .link = LINK_ROD},
    {"rope", "Enter or click on a body or a point", "move to another; Enter joins them",
     .release = join, .link = LINK_ROPE},
    {"hinge", "Enter or click on a body", "move to the pivot, on another body or not; Enter",
     .release = join, .link = LINK_HINGE},
    {"pin", "Enter or click pins a body, or frees it", .needs_body = true, .press = pin_picked},
    {"delete", "Enter or click deletes a body", .needs_body = true, .press = delete_picked},
    {"teleport", "Enter or click on a body", "move to its new place; Enter sends it",
     .release = teleport_picked},
    {"blast", "Enter or click sets off a blast", .press = blast},
};
