/* Finds a body by its name: a hash table, chained through the bodies' cold data. */
#include "internal.h"

/* An emitter's bodies count up, as a crowd's stems do, so neither collide among themselves. */
static size_t bucket_of(const World *world, BodyName name) {
    return (name.stem * UINT32_C(0x9e3779b1) + name.number) & (world->directory.count - 1);
}

static Slot *head_for(const World *world, Slot slot) {
    return &world->directory.items[bucket_of(world, world->bodies.items[slot].name)];
}

void directory_add(World *world, Slot first) {
    while (world->bodies.count > world->directory.count) {
        const size_t buckets = world->directory.count > 0 ? 2 * world->directory.count : 1;
        world->directory.count = 0;
        ARRAY_EXTEND(world->directory, buckets);
        first = 1;
    }
    for (Slot slot = first; slot < slot_count(world); slot++) {
        world->cold_data.items[slot].next_in_bucket = *head_for(world, slot);
        *head_for(world, slot) = slot;
    }
}

/* A chain starts with its highest slot. */
void directory_remove(World *world, Slot first) {
    for (Slot slot = slot_count(world) - 1; slot >= first; slot--) {
        *head_for(world, slot) = world->cold_data.items[slot].next_in_bucket;
    }
}

static bool is_called(const World *world, Slot slot, BodyName name) {
    return body_name_equal(world->bodies.items[slot].name, name) &&
           !world->cold_data.items[slot].removed;
}

BodyIndex world_find(const World *world, BodyRef body) {
    if (body.hint >= 0 && body.hint < world_body_count(world) &&
        is_called(world, body.hint + 1, body.name)) {
        return body.hint;
    }
    Slot slot =
        world->directory.count > 0 ? world->directory.items[bucket_of(world, body.name)] : GROUND;
    while (slot != GROUND && !is_called(world, slot, body.name)) {
        slot = world->cold_data.items[slot].next_in_bucket;
    }
    return slot - 1;
}

const Body *world_find_body(const World *world, BodyRef body) {
    const BodyIndex index = body.name.stem != 0 ? world_find(world, body) : NO_BODY;
    return index == NO_BODY ? NULL : &world_bodies(world)[index];
}
