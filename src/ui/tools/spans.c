/* The tools that join two points with a row of new bodies: a chain of beads, or a bridge of planks.
 * Each end is on the body under it, or else is fixed in the world. */
#include "steps.h"
#include "ticklab/base/trig.h"

/* In columns. */
#define BEAD_RADIUS 0.6
#define BEAD_SPACING 2.0
#define PLANK_LENGTH 4.0
#define PLANK_THICKNESS 1.0

/* As a share of the span. A bridge without any sag would need an infinite force to hold it up. */
#define BRIDGE_SAG 0.05
/* In kg/m^2. Light planks kink under each wheel, and the jolts then hide the weight on the bridge.
 */
#define PLANK_DENSITY 20.0
#define ANGLE_PRECISION 0.4 /* degrees */
enum { MOST_PIECES = 200 };

typedef struct {
    Pick picks[2];
    LinkEnd ends[2];
    Vec2 places[2]; /* of the ends, in the world */
    int pieces;     /* 0 if the ends are too close */
} Crossing;

static Crossing crossing_of(Viewer *viewer, double piece_columns) {
    Crossing crossing = {.picks = {viewer->gesture.picked, aim_other_body(viewer)}};
    const Vec2 points[2] = {viewer->gesture.picked_point, aim_point_on(viewer, &crossing.picks[1])};
    for (int i = 0; i < 2; i++) {
        const Pick *const pick = &crossing.picks[i];
        crossing.ends[i] = (LinkEnd){pick->body, points[i]};
        crossing.places[i] = has_body(pick) ? aim_place(viewer, pick, points[i]) : points[i];
    }
    const double pieces = round(vec_distance(crossing.places[0], crossing.places[1]) /
                                aim_metres_on_grid(viewer, piece_columns));
    if (!aim_was_dragged(viewer) || pieces < 1) {
        viewer_say(viewer, "Start at one end, and finish at the other.");
    } else {
        crossing.pieces = (int)clamp(pieces, 2, MOST_PIECES);
    }
    return crossing;
}

static bool overlaps(const Pick *pick, const BodyDef *bead) {
    const Vec2 local = vec_unrotate(vec_sub(bead->pose.pos, pick->simulated.pos),
                                    rotation_from_degrees(pick->simulated.angle));
    return has_body(pick) && shape_distance(&pick->shape, local) < bead->shape.radius;
}

static void add_rod(Viewer *viewer, LinkEnd a, LinkEnd b) {
    gesture_add_link(viewer,
                     (LinkDef){.kind = LINK_ROD, .a = a, .b = b, .length = LENGTH_AS_PLACED});
}

/* It leaves out the beads that would lie inside a body at either end. */
void tool_chain(Viewer *viewer) {
    const Crossing crossing = crossing_of(viewer, BEAD_SPACING);
    if (crossing.pieces == 0 || !gesture_has_room(viewer, crossing.pieces - 1, crossing.pieces)) {
        return;
    }
    BodyDef bead = body_def_default(SHAPE_CIRCLE);
    bead.shape.radius = aim_round(viewer, aim_metres_on_grid(viewer, 1) * BEAD_RADIUS);
    bead.look.color = COLOR_HUE_CYAN;
    LinkEnd last = crossing.ends[0];
    for (int i = 1; i < crossing.pieces; i++) {
        bead.pose.pos = aim_round_point(
            viewer, vec_lerp(crossing.places[0], crossing.places[1], (double)i / crossing.pieces));
        if (!overlaps(&crossing.picks[0], &bead) && !overlaps(&crossing.picks[1], &bead)) {
            const LinkEnd next = {.body = gesture_add_body(viewer, bead)};
            add_rod(viewer, last, next);
            last = next;
        }
    }
    if (!end_is_fixed(last) || !end_is_fixed(crossing.ends[1])) {
        add_rod(viewer, last, crossing.ends[1]);
    }
}

/* The hinges lie on a parabola, which is how a bridge of equal planks hangs. */
static Vec2 hinge_place(const Viewer *viewer, const Crossing *crossing, int index) {
    const double along = (double)index / crossing->pieces;
    const double sag = BRIDGE_SAG * fabs(crossing->places[1].x - crossing->places[0].x);
    const Vec2 on_line = vec_lerp(crossing->places[0], crossing->places[1], along);
    return aim_round_point(viewer, vec_sub(on_line, (Vec2){0, 4 * sag * along * (1 - along)}));
}

/* It hangs below the line between its hinges, so that wheels meet no step there. */
static BodyDef plank_between(const Viewer *viewer, Vec2 from, Vec2 to) {
    const Vec2 rightwards = from.x <= to.x ? vec_sub(to, from) : vec_sub(from, to);
    const double length = vec_length(rightwards);
    const double half_thickness = aim_metres_on_grid(viewer, PLANK_THICKNESS) / 2;
    BodyDef plank = body_def_default(SHAPE_BOX);
    plank.shape.half = aim_round_point(viewer, (Vec2){length / 2, half_thickness});
    plank.pose.pos =
        aim_round_point(viewer, vec_add_scaled(vec_lerp(from, to, 0.5), vec_perp(rightwards),
                                               -half_thickness / length));
    plank.pose.angle = round_to_precision(atan2(rightwards.y, rightwards.x) * DEGREES_PER_RADIAN,
                                          ANGLE_PRECISION) +
                       0.0;
    plank.density = PLANK_DENSITY;
    plank.look.color = COLOR_HUE_ORANGE;
    return plank;
}

void tool_bridge(Viewer *viewer) {
    const Vec2 cursor = viewer->view.toolbox.cursor;
    aim_at_near_corner(viewer, BRIDGE_REACH);
    const Crossing crossing = crossing_of(viewer, PLANK_LENGTH);
    viewer->view.toolbox.cursor = cursor; /* a preview must not move it */
    if (crossing.pieces == 0 || !gesture_has_room(viewer, crossing.pieces, crossing.pieces + 1)) {
        return;
    }
    BodyRef last = crossing.ends[0].body;
    for (int i = 0; i < crossing.pieces; i++) {
        const Vec2 from = hinge_place(viewer, &crossing, i);
        const BodyRef plank = gesture_add_body(
            viewer, plank_between(viewer, from, hinge_place(viewer, &crossing, i + 1)));
        gesture_add_hinge(viewer, last, plank, from);
        last = plank;
    }
    gesture_add_hinge(viewer, last, crossing.ends[1].body,
                      hinge_place(viewer, &crossing, crossing.pieces));
}
