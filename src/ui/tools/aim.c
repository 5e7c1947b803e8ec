/* Picks bodies and links by where they are drawn, which at a low tick rate is far from where they
 * are simulated, and rounds the cursor's position. */
#include "aim.h"
#include "ticklab/base/trig.h"
#include "ticklab/view/chart.h"

enum { MOST_PENDING_PICKED = 256 };

typedef struct {
    Vec2 point;
    BodyName except;
    const Scene *scene; /* if it is not NULL, only its bodies count */
    double distance;    /* of the best so far; at first, the margin */
    Pick best;
} Search;

/* Among equals the later body wins, as it is drawn on top. */
static void offer(Search *search, Pick pick) {
    const Vec2 local =
        vec_unrotate(vec_sub(search->point, pick.pose.pos), rotation_from_degrees(pick.pose.angle));
    const double distance = max_of(0, shape_distance(&pick.shape, local));
    if (distance <= search->distance && !body_name_equal(pick.body.name, search->except) &&
        (!search->scene || scene_body_index(search->scene, pick.body) >= 0)) {
        search->distance = distance;
        search->best = pick;
    }
}

/* An estimate for a body that is not in the world yet. It only sizes a spring or a motor. */
static double rough_mass(const BodyDef *def) {
    const Shape *const shape = &def->shape;
    const double radius = shape->point_count > 0 ? vec_length(shape->points[0]) : shape->radius;
    return def->density * (PI * radius * radius + 4 * shape->half.x * shape->half.y);
}

/* The body drawn at or near a point of the world, other than `except`. An edit can use only
 * the scene's bodies, so others must not hide them: those of its preview, and those that wait to be
 * spawned. */
static Pick pick_at(const Viewer *viewer, Vec2 point, double margin, BodyName except) {
    const Lane *const lane = aim_lane(viewer);
    Search search = {point,
                     except,
                     viewer->gesture.edits ? viewer->sim->scene : NULL,
                     margin,
                     {.body = {{0, 0}, 0}}};
    const Picture picture = lane_picture(lane);
    const Body *const bodies = world_bodies(lane->state.world);
    for (BodyIndex i = 0; i < world_body_count(lane->state.world); i++) {
        const Body *const body = &bodies[i];
        offer(&search, (Pick){{body->name, i},
                              picture_pose(&picture, body),
                              body->pose,
                              body->type,
                              body->mass,
                              body->shape});
    }
    Command pending[MOST_PENDING_PICKED];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        const BodyDef *const def = &pending[i].spawn;
        if (pending[i].kind == COMMAND_SPAWN) {
            offer(&search, (Pick){{def->name, INT32_MAX},
                                  def->pose,
                                  def->pose,
                                  def->type,
                                  rough_mass(def),
                                  def->shape});
        }
    }
    return search.best;
}

Vec2 pick_link_handle(const World *world, int32_t index) {
    const Link link = world_link(world, index);
    return vec_lerp(world_place_of_end(world, link.a, link.point_a),
                    world_place_of_end(world, link.b, link.point_b), 0.5);
}

static double distance_to_link(const World *world, Link link, Vec2 point) {
    const Vec2 from = world_place_of_end(world, link.a, link.point_a);
    const Vec2 to = world_place_of_end(world, link.b, link.point_b);
    return vec_distance(point, vec_equal(from, to) ? from : nearest_on_segment(point, from, to));
}

/* The nearest link within `margin`, or -1. Over a body, only hinges, welds and sliders count. */
static int32_t pick_link_at(const Viewer *viewer, Vec2 point, double margin) {
    const World *const world = aim_lane(viewer)->state.world;
    const bool is_on_body = pick_at(viewer, point, 0, (BodyName){0, 0}).body.name.stem != 0;
    int32_t best = -1;
    for (int32_t i = 0; i < world_link_count(world); i++) {
        const Link link = world_link(world, i);
        const double distance = distance_to_link(world, link, point);
        if (distance <= margin && (link_is_fitting(link.kind) || !is_on_body)) {
            margin = distance;
            best = i;
        }
    }
    return best;
}

/* In columns. */
#define PICK_MARGIN 1.2
#define SNAP_DISTANCE 1.9 /* a corner may lie in the next row */
#define LEAST_GRID 0.6

const Lane *aim_lane(const Viewer *viewer) {
    return viewer->view.focus == EVERY_LANE ? &viewer->sim->lanes[viewer->mouse_lane]
                                            : focused_lane(viewer);
}

double aim_metres(const Viewer *viewer, double columns) {
    return columns / camera_viewport(viewer, aim_lane(viewer)).scale;
}

double round_to_precision(double value, double precision) {
    const double digits = ceil(-log10(precision / 4));
    return digits > 0 ? round(value * pow(10, digits)) / pow(10, digits) : round(value);
}

/* Halves of the grid must come out exact. */
double aim_round(const Viewer *viewer, double metres) {
    return round_to_precision(metres, aim_metres(viewer, 0.1));
}

Vec2 aim_round_point(const Viewer *viewer, Vec2 point) {
    return (Vec2){aim_round(viewer, point.x), aim_round(viewer, point.y)};
}

double aim_metres_on_grid(const Viewer *viewer, double columns) {
    return aim_on_grid(viewer, (Vec2){aim_metres(viewer, columns), 0}).x;
}

double aim_precision(const Viewer *viewer) {
    return pow(10, floor(log10(aim_metres(viewer, 0.001))));
}

/* The middle of a cell often lies halfway between two points, and must always go the same way. */
Vec2 aim_on_grid(const Viewer *viewer, Vec2 point) {
    const double step = axis_round_step(aim_metres(viewer, LEAST_GRID));
    return aim_round_point(
        viewer, (Vec2){step * floor(point.x / step + 0.499), step * floor(point.y / step + 0.499)});
}

Vec2 aim_cursor(const Viewer *viewer) {
    return aim_on_grid(viewer, viewer->view.toolbox.cursor);
}

Vec2 aim_anchor(const Viewer *viewer) {
    return aim_on_grid(viewer, viewer->view.toolbox.anchor);
}

bool aim_was_dragged(const Viewer *viewer) {
    return vec_distance(aim_anchor(viewer), aim_cursor(viewer)) >=
           aim_metres(viewer, LEAST_GRID / 2);
}

Pick aim_pick(const Viewer *viewer, BodyName except) {
    return pick_at(viewer, viewer->view.toolbox.cursor, aim_metres(viewer, PICK_MARGIN), except);
}

void aim_at_near_corner(Viewer *viewer, double columns) {
    Vec2 *const cursor = &viewer->view.toolbox.cursor;
    const Vec2 aimed = *cursor;
    const Pick under = aim_pick(viewer, (BodyName){0, 0});
    double nearest = has_body(&under) ? 0 : aim_metres(viewer, columns);
    const Pick near = pick_at(viewer, aimed, nearest, (BodyName){0, 0});
    Vec2 corners[MAX_POLYGON_POINTS];
    for (int32_t i = has_body(&near) ? shape_corners(&near.shape, corners) : 0; i > 0; i--) {
        const Vec2 corner = pose_place(near.pose, corners[i - 1]);
        if (vec_distance(aimed, corner) < nearest) {
            nearest = vec_distance(aimed, corner);
            *cursor = corner;
        }
    }
}

Pick aim_other_body(const Viewer *viewer) {
    return aim_pick(viewer, viewer->gesture.picked.body.name);
}

Part aim_part(const Viewer *viewer) {
    const int32_t link =
        pick_link_at(viewer, viewer->view.toolbox.cursor, aim_metres(viewer, PICK_MARGIN));
    const BodyRef body = aim_pick(viewer, (BodyName){0, 0}).body;
    return link >= 0 ? (Part){PART_LINK, .index = link}
                     : (Part){PART_BODY, .index = scene_body_index(viewer->sim->scene, body)};
}

bool aim_snaps(const Viewer *viewer, const Pick *pick, Vec2 *local) {
    Vec2 points[MAX_POLYGON_POINTS + 1];
    const int32_t corners = shape_corners(&pick->shape, points);
    points[corners] = (Vec2){0, 0};
    double nearest = has_body(pick) ? aim_metres(viewer, SNAP_DISTANCE) : 0;
    bool snaps = false;
    for (int32_t i = corners; i >= 0; i--) {
        const double distance =
            vec_distance(viewer->view.toolbox.cursor, pose_place(pick->pose, points[i]));
        if (distance < nearest * (snaps ? 0.999 : 1)) {
            nearest = distance;
            snaps = true;
            *local = points[i];
        }
    }
    return snaps;
}

Vec2 aim_place(const Viewer *viewer, const Pick *pick, Vec2 local) {
    return motion_of_point(&(Motion){.grain = aim_precision(viewer)},
                           pose_place(pick->simulated, local));
}

Vec2 aim_point_on(const Viewer *viewer, const Pick *pick) {
    Vec2 local;
    if (aim_snaps(viewer, pick, &local)) {
        return motion_of_point(&(Motion){.grain = aim_precision(viewer)}, local);
    }
    const Vec2 offset = vec_sub(viewer->view.toolbox.cursor, pick->pose.pos);
    return has_body(pick)
               ? aim_round_point(viewer,
                                 vec_unrotate(offset, rotation_from_degrees(pick->pose.angle)))
               : aim_cursor(viewer);
}
