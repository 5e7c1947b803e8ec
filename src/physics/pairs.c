#include "pairs.h"

#include <stdlib.h>

#include "broad.h"
#include "tree.h"
#include "walls.h"

enum { PRUNE_SLACK = 8 };

/* Puts a pair at the head of its bodies' lists. The ground keeps none. */
static void thread(World *world, int32_t index) {
    Pair *const pair = &world->pairs.items[index];
    Proxy *const proxies = world->proxies.items;
    if (pair->a != GROUND) {
        pair->next[0] = proxies[pair->a].first_pair;
        proxies[pair->a].first_pair = index;
    }
    pair->next[1] = proxies[pair->b].first_pair;
    proxies[pair->b].first_pair = index;
}

static void thread_all(World *world) {
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        world->proxies.items[slot].first_pair = END_OF_LIST;
    }
    for (size_t i = 0; i < world->pairs.count; i++) {
        thread(world, (int32_t)i);
    }
}

static PairKind kind_of(const Solid *a, const Solid *b) {
    if ((a->corner_count > 0 && !a->is_box) || (b->corner_count > 0 && !b->is_box)) {
        return KIND_OTHER;
    }
    static const PairKind kinds[2][2] = {{KIND_CIRCLES, KIND_CIRCLE_BOX},
                                         {KIND_BOX_CIRCLE, KIND_BOXES}};
    return kinds[a->is_box][b->is_box];
}

bool pairs_add(World *world, Slot a, Slot b, int side) {
    if (world->pairs.count >= MAX_CONTACTS) {
        world->status.condition = WORLD_TOO_MANY_CONTACTS;
        return false;
    }
    const PairKind kind = a == GROUND || side != 0
                              ? KIND_EDGE
                              : kind_of(&world->solids.items[a], &world->solids.items[b]);
    ARRAY_PUSH(world->pairs, (Pair){.a = a, .b = b, .side = (uint8_t)side, .kind = (uint8_t)kind});
    thread(world, (int32_t)world->pairs.count - 1);
    return true;
}

static bool may_meet(const World *world, const Pair *pair) {
    if (!solid_is_dynamic(&world->solids.items[pair->a]) &&
        !solid_is_dynamic(&world->solids.items[pair->b])) {
        return false;
    }
    const Box bounds = world->proxies.items[pair->b].bounds;
    if (pair->a == GROUND) {
        return box_crosses(bounds, wall_at(&world->def, pair->side));
    }
    return boxes_overlap(world->proxies.items[pair->a].bounds,
                         box_shifted(bounds, image_shift(&world->def, pair->side)));
}

/* A counting sort by the first body, which leaves out the pairs that cannot meet. */
static void sort_those_that_may_meet(World *world) {
    const Pair *const old = world->pairs.items;
    int32_t *const starts = memory_alloc(world->bodies.count + 1, sizeof *starts);
    int32_t *const kept = memory_resize(NULL, world->pairs.count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < world->pairs.count; i++) {
        const bool keep = may_meet(world, &old[i]);
        kept[count] = (int32_t)i;
        count += keep;
        starts[old[i].a + 1] += keep;
    }
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        starts[slot + 1] += starts[slot];
    }
    world->prune_at = count + count / 3 + PRUNE_SLACK;
    world->pairs.capacity = world->prune_at + count / 4;
    Pair *const sorted = memory_resize(NULL, world->pairs.capacity, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[starts[old[kept[i]].a]++] = old[kept[i]];
    }
    free(world->pairs.items);
    world->pairs.items = sorted;
    world->pairs.count = count;
    free(kept);
    free(starts);
}

/* The pairs are sorted, so each body's joints are looked through once. */
static void drop_the_joined(World *world) {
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
                joined_to[link->a == pair.a ? link->b : link->a] = pair.a;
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
    sort_those_that_may_meet(world);
    if (world->links.count > (size_t)world->spring_count) {
        drop_the_joined(world);
    }
    thread_all(world);
}

void pairs_renumber(World *world, const Slot *moved) {
    size_t count = 0;
    for (size_t i = 0; i < world->pairs.count; i++) {
        Pair pair = world->pairs.items[i];
        pair.a = moved[pair.a];
        pair.b = moved[pair.b];
        if (pair.a != END_OF_LIST && pair.b != END_OF_LIST) {
            world->pairs.items[count++] = pair;
        }
    }
    world->pairs.count = count;
    thread_all(world);
    if (world->scratch) {
        broad_renumber(world->scratch->broad, moved);
    }
}

void pairs_forget_sides(World *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->pairs.count; i++) {
        if (world->pairs.items[i].a != GROUND && world->pairs.items[i].side == 0) {
            world->pairs.items[count++] = world->pairs.items[i];
        }
    }
    world->pairs.count = count;
    thread_all(world);
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        world->solids.items[slot].unfiled = world->solids.items[slot].collides;
    }
}
