/* The list of pairs, which lasts from tick to tick. */
#include "collision.h"

#include <stdlib.h>

#include "filter.h"
#include "physics/regions.h"
#include "physics/walls.h"

/* Puts a pair at the head of its bodies' lists. The ground keeps none. */
static void add_to_lists(World *world, int32_t index) {
    Pair *const pair = &world->pairs.items[index];
    Proxy *const proxies = world->proxies.items;
    pair->next[0] = proxies[pair->a].first_pair;
    proxies[pair->a].first_pair = pair->a == GROUND ? END_OF_LIST : index;
    pair->next[1] = proxies[pair->b].first_pair;
    proxies[pair->b].first_pair = index;
}

static void rebuild_lists(World *world) {
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        world->proxies.items[slot].first_pair = END_OF_LIST;
    }
    for (size_t i = 0; i < world->pairs.count; i++) {
        add_to_lists(world, (int32_t)i);
    }
}

static PairKind kind_of(const Collider *a, const Collider *b) {
    if ((a->corner_count > 0 && !a->is_box) || (b->corner_count > 0 && !b->is_box)) {
        return KIND_OTHER;
    }
    static const PairKind kinds[2][2] = {{KIND_CIRCLES, KIND_CIRCLE_BOX},
                                         {KIND_BOX_CIRCLE, KIND_BOXES}};
    return kinds[a->is_box][b->is_box];
}

bool pairs_add(World *world, Slot a, Slot b, int side) {
    if (world->pairs.count >= world->max_contacts) {
        world->status.condition = WORLD_TOO_MANY_CONTACTS;
        return false;
    }
    const PairKind kind = a == GROUND || side != 0
                              ? KIND_EDGE
                              : kind_of(&world->colliders.items[a], &world->colliders.items[b]);
    ARRAY_PUSH(world->pairs, (Pair){.a = a, .b = b, .side = (uint8_t)side, .kind = (uint8_t)kind});
    add_to_lists(world, (int32_t)world->pairs.count - 1);
    return true;
}

static bool may_meet(const World *world, const Pair *pair) {
    if (!collider_is_dynamic(&world->colliders.items[pair->a]) &&
        !collider_is_dynamic(&world->colliders.items[pair->b])) {
        return false;
    }
    const Box bounds = world->proxies.items[pair->b].bounds;
    if (pair->a == GROUND) {
        return box_crosses(bounds, wall_at(&world->def, pair->side));
    }
    if (filter_is_needed(world) &&
        filter_excludes(world->scratch->filter, world, pair->a, pair->b)) {
        return false;
    }
    return boxes_overlap(world->proxies.items[pair->a].bounds,
                         box_shifted(bounds, image_shift(&world->def, pair->side)));
}

/* A counting sort by the first body, in place. */
static void sort_by_first(World *world) {
    Pair *const pairs = world->pairs.items;
    int32_t *const starts = memory_alloc(world->bodies.count + 1, sizeof *starts);
    int32_t *const sources = memory_alloc(world->pairs.count, sizeof *sources);
    const int32_t count = (int32_t)world->pairs.count;
    for (int32_t i = 0; i < count; i++) {
        starts[pairs[i].a + 1]++;
    }
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        starts[slot + 1] += starts[slot];
    }
    /* The pairs from before the last sort are in order, and can only have to move up. So it is
     * enough to set aside the ones after them, and to fill the list from its end. */
    int32_t in_order = 1;
    while (in_order < count && pairs[in_order - 1].a <= pairs[in_order].a) {
        in_order++;
    }
    Pair *const later =
        memory_duplicate(pairs + in_order, (size_t)(count - in_order), sizeof *later);
    for (int32_t i = 0; i < count; i++) {
        sources[starts[pairs[i].a]++] = i;
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        pairs[i] = sources[i] < in_order ? pairs[sources[i]] : later[sources[i] - in_order];
    }
    FREE_ALL(later, sources, starts);
}

typedef ARRAY_OF(Pair) PairList;

/* Of the regions that are due. The pairs of all others are taken out and returned. */
static PairList drop_parted_pairs(World *world) {
    const RegionStep *const steps = world->scratch->region_steps.items;
    PairList others = {0};
    size_t count = 0;
    for (size_t i = 0; i < world->pairs.count; i++) {
        const Pair pair = world->pairs.items[i];
        if (steps[pair_region(world, &pair)].due) {
            const bool kept = may_meet(world, &pair);
            world->pairs.items[count] = pair;
            count += kept;
        } else {
            ARRAY_PUSH(others, pair);
        }
    }
    world->pairs.count = count;
    return others;
}

/* The pairs are sorted, so each body's joints are looked through once. */
static void drop_jointed_pairs(World *world) {
    Slot *const joined_to = memory_alloc(world->bodies.count, sizeof *joined_to);
    size_t count = 0;
    Slot marked = GROUND;
    for (size_t i = 0; i < world->pairs.count; i++) {
        const Pair pair = world->pairs.items[i];
        const int32_t first =
            pair.a == marked ? END_OF_LIST : world->proxies.items[pair.a].first_link;
        for (int32_t l = first; l != END_OF_LIST; l = link_next(&world->links.items[l], pair.a)) {
            const LinkState *const link = &world->links.items[l];
            if (link->kind != LINK_SPRING) {
                joined_to[link_other(link, pair.a)] = pair.a;
            }
        }
        marked = pair.a;
        if (pair.a == GROUND || joined_to[pair.b] != pair.a) {
            world->pairs.items[count++] = pair;
        }
    }
    world->pairs.count = count;
    free(joined_to);
}

void pairs_prune(World *world) {
    const PairList others = drop_parted_pairs(world);
    if (world->pairs.count > 0) {
        sort_by_first(world);
    }
    if (world->links.count > (size_t)world->spring_count) {
        drop_jointed_pairs(world);
    }
    for (size_t i = 0; i < others.count; i++) {
        world->pairs.items[world->pairs.count++] = others.items[i];
    }
    free(others.items);
    rebuild_lists(world);
}

int32_t pairs_unlist(World *world, Slot first_slot) {
    int32_t first = (int32_t)world->pairs.count;
    for (Slot slot = first_slot; slot < slot_count(world); slot++) {
        first = int_min(first, pairs_first_of(world, slot));
    }
    for (int32_t i = (int32_t)world->pairs.count - 1; i >= first; i--) {
        const Pair *const pair = &world->pairs.items[i];
        world->proxies.items[pair->a].first_pair = pair->next[0];
        world->proxies.items[pair->b].first_pair = pair->next[1];
    }
    return first;
}

void pairs_renumber(World *world, int32_t first, Renumbering renumbering) {
    int32_t count = first;
    for (size_t i = (size_t)first; i < world->pairs.count; i++) {
        Pair pair = world->pairs.items[i];
        pair.a = new_slot(renumbering, pair.a);
        pair.b = new_slot(renumbering, pair.b);
        if (pair.a != END_OF_LIST && pair.b != END_OF_LIST) {
            world->pairs.items[count] = pair;
            add_to_lists(world, count++);
        }
    }
    world->pairs.count = (size_t)count;
}

void pairs_forget_sides(World *world) {
    ARRAY_KEEP_IF(world->pairs, i, world->pairs.items[i].kind != KIND_EDGE);
    if (world->scratch) {
        regions_unlist(world, GROUND, 0);
    }
    rebuild_lists(world);
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        world->colliders.items[slot].needs_bounds = world->colliders.items[slot].collides;
    }
}
