/* Keeps a list of the bodies that have changed, so that a tick need not look at those that rest. */
#include "internal.h"

#include "physics/query/cache.h"

void scenery_note_change(World *world, Slot slot) {
    if (world->scratch && world->bodies.items[slot].type == BODY_STATIC) {
        ARRAY_PUSH(world->scratch->changed_scenery,
                   box_padded(world->proxies.items[slot].bounds, 2 * WIDEST_SEAM));
    }
}

void body_note_change(World *world, Slot slot) {
    if (world->scratch && world->colliders.items[slot].needs == 0) {
        ARRAY_PUSH(world->scratch->changed, slot);
    }
    world->colliders.items[slot].needs = NEEDS_LOADING | NEEDS_SETTLING;
    cache_note_move(world, slot);
}

void joints_note_change(World *world) {
    world->joints_changed = true;
    cache_note_links(world);
}

void bodies_note_changes_from(World *world, Slot first) {
    if (world->scratch) {
        IndexList *const changed = &world->scratch->changed;
        ARRAY_KEEP_IF(*changed, i, changed->items[i] < first);
    }
    for (Slot slot = first; slot < slot_count(world); slot++) {
        world->colliders.items[slot].needs = 0;
        body_note_change(world, slot);
    }
}

static void settle_prev(Body *body) {
    body->prev = body->pose;
    body->unsnapped = body->pose.pos;
}

void world_begin_tick(World *world) {
    Scratch *const scratch = world->scratch;
    for (Slot slot = 1; slot < slot_count(world) && !scratch; slot++) {
        settle_prev(&world->bodies.items[slot]);
    }
    if (!scratch) {
        return;
    }
    for (size_t i = 0; i < scratch->awake.count; i++) {
        settle_prev(&world->bodies.items[scratch->awake.items[i]]);
    }
    for (size_t i = 0; i < scratch->changed.count; i++) {
        settle_prev(&world->bodies.items[scratch->changed.items[i]]);
        world->colliders.items[scratch->changed.items[i]].needs &= NEEDS_LOADING;
    }
    ARRAY_KEEP_IF(scratch->changed, i, world->colliders.items[scratch->changed.items[i]].needs);
}
