#include "cache.h"

#include "physics/shape.h"

void cache_destroy(QueryCache *cache) {
    BodyTree *const bodies = &cache->bodies;
    SumTree *const sums = &cache->sums;
    tree_free(&bodies->tree);
    filter_free(&cache->filter);
    FREE_ALL(bodies->moved.list.items, bodies->moved.has.items, bodies->boxes.items,
             bodies->found.items, sums->changed.list.items, sums->changed.has.items,
             sums->nodes.items, cache);
}

void cache_forget(QueryCache *cache) {
    cache->bodies.is_built = cache->sums.is_built = cache->sums.has_potentials = false;
    cache->has_filter = false;
}

static void slot_set_add(SlotSet *set, Slot slot) {
    ARRAY_EXTEND(set->has, (size_t)slot + 1);
    if (!set->has.items[slot]) {
        set->has.items[slot] = true;
        ARRAY_PUSH(set->list, slot);
    }
}

void slot_set_clear(SlotSet *set) {
    while (set->list.count > 0) {
        set->has.items[set->list.items[--set->list.count]] = false;
    }
}

void cache_note_velocity(const World *world, Slot slot) {
    if (world->cache->sums.is_built && slot != GROUND) {
        slot_set_add(&world->cache->sums.changed, slot);
    }
}

void cache_note_move(const World *world, Slot slot) {
    if (world->cache->bodies.is_built) {
        slot_set_add(&world->cache->bodies.moved, slot);
    }
    cache_note_velocity(world, slot);
    world->cache->sums.has_potentials = false;
}

void cache_note_links(const World *world) {
    world->cache->has_filter = world->cache->sums.has_potentials = false;
}

void cache_note_bulk_change(const World *world) {
    world->cache->bodies.has_stepped = true;
    world->cache->sums.is_built = world->cache->sums.has_potentials = false;
}

double size_if_dynamic(const World *world, Slot slot) {
    return slot == GROUND ? HUGE_VAL : shape_measure(&world->bodies.items[slot].shape).size;
}

/* A body that moves gets a box with room to turn and to move in, and keeps it while it can. */
static void update_box(BodyTree *tree, const World *world, Slot slot, bool may_keep) {
    const Collider *const collider = &world->colliders.items[slot];
    const Vec2 pos = world->bodies.items[slot].pose.pos;
    const double reach = collider_reach(collider);
    const double rounding = QUERY_ROUNDING * (fabs(pos.x) + fabs(pos.y)) + DBL_MIN;
    const double skin = collider->radius + SLOP * reach + rounding;
    const Box needed = collider->awake ? box_padded((Box){pos, pos}, collider->arm + skin)
                                       : box_padded(hull_core_box(hull_of_body(world, slot)), skin);
    if (!may_keep || !box_holds(tree->boxes.items[slot], needed)) {
        tree->boxes.items[slot] = box_padded(needed, collider->awake ? QUERY_MARGIN * reach : 0);
        tree_update(&tree->tree, slot, tree->boxes.items[slot]);
    }
}

BodyTree *cache_body_tree(const World *world) {
    BodyTree *const tree = &world->cache->bodies;
    while (tree->boxes.count > world->bodies.count) {
        tree_update(&tree->tree, (Slot)--tree->boxes.count, EMPTY_BOX);
    }
    ARRAY_EXTEND(tree->boxes, world->bodies.count);
    for (Slot slot = 1; slot < slot_count(world) && !tree->is_built; slot++) {
        update_box(tree, world, slot, false);
    }
    for (size_t i = 0; i < tree->moved.list.count; i++) {
        const Slot slot = tree->moved.list.items[i];
        if (slot != GROUND && slot < slot_count(world)) {
            update_box(tree, world, slot, false);
        }
    }
    /* Between steps, this list may still have the slots from before a removal. */
    const IndexList awake = world->scratch ? world->scratch->awake : (IndexList){0};
    for (size_t i = 0; i < awake.count && tree->has_stepped; i++) {
        if (awake.items[i] < slot_count(world)) {
            update_box(tree, world, awake.items[i], true);
        }
    }
    slot_set_clear(&tree->moved);
    tree->is_built = true;
    tree->has_stepped = false;
    return tree;
}
