/* Lists the bodies, and finds one by its name in a hash table that is chained through ColdData. */
#include "internal.h"

int32_t world_body_count(const World *world) {
    return slot_count(world) - 1;
}

int32_t world_awake_count(const World *world) {
    return world->scratch ? (int32_t)world->scratch->awake.count : world_body_count(world);
}

const Body *world_bodies(const World *world) {
    return world->bodies.items + 1;
}

/* An emitter's bodies have consecutive numbers, and a formation's have consecutive stems. This hash
 * puts either kind of run into different buckets. */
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

/* Takes out the bodies from `first` on. Each chain starts with its highest slot, so they are at the
 * heads. */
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
