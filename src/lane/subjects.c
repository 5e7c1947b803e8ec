/* What rules read from, and do to, the bodies, emitters and links that they name. */
#include "internal.h"

int32_t subject_find(const World *world, const Subject *subject) {
    switch (subject->kind) {
    case SUBJECT_BODY:
        return world_find(world, subject->body);
    case SUBJECT_LINK:
        return world_has_link(world, subject->number) ? 0 : SUBJECT_MISSING;
    case SUBJECT_MOTOR:
        return isnan(world_motor_speed(world, subject->number)) ? SUBJECT_MISSING : 0;
    default:
        return (int32_t)subject->number;
    }
}

/* The values of a body that a rule can set. An emitter has the same, except the force. */
typedef struct {
    Pose pose;
    Vec2 vel;
    double spin;
    Vec2 force;
} Writable;

static double *part_of(Writable *values, Quantity quantity) {
    static const size_t offsets[] = {
        [QUANTITY_X] = offsetof(Writable, pose.pos.x),
        [QUANTITY_Y] = offsetof(Writable, pose.pos.y),
        [QUANTITY_VX] = offsetof(Writable, vel.x),
        [QUANTITY_VY] = offsetof(Writable, vel.y),
        [QUANTITY_ANGLE] = offsetof(Writable, pose.angle),
        [QUANTITY_SPIN] = offsetof(Writable, spin),
        [QUANTITY_FX] = offsetof(Writable, force.x),
        [QUANTITY_FY] = offsetof(Writable, force.y),
    };
    return (double *)((char *)values + offsets[quantity]);
}

static Writable aim_of(const World *world, int32_t emitter) {
    const BodyDef body = world_describe_emitter(world, emitter).body;
    return (Writable){body.pose, body.vel, body.spin, body.force};
}

double subject_get(const Lane *lane, Found found, Quantity quantity) {
    if (found.subject->kind == SUBJECT_BODY) {
        return lane_body_value(lane, found.index, quantity);
    }
    Writable aim = aim_of(lane->state.world, found.index);
    return *part_of(&aim, quantity);
}

static void set_of_body(World *world, BodyIndex index, Quantity quantity, double value,
                        bool at_once) {
    const Body *const body = &world_bodies(world)[index];
    const bool is_force = quantity == QUANTITY_FX || quantity == QUANTITY_FY;
    Writable values = {body->pose, body->vel, body->spin,
                       is_force ? world_force(world, index) : (Vec2){0, 0}};
    *part_of(&values, quantity) = value;
    if (is_force) {
        world_set_force(world, index, values.force);
    } else if (quantity == QUANTITY_VX || quantity == QUANTITY_VY) {
        world_set_velocity(world, index, values.vel);
    } else if (quantity == QUANTITY_SPIN) {
        world_set_spin(world, index, values.spin);
    } else {
        world_set_pose(world, index, values.pose, at_once);
    }
}

void subject_set(World *world, Found found, Quantity quantity, double value, bool at_once) {
    if (found.subject->kind == SUBJECT_BODY) {
        set_of_body(world, found.index, quantity, value, at_once);
    } else {
        Writable aim = aim_of(world, found.index);
        *part_of(&aim, quantity) = value;
        world_aim(world, found.index, aim.pose, aim.vel, aim.spin);
    }
}

bool subject_touches(const Lane *lane, BodyIndex body, Found other) {
    const World *const world = lane->state.world;
    const Logic *const logic = &lane->scene->logic;
    switch (other.subject->kind) {
    case SUBJECT_BODY:
        return world_touching(world, body, other.index);
    case SUBJECT_WALLS:
        return world_touching(world, body, NO_BODY);
    case SUBJECT_CROWD:
        return world_touching_any(
            world, body, &(Crowd){logic->crowds.items, logic->crowds.count, other.subject->number});
    default:
        return world_touching_any(world, body, NULL);
    }
}

/* A line may remove the same body twice. */
void subject_remove(World *world, const Subject *subject) {
    if (subject->kind == SUBJECT_LINK) {
        world_remove_links(world, subject->number);
        return;
    }
    const BodyIndex body = world_find(world, subject->body);
    if (body != NO_BODY) {
        world_remove_body(world, body);
    }
}
