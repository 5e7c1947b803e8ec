/* A link's definition to its state, and back. */
#include "internal.h"

#include "scratch.h"

static Vec2 to_body(const World *world, Slot slot, Vec2 point) {
    const Pose pose = world->bodies.items[slot].pose;
    return vec_unrotate(vec_sub(point, pose.pos), rotation_from_degrees(pose.angle));
}

static double angle_between(const World *world, Slot a, Slot b) {
    return world->bodies.items[b].pose.angle - world->bodies.items[a].pose.angle;
}

/* About where they meet. A particle cannot turn, so it has to be held by its centre. */
static Vec2 weld_point(const World *world, Slot a, Slot b) {
    const Body *const first = &world->bodies.items[a == GROUND ? b : a];
    const Body *const second = &world->bodies.items[b == GROUND ? a : b];
    if (first->reach == 0 || second->reach == 0) {
        return (first->reach == 0 ? first : second)->pose.pos;
    }
    if (first->type != second->type) {
        return (first->type == BODY_DYNAMIC ? first : second)->pose.pos;
    }
    return vec_lerp(first->pose.pos, second->pose.pos,
                    first->reach / (first->reach + second->reach));
}

static void fit_ends(const World *world, const LinkDef *def, LinkState *link) {
    const Vec2 point = def->kind == LINK_WELD     ? weld_point(world, link->a, link->b)
                       : def->kind == LINK_SLIDER ? world->bodies.items[link->a].pose.pos
                                                  : def->pivot;
    link->length = 0;
    if (def->has_pivot || def->kind != LINK_HINGE) {
        link->point_a = to_body(world, link->a, point);
        link->point_b = to_body(world, link->b, point);
    }
    if (def->kind == LINK_SLIDER) {
        link->axis = vec_unrotate(vec_scale(def->axis, 1 / vec_length(def->axis)),
                                  rotation_from_degrees(world->bodies.items[link->b].pose.angle));
    }
}

LinkState link_from(const World *world, const LinkDef *def, Slot a, Slot b) {
    const bool travels = def->kind == LINK_HINGE || def->kind == LINK_SLIDER;
    LinkState link = {.kind = def->kind,
                      .a = a,
                      .b = b,
                      .point_a = def->a.point,
                      .point_b = def->b.point,
                      .length = def->length,
                      .stiffness = def->stiffness,
                      .damping = def->damping,
                      .rest_angle = angle_between(world, a, b),
                      .has_range = travels && def->has_range,
                      .range = def->range,
                      .has_motor = travels && def->has_motor,
                      .name = def->name.number,
                      .motor_speed = def->motor_speed,
                      .motor_effort = def->motor_effort,
                      .strength = def->strength,
                      .is_gauged = world->gauges_links,
                      .serial = world->links_added};
    if (link_is_fitting(def->kind)) {
        fit_ends(world, def, &link);
    } else if (def->length < 0) {
        link.length =
            vec_distance(to_world(world, a, link.point_a), to_world(world, b, link.point_b));
    }
    return link;
}

int32_t world_link_count(const World *world) {
    return (int32_t)world->links.count;
}

Link world_link(const World *world, int32_t index) {
    const LinkState *const link = &world->links.items[index];
    return (Link){link->kind,   link->a - 1,     link->b - 1,     link->point_a, link->point_b,
                  link->length, link->has_motor, link->has_range, link->axis,    link->range};
}

Vec2 world_place_of_end(const World *world, BodyIndex body, Vec2 point) {
    return body == NO_BODY ? point : pose_place(world_bodies(world)[body].pose, point);
}
