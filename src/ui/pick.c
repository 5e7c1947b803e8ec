/* Finds a body by where it is drawn, which at a low rate is well away from where it is simulated.
 */
#include "state.h"
#include "ticklab/base/trig.h"

enum { MOST_PENDING_PICKED = 256 };

typedef struct {
    Vec2 point;
    BodyName except;
    double distance; /* of the best so far; at first, the margin */
    Pick best;
} Search;

static double distance_to_edge(Vec2 point, Vec2 from, Vec2 to) {
    const Vec2 along = vec_sub(to, from);
    const double length_squared = vec_dot(along, along);
    const double share =
        length_squared > 0 ? clamp(vec_dot(vec_sub(point, from), along) / length_squared, 0, 1) : 0;
    return vec_distance(point, vec_lerp(from, to, share));
}

/* 0 inside the shape. */
static double distance_to_shape(const Shape *shape, Vec2 point) {
    Vec2 corners[MAX_POLYGON_POINTS];
    const int count = shape_corners(shape, corners);
    bool inside = count > 2;
    double nearest = HUGE_VAL;
    for (int i = 0; i < count; i++) {
        const Vec2 next = corners[(i + 1) % count];
        inside = inside && vec_cross(vec_sub(next, corners[i]), vec_sub(point, corners[i])) >= 0;
        nearest = min_of(nearest, distance_to_edge(point, corners[i], next));
    }
    return inside ? 0 : max_of(0, nearest - shape->radius);
}

/* Among equals the later body wins, as it is drawn on top. */
static void offer(Search *search, const Shape *shape, Pick pick) {
    const Vec2 local =
        vec_unrotate(vec_sub(search->point, pick.pose.pos), rotation_from_degrees(pick.pose.angle));
    const double distance = distance_to_shape(shape, local);
    if (distance <= search->distance && !body_name_equal(pick.body.name, search->except)) {
        search->distance = distance;
        search->best = pick;
    }
}

/* The tools make only circles and boxes that move, and this is only for choosing a spring. */
static double rough_mass(const BodyDef *def) {
    const Shape *const shape = &def->shape;
    return def->density * (PI * shape->radius * shape->radius + 4 * shape->half.x * shape->half.y);
}

Pick pick_at(const Lane *lane, Vec2 point, double margin, BodyName except) {
    Search search = {point, except, margin, {.body = {{0, 0}, 0}}};
    const Body *const bodies = world_bodies(lane->state.world);
    for (BodyIndex i = 0; i < world_body_count(lane->state.world); i++) {
        const Body *const body = &bodies[i];
        offer(&search, &body->shape,
              (Pick){{body->name, i}, lane_drawn_pose(lane, body), body->type, body->mass});
    }
    Command pending[MOST_PENDING_PICKED];
    const size_t count = lane_pending(lane, pending, COUNT_OF(pending));
    for (size_t i = 0; i < count; i++) {
        const BodyDef *const def = &pending[i].spawn;
        if (pending[i].kind == COMMAND_SPAWN) {
            offer(&search, &def->shape,
                  (Pick){{def->name, INT32_MAX}, def->pose, def->type, rough_mass(def)});
        }
    }
    return search.best;
}
