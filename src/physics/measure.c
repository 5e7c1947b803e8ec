/* A world's hash, and the counts and the list of its bodies. */
#include "scratch.h"
#include "ticklab/base/hash.h"

uint64_t world_hash(const World *world) {
    uint64_t hash = HASH_START;
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Body *const body = &world->bodies.items[slot];
        const double values[] = {body->pose.pos.x, body->pose.pos.y, body->pose.angle,
                                 body->vel.x,      body->vel.y,      body->spin};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            hash = hash_double(hash, values[i]);
        }
    }
    for (size_t i = 0; i < world->variables.count; i++) {
        hash = hash_double(hash, world->variables.items[i]);
    }
    return world->hashes_random ? hash_uint64(hash, world->random.state) : hash;
}

int32_t world_body_count(const World *world) {
    return slot_count(world) - 1;
}

int32_t world_awake_count(const World *world) {
    return world->scratch ? (int32_t)world->scratch->awake.count : world_body_count(world);
}

const Body *world_bodies(const World *world) {
    return world->bodies.items + 1;
}
