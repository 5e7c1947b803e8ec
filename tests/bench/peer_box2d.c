/* The calls of peer.h on Box2D 3, with its default settings and the four substeps that its manual
 * advises. */
#include <box2d/box2d.h>

#include "peer.h"
#include "ticklab/base/memory.h"
#include "ticklab/base/trig.h"

enum { SUBSTEPS = 4 };

static b2WorldId world;
static b2BodyId ground;
static ARRAY_OF(b2BodyId) bodies;
static ARRAY_OF(const char *) groups;

static b2Vec2 in_floats(Vec2 v) {
    return (b2Vec2){(float)v.x, (float)v.y};
}

static float radians(double degrees) {
    return (float)(degrees * RADIANS_PER_DEGREE);
}

/* A slab one metre thick, on the side of the world that `out` points to. */
static void add_wall(const WorldDef *def, Vec2 out) {
    const Vec2 half = vec_scale(def->size, 0.5);
    const Vec2 offset = {out.x * (half.x + 0.5), out.y * (half.y + 0.5)};
    const b2Vec2 extent =
        in_floats((Vec2){out.x != 0 ? 0.5 : half.x + 1, out.y != 0 ? 0.5 : half.y + 1});
    const b2Polygon slab = b2MakeOffsetBox(
        extent.x, extent.y, in_floats(vec_add(vec_add(def->origin, half), offset)), b2Rot_identity);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = (float)def->friction;
    b2CreatePolygonShape(ground, &shape, &slab);
}

void peer_start(const WorldDef *def) {
    static const Vec2 sides[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    b2WorldDef settings = b2DefaultWorldDef();
    settings.gravity = in_floats(def->gravity);
    settings.enableSleep = def->sleep;
    world = b2CreateWorld(&settings);
    const b2BodyDef fixed = b2DefaultBodyDef();
    ground = b2CreateBody(world, &fixed);
    for (size_t i = 0; i < COUNT_OF(sides) && def->walls == WALLS_BOX; i++) {
        add_wall(def, sides[i]);
    }
}

/* Shapes with the same negative index pass through each other. */
static int group_index(const char *group) {
    size_t known = groups.count;
    while (known > 0 && groups.items[known - 1] != group) {
        known--;
    }
    if (known == 0) {
        ARRAY_PUSH(groups, group);
        known = groups.count;
    }
    return -(int)known;
}

static void add_shape(b2BodyId body, const b2ShapeDef *def, const Shape *shape) {
    const b2Vec2 half = in_floats(shape->half);
    const float radius = (float)shape->radius;
    if (shape->kind == SHAPE_CIRCLE) {
        b2CreateCircleShape(body, def, &(b2Circle){.radius = radius});
    } else if (shape->kind == SHAPE_SEGMENT && radius > 0) {
        b2CreateCapsuleShape(body, def, &(b2Capsule){b2Neg(half), half, radius});
    } else if (shape->kind == SHAPE_SEGMENT) {
        b2CreateSegmentShape(body, def, &(b2Segment){b2Neg(half), half});
    } else if (shape->kind == SHAPE_BOX) {
        const b2Polygon box = b2MakeBox(half.x, half.y);
        b2CreatePolygonShape(body, def, &box);
    } else {
        b2Vec2 points[MAX_POLYGON_POINTS];
        for (int32_t i = 0; i < shape->point_count; i++) {
            points[i] = in_floats(shape->points[i]);
        }
        const b2Hull hull = b2ComputeHull(points, shape->point_count);
        const b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(body, def, &polygon);
    }
}

void peer_add_body(const BodyDef *def) {
    static const b2BodyType types[] = {[BODY_DYNAMIC] = b2_dynamicBody,
                                       [BODY_STATIC] = b2_staticBody,
                                       [BODY_KINEMATIC] = b2_kinematicBody};
    b2BodyDef settings = b2DefaultBodyDef();
    settings.type = types[def->type];
    settings.position = in_floats(def->pose.pos);
    settings.rotation = b2MakeRot(radians(def->pose.angle));
    settings.linearVelocity = in_floats(def->vel);
    settings.angularVelocity = radians(def->spin);
    const b2BodyId body = b2CreateBody(world, &settings);
    ARRAY_PUSH(bodies, body);

    b2ShapeDef shape = b2DefaultShapeDef();
    shape.density = (float)def->density;
    shape.material.friction = (float)def->friction;
    shape.material.restitution = (float)def->bounce;
    shape.filter.groupIndex = def->group ? group_index(def->group) : 0;
    add_shape(body, &shape, &def->shape);
    if (def->type == BODY_DYNAMIC && def->mass > 0) {
        b2MassData mass = b2Body_GetMassData(body);
        mass.rotationalInertia *= (float)def->mass / mass.mass;
        mass.mass = (float)def->mass;
        b2Body_SetMassData(body, mass);
    }
    if (def->bounce == 1) {
        /* Otherwise a gas would freeze, and cost nothing. */
        b2World_SetRestitutionThreshold(world, 0);
    }
}

void peer_pin(int32_t body) {
    b2Body_SetType(bodies.items[body], b2_staticBody);
}

static b2BodyId body_at(LinkEnd end) {
    return end_is_fixed(end) ? ground : bodies.items[end.body.hint];
}

/* It is level as the body is placed, since a hinge's range counts from there. */
static b2Transform frame_at(const LinkDef *def, LinkEnd end) {
    const b2BodyId body = body_at(end);
    const b2Rot rotation = b2Body_GetRotation(body);
    return (b2Transform){def->has_pivot ? b2Body_GetLocalPoint(body, in_floats(def->pivot))
                                        : in_floats(end.point),
                         {rotation.c, -rotation.s}};
}

static void set_ends(b2JointDef *joint, const LinkDef *def) {
    joint->bodyIdA = body_at(def->a);
    joint->bodyIdB = body_at(def->b);
    joint->localFrameA = frame_at(def, def->a);
    joint->localFrameB = frame_at(def, def->b);
}

void peer_add_link(const LinkDef *def) {
    if (def->kind == LINK_ROD) {
        b2DistanceJointDef rod = b2DefaultDistanceJointDef();
        set_ends(&rod.base, def);
        rod.length =
            def->length != LENGTH_AS_PLACED
                ? (float)def->length
                : b2Distance(b2Body_GetWorldPoint(rod.base.bodyIdA, rod.base.localFrameA.p),
                             b2Body_GetWorldPoint(rod.base.bodyIdB, rod.base.localFrameB.p));
        b2CreateDistanceJoint(world, &rod);
        return;
    }
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    set_ends(&hinge.base, def);
    hinge.enableLimit = def->has_range;
    hinge.lowerAngle = radians(def->range.low);
    hinge.upperAngle = radians(def->range.high);
    hinge.enableMotor = def->has_motor;
    hinge.motorSpeed = radians(def->motor_speed);
    hinge.maxMotorTorque = def->motor_effort > 0 ? (float)def->motor_effort : FLT_MAX;
    b2CreateRevoluteJoint(world, &hinge);
}

void peer_step(double dt) {
    b2World_Step(world, (float)dt, SUBSTEPS);
}
