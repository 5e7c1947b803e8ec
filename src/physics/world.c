/* Creating, copying, configuring and destroying a world; a game's variables; and the hashes. */
#include <stdlib.h>

#include "internal.h"
#include "physics/collision/collision.h"
#include "physics/query/cache.h"
#include "ticklab/base/hash.h"

/* Applies X to the name of each array that a world owns. */
/* clang-format off */
#define EACH_ARRAY(X) \
    X(bodies) X(colliders) X(cold_data) X(proxies) X(corners) X(pairs) X(links) X(emitters) \
    X(regions) X(homes) X(namesakes) X(hit_events) X(variables) X(directory) X(former_links)
/* clang-format on */

World *world_create(const WorldDef *def) {
    World *const world = memory_alloc(1, sizeof *world);
    world->def = *def;
    world->grab.body = NO_BODY;
    world->max_contacts = MAX_CONTACTS;
    world->cache = memory_alloc(1, sizeof *world->cache);
    /* Scatters and emitters start from the same seed, and must not get the same numbers. */
    world->random.state = hash_byte(def->seed, 'r');
    ARRAY_PUSH(world->bodies, (Body){.type = BODY_STATIC});
    ARRAY_PUSH(world->colliders,
               (Collider){.size = HUGE_VAL, .sqrt_friction = sqrt(def->friction)});
    ARRAY_RESERVE(world->corners, 1); /* A circle points into it too. */
    ARRAY_PUSH(world->cold_data, (ColdData){0});
    ARRAY_PUSH(world->proxies, (Proxy){EMPTY_BOX, END_OF_LIST, END_OF_LIST, NO_REGION});
    return world;
}

World *world_copy(const World *world) {
    World *const copy = memory_duplicate(world, 1, sizeof *world);
#define DUPLICATE(name) ARRAY_UNSHARE(copy->name);
    EACH_ARRAY(DUPLICATE)
#undef DUPLICATE
    copy->scratch = NULL;
    copy->cache = memory_alloc(1, sizeof *copy->cache);
    return copy;
}

void world_assign(World *world, const World *from) {
    const World own = *world;
    *world = *from;
#define ASSIGN(name)        \
    world->name = own.name; \
    ARRAY_ASSIGN(world->name, from->name.items, from->name.count);
    EACH_ARRAY(ASSIGN)
#undef ASSIGN
    world->cache = own.cache;
    world->scratch = NULL;
    cache_forget(world->cache);
    scratch_destroy(own.scratch);
}

size_t world_copy_size(const World *world) {
    size_t bytes = sizeof *world + sizeof *world->cache;
#define ADD_BYTES(name) bytes += world->name.count * sizeof *world->name.items;
    EACH_ARRAY(ADD_BYTES)
#undef ADD_BYTES
    return bytes;
}

void world_destroy(World *world) {
    if (!world) {
        return;
    }
#define RELEASE(name) free(world->name.items);
    EACH_ARRAY(RELEASE)
#undef RELEASE
    scratch_destroy(world->scratch);
    cache_destroy(world->cache);
    free(world);
}

static bool same_walls(const WorldDef *a, const WorldDef *b) {
    return a->walls == b->walls && vec_equal(a->origin, b->origin) && vec_equal(a->size, b->size);
}

/* Whether what rests under one would rest under the other. */
static bool same_rest(const WorldDef *a, const WorldDef *b) {
    return same_walls(a, b) && vec_equal(a->gravity, b->gravity) && a->friction == b->friction &&
           a->attraction == b->attraction && a->sleep == b->sleep;
}

void world_configure(World *world, const WorldDef *def) {
    if (!same_rest(&world->def, def)) {
        for (Slot slot = 1; slot < slot_count(world); slot++) {
            sleep_wake(world, slot);
        }
    }
    if (!same_walls(&world->def, def)) {
        pairs_forget_sides(world);
        bodies_note_changes_from(world, GROUND);
    }
    world->joints_changed |= world->def.measures_links != def->measures_links;
    world->def = *def;
    world->colliders.items[GROUND].sqrt_friction = sqrt(def->friction);
    body_note_change(world, GROUND);
    cache_note_bulk_change(world);
}

void world_limit_contacts(World *world, size_t most) {
    world->max_contacts = most;
}

const WorldDef *world_def(const World *world) {
    return &world->def;
}

WorldStatus world_status(const World *world) {
    return world->status;
}

void world_add_variable(World *world, double value) {
    ARRAY_PUSH(world->variables, value);
}

double *world_variables(const World *world) {
    return world->variables.items;
}

void world_hash_random(World *world) {
    world->hashes_random = true;
}

double world_random(World *world) {
    world->random_draws++;
    return random_between(&world->random, 0, 1);
}

int64_t world_random_draws(const World *world) {
    return world->random_draws;
}

void world_blame_rule(World *world, uint32_t line, RuleFailure failure) {
    if (world->status.condition == WORLD_SOUND) {
        world->status = (WorldStatus){WORLD_BLOWN_UP, .rule_line = line, failure};
    }
}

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
