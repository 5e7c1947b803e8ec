#include "links.h"

#include "regions.h"
#include "sleep.h"

/* Puts a link at the head of its bodies' lists, and of its motor's. The ground keeps none. */
static void add_to_lists(World *world, int32_t index) {
    LinkState *const link = &world->links.items[index];
    const Slot ends[2] = {link->a, link->b};
    link->next[0] = link->next[1] = END_OF_LIST;
    for (int end = link->a == link->b; end < 2; end++) {
        if (ends[end] != GROUND) {
            link->next[end] = world->proxies.items[ends[end]].first_link;
            world->proxies.items[ends[end]].first_link = index;
        }
    }
    if (link->motor_name != 0) {
        link->next_namesake = world->motors.items[link->motor_name].first_link;
        world->motors.items[link->motor_name].first_link = index;
    }
}

static void add_motor_name(World *world, MotorName name) {
    while (world->motors.count <= name.number) {
        ARRAY_PUSH(world->motors, (Motor){NULL, END_OF_LIST});
    }
    world->motors.items[name.number].name = name.text;
}

void links_renumber(World *world, const Slot *moved) {
    if (world->links.count == 0) {
        return;
    }
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        world->proxies.items[slot].first_link = END_OF_LIST;
    }
    for (size_t i = 0; i < world->motors.count; i++) {
        world->motors.items[i].first_link = END_OF_LIST;
    }
    size_t kept = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        LinkState link = world->links.items[i];
        link.a = moved[link.a];
        link.b = moved[link.b];
        if (link.a == END_OF_LIST || link.b == END_OF_LIST) {
            world->spring_count -= link.kind == LINK_SPRING;
        } else {
            world->links.items[kept] = link;
            add_to_lists(world, (int32_t)kept++);
        }
    }
    world->links.count = kept;
    world->stale |= STALE_JOINTS;
}

static Slot slot_of(const World *world, LinkEnd end) {
    if (end.body.name.stem == 0) {
        return GROUND;
    }
    const BodyIndex index = world_find(world, end.body);
    return index == NO_BODY ? END_OF_LIST : index + 1;
}

static Vec2 to_body(const World *world, Slot slot, Vec2 point) {
    const Pose pose = world->bodies.items[slot].pose;
    return vec_unrotate(vec_sub(point, pose.pos), rotation_from_degrees(pose.angle));
}

static LinkState link_from(const World *world, const LinkDef *def, Slot a, Slot b) {
    LinkState link = {.kind = def->kind,
                      .a = a,
                      .b = b,
                      .point_a = def->a.point,
                      .point_b = def->b.point,
                      .length = def->length,
                      .stiffness = def->stiffness,
                      .damping = def->damping,
                      .has_motor = def->kind == LINK_HINGE && def->has_motor,
                      .motor_name = def->motor_name.number,
                      .motor_speed = def->motor_speed,
                      .motor_torque = def->motor_torque};
    if (def->kind == LINK_HINGE) {
        link.length = 0;
        link.point_a = def->has_pivot ? to_body(world, a, def->pivot) : link.point_a;
        link.point_b = def->has_pivot ? to_body(world, b, def->pivot) : link.point_b;
    } else if (def->length < 0) {
        link.length =
            vec_distance(to_world(world, a, link.point_a), to_world(world, b, link.point_b));
    }
    return link;
}

/* A link's ends may be a pair, which must no longer collide. */
static void prune_soon(World *world, Slot a, Slot b) {
    const int32_t regions[2] = {region_of(world, a), region_of(world, b)};
    for (int end = 0; end < 2 && world->regions.count > 0; end++) {
        /* A world of one region prunes even for a link between fixed ends. */
        const int32_t region = world->regions.count == 1 ? 0 : regions[end];
        if (region != NO_REGION) {
            world->regions.items[region].prune_at = 0;
        }
    }
}

bool world_add_link(World *world, const LinkDef *def) {
    const Slot a = slot_of(world, def->a);
    const Slot b = slot_of(world, def->b);
    if (a == END_OF_LIST || b == END_OF_LIST) {
        return false;
    }
    if (world->links.count >= MAX_LINKS) {
        world->status.condition = WORLD_TOO_MANY_LINKS;
        return false;
    }
    sleep_wake(world, a);
    sleep_wake(world, b);
    add_motor_name(world, def->motor_name);
    ARRAY_PUSH(world->links, link_from(world, def, a, b));
    add_to_lists(world, (int32_t)world->links.count - 1);
    world->spring_count += def->kind == LINK_SPRING;
    prune_soon(world, a, b);
    world->stale |= STALE_BODIES | STALE_JOINTS;
    return true;
}

int32_t world_find_motor(const World *world, uint32_t motor) {
    return motor < world->motors.count ? world->motors.items[motor].first_link : END_OF_LIST;
}

void world_drive(World *world, uint32_t motor, double speed) {
    for (int32_t i = world_find_motor(world, motor); i != END_OF_LIST;
         i = world->links.items[i].next_namesake) {
        LinkState *const link = &world->links.items[i];
        if (link->motor_speed != speed) {
            link->motor_speed = speed;
            sleep_wake(world, link->a);
            sleep_wake(world, link->b);
            world->stale |= STALE_BODIES | STALE_JOINTS;
        }
    }
}

int32_t world_link_count(const World *world) {
    return (int32_t)world->links.count;
}

Link world_link(const World *world, int32_t index) {
    const LinkState *const link = &world->links.items[index];
    return (Link){link->kind, link->a - 1, link->b - 1, link->point_a, link->point_b, link->length};
}

LinkDef world_describe_link(const World *world, int32_t index) {
    const LinkState *const link = &world->links.items[index];
    return (LinkDef){.kind = link->kind,
                     .a = {{world->bodies.items[link->a].name, link->a - 1}, link->point_a},
                     .b = {{world->bodies.items[link->b].name, link->b - 1}, link->point_b},
                     .length = link->length,
                     .stiffness = link->stiffness,
                     .damping = link->damping,
                     .has_motor = link->has_motor,
                     .motor_speed = link->motor_speed,
                     .motor_torque = link->motor_torque,
                     .motor_name = {link->motor_name, world->motors.items[link->motor_name].name}};
}
