/* Finds a body by where it is drawn, which at a low rate is far from where it is simulated. */
#include "ticklab/base/trig.h"
#include "ui/state.h"

enum { MOST_PENDING_PICKED = 256 };

typedef struct {
    Vec2 point;
    BodyName except;
    double distance; /* of the best so far; at first, the margin */
    Pick best;
} Search;

/* Among equals the later body wins, as it is drawn on top. */
static void offer(Search *search, Pick pick) {
    const Vec2 local =
        vec_unrotate(vec_sub(search->point, pick.pose.pos), rotation_from_degrees(pick.pose.angle));
    const double distance = max_of(0, shape_distance(&pick.shape, local));
    if (distance <= search->distance && !body_name_equal(pick.body.name, search->except)) {
        search->distance = distance;
        search->best = pick;
    }
}

/* This is only for choosing a spring or a motor. */
static double rough_mass(const BodyDef *def) {
    const Shape *const shape = &def->shape;
    const double radius = shape->point_count > 0 ? vec_length(shape->points[0]) : shape->radius;
    return def->density * (PI * radius * radius + 4 * shape->half.x * shape->half.y);
}

Pick pick_at(const Lane *lane, Vec2 point, double margin, BodyName except) {
    Search search = {point, except, margin, {.body = {{0, 0}, 0}}};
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

int32_t pick_link_at(const Lane *lane, Vec2 point, double margin) {
    const World *const world = lane->state.world;
    const bool is_on_body = pick_at(lane, point, 0, (BodyName){0, 0}).body.name.stem != 0;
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
