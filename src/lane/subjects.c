#include "subjects.h"

Found subject_find(const World *world, const Subject *subject) {
    return (Found){subject, subject->kind == SUBJECT_BODY ? world_find(world, subject->body)
                            : subject->kind == SUBJECT_MOTOR
                                ? world_find_motor(world, subject->number)
                                : (int32_t)subject->number};
}

/* What a rule can write of a body, and but for the force, of an emitter. */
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
    if (found.subject->kind == SUBJECT_MOTOR) {
        return world_motor_speed(lane->state.world, found.index);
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
    } else if (found.subject->kind == SUBJECT_MOTOR) {
        world_drive(world, found.subject->number, value);
    } else {
        Writable aim = aim_of(world, found.index);
        *part_of(&aim, quantity) = value;
        world_aim(world, found.index, aim.pose, aim.vel, aim.spin);
    }
}

/* Asked about anything, a point does not count: it collides with nothing. */
static bool is_among(const Logic *logic, const Subject *many, const Body *body) {
    if (many->kind == SUBJECT_ANYTHING) {
        return body->reach > 0;
    }
    return body->name.stem < logic->crowds.count &&
           logic->crowds.items[body->name.stem] == many->number;
}

bool subject_touches(const Lane *lane, BodyIndex body, Found other) {
    const World *const world = lane->state.world;
    const SubjectKind kind = other.subject->kind;
    if (kind == SUBJECT_BODY || kind == SUBJECT_WALLS) {
        return world_touching(world, body, kind == SUBJECT_BODY ? other.index : NO_BODY);
    }
    bool touches = kind == SUBJECT_ANYTHING && world_touching(world, body, NO_BODY);
    const Body *const bodies = world_bodies(world);
    for (BodyIndex i = world_body_count(world); i-- > 0 && !touches;) {
        touches = is_among(&lane->scene->logic, other.subject, &bodies[i]) &&
                  world_touching(world, body, i);
    }
    return touches;
}
