/* A world's hash and checksum, and the counts and the list of its bodies. */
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

/* The last round spreads a change in a value's highest bits to the lowest, of which a recording
 * keeps only a few. */
static void add_item(Checksum *checksum, uint64_t number, uint64_t hash) {
    hash = hash_double_fast(hash, 0);
    checksum->sum += hash;
    checksum->weighted_sum += number * hash;
}

Checksum world_checksum(const World *world) {
    Checksum checksum = {0};
    uint64_t number = 1;
    for (; number < world->bodies.count; number++) {
        const Body *const body = &world->bodies.items[number];
        uint64_t hash = hash_double_fast(number, body->pose.pos.x);
        hash = hash_double_fast(hash_double_fast(hash, body->pose.pos.y), body->pose.angle);
        hash = hash_double_fast(hash_double_fast(hash, body->vel.x), body->vel.y);
        add_item(&checksum, number, hash_double_fast(hash, body->spin));
    }
    for (size_t i = 0; i < world->variables.count; i++, number++) {
        add_item(&checksum, number, hash_double_fast(number, world->variables.items[i]));
    }
    add_item(&checksum, number, hash_double_fast(number, (double)world->random_draws));
    return checksum;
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
