#include <box2d/box2d.h>
#include <vector>

extern "C" {
#include "peer.h"
}

namespace {

// As Box2D's manual advises.
constexpr int VELOCITY_ITERATIONS = 8;
constexpr int POSITION_ITERATIONS = 3;

b2World world({0, 0});
std::vector<b2Body *> bodies;

b2Vec2 single(Vec2 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y)};
}

float radians(double degrees) {
    return static_cast<float>(degrees) * b2_pi / 180;
}

// Slabs a metre thick, just outside the world.
void add_walls(const WorldDef &def) {
    const b2BodyDef fixed;
    b2Body *const walls = world.CreateBody(&fixed);
    const b2Vec2 half = 0.5F * single(def.size);
    for (const b2Vec2 out : {b2Vec2(0, -1), b2Vec2(0, 1), b2Vec2(-1, 0), b2Vec2(1, 0)}) {
        const b2Vec2 offset(out.x * (half.x + 0.5F), out.y * (half.y + 0.5F));
        b2PolygonShape slab;
        slab.SetAsBox(out.x != 0 ? 0.5F : half.x + 1, out.y != 0 ? 0.5F : half.y + 1,
                      single(def.origin) + half + offset, 0);
        walls->CreateFixture(&slab, 0)->SetFriction(static_cast<float>(def.friction));
    }
}

} // namespace

void peer_start(const WorldDef *def) {
    world.SetGravity(single(def->gravity));
    world.SetAllowSleeping(def->sleep);
    if (def->walls == WALLS_BOX) {
        add_walls(*def);
    }
}

void peer_add_body(const BodyDef *def) {
    b2BodyDef body;
    body.type = def->type == BODY_STATIC ? b2_staticBody : b2_dynamicBody;
    body.position = single(def->pose.pos);
    body.angle = radians(def->pose.angle);
    body.linearVelocity = single(def->vel);
    body.angularVelocity = radians(def->spin);
    bodies.push_back(world.CreateBody(&body));

    b2CircleShape circle;
    circle.m_radius = static_cast<float>(def->shape.radius);
    b2PolygonShape box;
    box.SetAsBox(single(def->shape.half).x, single(def->shape.half).y);
    b2FixtureDef fixture;
    fixture.shape = def->shape.kind == SHAPE_BOX ? static_cast<b2Shape *>(&box) : &circle;
    b2MassData at_unit_density;
    fixture.shape->ComputeMass(&at_unit_density, 1);
    fixture.density = static_cast<float>(def->mass) / at_unit_density.mass;
    fixture.friction = static_cast<float>(def->friction);
    fixture.restitution = static_cast<float>(def->bounce);
    if (def->bounce == 1) {
        fixture.restitutionThreshold = 0; // Or the gas would freeze, and cost nothing.
    }
    bodies.back()->CreateFixture(&fixture);
}

void peer_pin(int32_t body) {
    bodies.at(body)->SetType(b2_staticBody);
}

void peer_add_rod(int32_t a, int32_t b) {
    b2DistanceJointDef rod;
    rod.Initialize(bodies.at(a), bodies.at(b), bodies.at(a)->GetPosition(),
                   bodies.at(b)->GetPosition());
    world.CreateJoint(&rod);
}

void peer_step(double dt) {
    world.Step(static_cast<float>(dt), VELOCITY_ITERATIONS, POSITION_ITERATIONS);
}
