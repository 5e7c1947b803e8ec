#include "broad.h"

#include <stdlib.h>

#include "pairs.h"
#include "physics/sleep.h"
#include "physics/tuning.h"
#include "physics/walls.h"
#include "tree.h"

enum { SHORT_LIST = 24, PAIRS_LEFT_BEHIND = 8, EVERY_SIDE = 0xffff };
#define FARTHEST_LOOKAHEAD 2.5 /* reaches */
/* Bounds are drawn in again when their girth is this many reaches more than new ones would have. */
#define MOST_SLACK 1.0

struct Broad {
    Tree tree;
    IndexList refiled, found;
    /* By slot, a bit for each side on which the body in hand needs no new pair; otherwise 0. */
    ARRAY_OF(uint16_t) known;
};

Broad *broad_create(void) {
    return memory_alloc(1, sizeof(Broad));
}

void broad_destroy(Broad *broad) {
    tree_free(&broad->tree);
    free(broad->refiled.items);
    free(broad->found.items);
    free(broad->known.items);
    free(broad);
}

void broad_renumber(Broad *broad, const Slot *moved) {
    tree_renumber(&broad->tree, moved);
}

static bool is_live(const World *world, const Pair *pair) {
    return world->solids.items[pair->a].awake || world->solids.items[pair->b].awake;
}

void broad_list_live(World *world) {
    IndexList *const live = &world->scratch->live;
    ARRAY_RESERVE(*live, world->pairs.count);
    live->count = 0;
    for (size_t i = 0; i < world->pairs.count; i++) {
        live->items[live->count] = (int32_t)i;
        live->count += is_live(world, &world->pairs.items[i]);
    }
}

/* Sets the marks of the body's pairs and joints, or with a mask of 0 clears them again. */
static void mark_known(const World *world, Slot slot, uint16_t *known, unsigned mask) {
    const Proxy *const proxy = &world->proxies.items[slot];
    for (int32_t i = proxy->first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Pair *const pair = &world->pairs.items[i];
        const Slot other = pair->a ^ pair->b ^ slot;
        const int side = pair->a == slot ? image_opposite(pair->side) : pair->side;
        known[other] = (uint16_t)((known[other] | 1U << side) & mask);
    }
    for (int32_t i = proxy->first_link; i != END_OF_LIST;
         i = link_next(&world->links.items[i], slot)) {
        const LinkState *const link = &world->links.items[i];
        const Slot other = link->a ^ link->b ^ slot;
        if (link->kind != LINK_SPRING && other != GROUND) {
            known[other] = (uint16_t)mask;
        }
    }
    known[slot] = (uint16_t)mask;
}

static void add_pair(World *world, Slot a, Slot b, int side) {
    if (pairs_add(world, a, b, side) &&
        is_live(world, &world->pairs.items[world->pairs.count - 1])) {
        ARRAY_PUSH(world->scratch->live, (int32_t)world->pairs.count - 1);
    }
}

static int compare_slots(const void *a, const void *b) {
    return *(const Slot *)a - *(const Slot *)b;
}

static void sort_slots(Slot *slots, size_t count) {
    if (count > SHORT_LIST) {
        qsort(slots, count, sizeof *slots, compare_slots);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const Slot slot = slots[i];
        size_t hole = i;
        for (; hole > 0 && slots[hole - 1] > slot; hole--) {
            slots[hole] = slots[hole - 1];
        }
        slots[hole] = slot;
    }
}

/* New pairs are added in the order of their slots, so the shape of the tree never shows. */
static void meet_neighbours(World *world, Slot slot, int image) {
    Broad *const broad = world->scratch->broad;
    const Box box = box_shifted(world->proxies.items[slot].bounds, image_shift(&world->def, image));
    tree_search(&broad->tree, world, box, &broad->found);
    Slot *const found = broad->found.items;
    const bool dynamic = solid_is_dynamic(&world->solids.items[slot]);
    size_t count = 0;
    for (size_t i = 0; i < broad->found.count; i++) {
        const Slot other = found[i];
        found[count] = other;
        count += !(broad->known.items[other] >> image & 1) &
                 (dynamic || solid_is_dynamic(&world->solids.items[other]));
    }
    sort_slots(found, count);
    for (size_t i = 0; i < count; i++) {
        if (found[i] < slot) {
            add_pair(world, found[i], slot, image);
        } else {
            add_pair(world, slot, found[i], image_opposite(image));
        }
    }
}

static void find_pairs(World *world, Slot slot) {
    Broad *const broad = world->scratch->broad;
    while (broad->known.count < world->bodies.count) {
        ARRAY_PUSH(broad->known, 0);
    }
    mark_known(world, slot, broad->known.items, EVERY_SIDE);
    const int walls = solid_is_dynamic(&world->solids.items[slot]) ? wall_count(&world->def) : 0;
    for (int side = 0; side < walls; side++) {
        if (box_crosses(world->proxies.items[slot].bounds, wall_at(&world->def, side)) &&
            !(broad->known.items[GROUND] >> side & 1)) {
            add_pair(world, GROUND, slot, side);
        }
    }
    for (int image = 0; image < (world->def.walls == WALLS_WRAP ? IMAGE_COUNT : 1); image++) {
        meet_neighbours(world, slot, image);
    }
    mark_known(world, slot, broad->known.items, 0);
}

/* Asks for the bodies that come next: the nearer one is, the farther along its list of pairs. */
static void fetch_refiled_ahead(const World *world, const IndexList *refiled, size_t now) {
    enum { DEPTH = 4 };
    if (now + DEPTH + 2 >= refiled->count) {
        return;
    }
    __builtin_prefetch(&world->proxies.items[refiled->items[now + DEPTH + 2]].first_pair);
    __builtin_prefetch(&world->solids.items[refiled->items[now + DEPTH + 2]]);
    for (size_t depth = 0; depth < DEPTH; depth++) {
        const Slot slot = refiled->items[now + DEPTH - depth];
        int32_t pair = world->proxies.items[slot].first_pair;
        for (size_t passed = 0; passed < depth && pair != END_OF_LIST; passed++) {
            pair = pair_next(&world->pairs.items[pair], slot);
        }
        if (pair != END_OF_LIST) {
            __builtin_prefetch(&world->pairs.items[pair]);
        }
    }
}

static void find_pairs_of_refiled(World *world) {
    IndexList *const refiled = &world->scratch->broad->refiled;
    for (size_t i = 0; i < refiled->count && world->status.condition == WORLD_SOUND; i++) {
        if (world->bodies.count >= LARGE_WORLD) {
            fetch_refiled_ahead(world, refiled, i);
        }
        find_pairs(world, refiled->items[i]);
    }
    refiled->count = 0;
}

static Vec2 clamp_both(Vec2 v, double limit) {
    return (Vec2){clamp(v.x, -limit, limit), clamp(v.y, -limit, limit)};
}

static Box swept(Box box, Vec2 travel) {
    return box_union(box, box_shifted(box, travel));
}

static void refile(World *world, Slot slot, Box needed) {
    Solid *const solid = &world->solids.items[slot];
    const double reach = solid->arm + solid->radius;
    const Vec2 ahead =
        vec_scale(spatial_linear(world->scratch->vel[slot]), BOUNDS_LOOKAHEAD * LONGEST_SLICE);
    const double margin = solid->awake ? BOUNDS_MARGIN * min_of(solid->size, reach) : 0;
    const Box roomy =
        box_padded(swept(needed, clamp_both(ahead, FARTHEST_LOOKAHEAD * reach)), margin);
    const Box bounds = {clamp_both(roomy.low, FARTHEST), clamp_both(roomy.high, FARTHEST)};
    world->proxies.items[slot].bounds = bounds;
    solid->unfiled = false;
    tree_update(&world->scratch->broad->tree, slot, bounds);
    ARRAY_PUSH(world->scratch->broad->refiled, slot);
}

/* Around the body's core, as it lies at the start of the slice. */
HOT Box core_box(const World *world, Slot slot) {
    const Solid *const solid = &world->solids.items[slot];
    Box box = {{0, 0}, {0, 0}};
    if (solid->is_box) {
        const Vec2 half = world->corners.items[solid->first_corner + 2].point;
        const double c = fabs(world->scratch->flights[slot].rotation.cos);
        const double s = fabs(world->scratch->flights[slot].rotation.sin);
        box.high = (Vec2){c * half.x + s * half.y, s * half.x + c * half.y};
        box.low = vec_scale(box.high, -1);
    }
    for (int i = 0; i < solid->corner_count && !solid->is_box; i++) {
        const Vec2 corner = vec_rotate(world->corners.items[solid->first_corner + i].point,
                                       world->scratch->flights[slot].rotation);
        box = box_union(box, (Box){corner, corner});
    }
    return box_shifted(box, spatial_linear(world->scratch->place[slot]));
}

static void wake_neighbours(World *world, Slot slot) {
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Slot other = world->pairs.items[i].a ^ world->pairs.items[i].b ^ slot;
        if (world->bodies.items[other].asleep) {
            sleep_wake(world, other);
        }
    }
}

void broad_file_resting(World *world) {
    IndexList *const refiled = &world->scratch->broad->refiled;
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Solid *const solid = &world->solids.items[slot];
        if (solid->unfiled && !solid->awake) {
            refile(world, slot, box_padded(core_box(world, slot), solid->radius));
        }
    }
    const size_t count = refiled->count;
    find_pairs_of_refiled(world);
    for (size_t i = 0; i < count; i++) {
        wake_neighbours(world, refiled->items[i]);
    }
}

static double girth(Box box) {
    return (box.high.x - box.low.x) + (box.high.y - box.low.y);
}

static void foresee(World *world, Slot slot, double duration) {
    const Solid *const solid = &world->solids.items[slot];
    Spatial *const place = &world->scratch->place[slot];
    const Spatial vel = world->scratch->vel[slot];
    Flight *const flight = &world->scratch->flights[slot];
    const double reach = solid->arm + solid->radius;
    const double accel = fabs(flight->accel.x) + fabs(flight->accel.y);
    flight->leash =
        min_of(LEASH * solid->size, LONGEST_LEASH) * (solid->jostled > 0 ? JOSTLED_LEASH : 1) +
        accel * duration * duration / 2;
    flight->origin = *place;
    flight->course = vel;
    flight->course.arm = solid->arm;
    place->range = reach + flight->leash;
    if (solid->corner_count > 0) {
        flight->rotation = rotation_after(world, slot, place->angle);
    }
    const double swing = min_of(fabs(vel.angle) * duration, 1) * solid->arm;
    const Box now = box_padded(core_box(world, slot), solid->radius + flight->leash + swing);
    const Box needed = swept(now, vec_scale(spatial_linear(vel), duration));
    const Box bounds = world->proxies.items[slot].bounds;
    const double speed = fabs(vel.x) + fabs(vel.y);
    const double room =
        (4 * BOUNDS_MARGIN + MOST_SLACK) * reach + 2 * BOUNDS_LOOKAHEAD * LONGEST_SLICE * speed;
    if (!box_holds(bounds, needed) || solid->unfiled) {
        refile(world, slot, needed);
    } else if (girth(bounds) > girth(needed) + room) {
        refile(world, slot, needed);
        /* It has probably left some pairs behind. */
        world->prune_at -= world->prune_at > PAIRS_LEFT_BEHIND ? PAIRS_LEFT_BEHIND : 0;
    }
}

void broad_foresee(World *world, double duration) {
    const IndexList movers = world->scratch->movers;
    for (size_t i = 0; i < movers.count; i++) {
        if (world->solids.items[movers.items[i]].collides) {
            foresee(world, movers.items[i], duration);
        } else {
            world->scratch->flights[movers.items[i]].leash = HUGE_VAL;
        }
    }
    find_pairs_of_refiled(world);
    if (world->pairs.count >= world->prune_at && world->status.condition == WORLD_SOUND) {
        pairs_prune(world);
        broad_list_live(world);
    }
}

void broad_follow(World *world, Slot slot, Box path) {
    const Solid *const solid = &world->solids.items[slot];
    const Box needed = box_padded(path, solid->arm + solid->radius);
    if (!box_holds(world->proxies.items[slot].bounds, needed)) {
        refile(world, slot, needed);
        find_pairs_of_refiled(world);
    }
}
