/* Emitters add bodies at a steady rate. */
#include "internal.h"

#include "ticklab/base/random.h"

void world_add_emitter(World *world, const EmitterDef *def) {
    ARRAY_PUSH(world->emitters, *def);
}

EmitterDef world_describe_emitter(const World *world, int32_t index) {
    return world->emitters.items[index];
}

static Vec2 varied(Vec2 value, Vec2 spread, Random *random) {
    value.x += random_between(random, -spread.x, spread.x);
    value.y += random_between(random, -spread.y, spread.y);
    return value;
}

static void emit(World *world, size_t index) {
    const EmitterDef *const emitter = &world->emitters.items[index];
    BodyDef body = emitter->body;
    Random random = {world->def.seed};
    random.state = random_next(&random) + ((uint64_t)index << 32) + body.name.number;
    random.state = random_next(&random);
    body.pose.pos = varied(body.pose.pos, emitter->pos_spread, &random);
    body.vel = varied(body.vel, emitter->vel_spread, &random);
    world_add_body(world, &body);
}

static void advance(EmitterDef *emitter, int64_t bodies) {
    if (emitter->count != EMITTER_ENDLESS) {
        bodies = bodies < emitter->count ? bodies : emitter->count;
        emitter->count -= bodies;
    }
    emitter->body.name.number += (uint32_t)bodies;
    emitter->delay += (double)bodies / emitter->rate;
}

void world_emit(World *world, int32_t emitter) {
    EmitterDef *const def = &world->emitters.items[emitter];
    if (def->count != 0) {
        emit(world, (size_t)emitter);
        def->count -= def->count != EMITTER_ENDLESS;
        def->body.name.number++;
    }
}

void world_aim(World *world, int32_t emitter, Pose pose, Vec2 vel, double spin) {
    BodyDef *const body = &world->emitters.items[emitter].body;
    body->pose = pose;
    body->vel = vel;
    body->spin = spin;
}

/* After a very long tick, this skips the bodies whose whole life would have passed within it. */
static void skip_expired_bodies(EmitterDef *emitter) {
    const double dead = (-emitter->delay - emitter->body.life) * emitter->rate;
    if (emitter->body.life > 0 && dead >= 1) {
        advance(emitter, (int64_t)min_of(dead, 0x1p62));
    }
}

void emitters_run(World *world, double dt) {
    for (size_t i = 0; i < world->emitters.count; i++) {
        EmitterDef *const emitter = &world->emitters.items[i];
        if (emitter->rate == 0) {
            continue;
        }
        skip_expired_bodies(emitter);
        while (emitter->count != 0 && emitter->delay <= TIME_ROUNDING &&
               world->status.condition == WORLD_SOUND) {
            emit(world, i);
            advance(emitter, 1);
        }
        emitter->delay = emitter->count != 0 ? emitter->delay - dt : 0;
    }
}
