#include "walls.h"

#include "scratch.h"
#include "ticklab/base/sets.h"

/* The last line of defence, for when continuous collision is off or has been overwhelmed. A body
 * that began outside is only kept from going farther: its contact brings it in gently. */
static void confine(World *world, Slot slot) {
    Body *const body = &world->bodies.items[slot];
    const Collider *const collider = &world->colliders.items[slot];
    if (!collider->collides || !collider_is_dynamic(collider)) {
        return;
    }
    for (int side = 0; side < wall_count(&world->def); side++) {
        const Wall wall = wall_at(&world->def, side);
        const double height = vec_dot(body->pose.pos, wall.normal) - wall.level;
        const double before = vec_dot(body->prev.pos, wall.normal) - wall.level;
        if (height <= 0 && height < before) {
            const double speed = min_of(vec_dot(body->vel, wall.normal), 0);
            body->pose.pos = vec_add_scaled(body->pose.pos, wall.normal,
                                            min_of(before, collider->size) - height);
            body->vel = vec_add_scaled(body->vel, wall.normal, -(1 + collider->bounce) * speed);
        }
    }
}

static Vec2 shift_into(const WorldDef *def, Vec2 point) {
    return (Vec2){-floor((point.x - def->origin.x) / def->size.x) * def->size.x,
                  -floor((point.y - def->origin.y) / def->size.y) * def->size.y};
}

static void carry_across(World *world, Slot slot, Vec2 shift) {
    Body *const body = &world->bodies.items[slot];
    if (!vec_is_zero(shift)) {
        body->pose.pos = vec_add(body->pose.pos, shift);
        body->prev = body->pose;
    }
}

typedef struct {
    Vec2 sum;
    double count;
} Centroid;

/* Linked bodies cross together, when their middle does, or a link would span the world. Those
 * that are tied to something fixed never cross. */
static void wrap_linked(World *world) {
    const IndexList awake = world->scratch->awake;
    Slot *const groups = sets_create(slot_count(world));
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        sets_join(groups, world->colliders.items[link->a].awake ? link->a : GROUND,
                  world->colliders.items[link->b].awake ? link->b : GROUND);
    }
    Centroid *const centroids = memory_alloc(world->bodies.count, sizeof *centroids);
    for (size_t i = 0; i < awake.count; i++) {
        Centroid *const centroid = &centroids[sets_find(groups, awake.items[i])];
        centroid->sum = vec_add(centroid->sum, world->bodies.items[awake.items[i]].pose.pos);
        centroid->count++;
    }
    for (size_t i = 0; i < awake.count; i++) {
        const Slot group = sets_find(groups, awake.items[i]);
        if (group != GROUND && centroids[group].count > 1) {
            const Vec2 centroid = vec_scale(centroids[group].sum, 1 / centroids[group].count);
            carry_across(world, awake.items[i], shift_into(&world->def, centroid));
        }
    }
    FREE_ALL(centroids, groups);
}

void walls_confine_strays(World *world) {
    IndexList *const strays = &world->scratch->strays;
    bool any_linked = false;
    for (size_t i = 0; i < strays->count; i++) {
        const Slot slot = strays->items[i];
        if (world->def.walls != WALLS_WRAP) {
            confine(world, slot);
        } else if (world->proxies.items[slot].first_link != END_OF_LIST) {
            any_linked = true;
        } else if (slot != world->grab.body + 1) {
            carry_across(world, slot, shift_into(&world->def, world->bodies.items[slot].pose.pos));
        }
    }
    if (any_linked) {
        wrap_linked(world);
    }
    strays->count = 0;
}
