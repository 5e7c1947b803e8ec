/* Finds a body by where it is drawn, which at a low rate is far from where it is simulated. */
#include "state.h"
#include "ticklab/base/trig.h"

enum { MOST_PENDING_PICKED = 256 };

typedef struct {
    Vec2 point;
    BodyName except;
    double distance; /* of the best so far; at first, the margin */
    Pick best;
} Search;

/* Among equals the later body wins, as it is drawn on top. */
static void offer(Search *search, const Shape *shape, Pick pick) {
    const Vec2 local =
        vec_unrotate(vec_sub(search->point, pick.pose.pos), rotation_from_degrees(pick.pose.angle));
    const double distance = max_of(0, shape_distance(shape, local));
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
    const Picture picture = lane_picture(lane);
    const Body *const bodies = world_bodies(lane->state.world);
    for (BodyIndex i = 0; i < world_body_count(lane->state.world); i++) {
        const Body *const body = &bodies[i];
        offer(&search, &body->shape,
              (Pick){{body->name, i}, picture_pose(&picture, body), body->type, body->mass});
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
