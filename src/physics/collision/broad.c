#include "broad.h"

#include "collision.h"
#include "filter.h"
#include "narrow.h"
#include "physics/internal.h"
#include "physics/islands.h"
#include "physics/regions.h"
#include "physics/walls.h"
#include "tree.h"

enum { EVERY_SIDE = 0xffff };

struct Broad {
    Tree tree;
    IndexList moved, found;
    /* By slot: the value of `search`, plus a bit for each side (see Pair) on which that body needs
     * no new pair with the one that is being searched for. A value below `search` is left from an
     * earlier search, so the array is never cleared. */
    ARRAY_OF(uint64_t) known;
    uint64_t search;
    size_t filtered; /* pairs that the filter has excluded in this pass over `moved` */
};

Broad *broad_create(void) {
    return memory_alloc(1, sizeof(Broad));
}

void broad_destroy(Broad *broad) {
    tree_free(&broad->tree);
    FREE_ALL(broad->moved.items, broad->found.items, broad->known.items, broad);
}

void broad_renumber(Broad *broad, Renumbering renumbering) {
    tree_renumber(&broad->tree, renumbering);
}

IndexList broad_search(const World *world, Box box) {
    Broad *const broad = world->scratch->broad;
    const BoxArray bounds = {&world->proxies.items->bounds, sizeof(Proxy), slot_count(world)};
    tree_search(&broad->tree, bounds, box, &broad->found);
    return broad->found;
}

static bool is_known(const Broad *broad, Slot other, int side) {
    const uint64_t mark = broad->known.items[other];
    return (mark >= broad->search) & (mark >> side & 1);
}

/* Marks the body's pairs and joints. */
static void mark_known(const World *world, Broad *broad, Slot slot) {
    const Proxy *const proxy = &world->proxies.items[slot];
    uint64_t *const known = broad->known.items;
    const uint64_t search = broad->search += EVERY_SIDE + 1;
    for (int32_t i = proxy->first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Pair *const pair = &world->pairs.items[i];
        const Slot other = pair_other(pair, slot);
        const int side =
            pair->side != 0 && pair->a == slot ? image_opposite(pair->side) : pair->side;
        known[other] = (known[other] > search ? known[other] : search) | 1U << side;
    }
    for (int32_t i = proxy->first_link; i != END_OF_LIST;
         i = link_next(&world->links.items[i], slot)) {
        const LinkState *const link = &world->links.items[i];
        const Slot other = link_other(link, slot);
        if (link->kind != LINK_SPRING && other != GROUND) {
            known[other] = search | EVERY_SIDE;
        }
    }
    known[slot] = search | EVERY_SIDE;
}

static void add_pair(World *world, Slot a, Slot b, int side) {
    if (pairs_add(world, a, b, side)) {
        regions_list_pair(world, (int32_t)world->pairs.count - 1);
        islands_note_pair(world, a, b);
    }
}

/* Bodies that pass through each other still cost a search, so they count against the limit. */
static size_t drop_filtered_bodies(World *world, Slot slot, Slot *found, size_t count) {
    Broad *const broad = world->scratch->broad;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        found[kept] = found[i];
        kept += !filter_excludes(world->scratch->filter, world, slot, found[i]);
    }
    broad->filtered += count - kept;
    if (broad->filtered > 2 * world->max_contacts) {
        world->status.condition = WORLD_TOO_MANY_CONTACTS;
    }
    return kept;
}

/* New pairs are added in the order of their slots, so the shape of the tree never shows. */
static void meet_neighbours(World *world, Slot slot, int image) {
    Broad *const broad = world->scratch->broad;
    const Box box = box_shifted(world->proxies.items[slot].bounds, image_shift(&world->def, image));
    Slot *const found = broad_search(world, box).items;
    const bool dynamic = collider_is_dynamic(&world->colliders.items[slot]);
    size_t count = 0;
    for (size_t i = 0; i < broad->found.count; i++) {
        const Slot other = found[i];
        found[count] = other;
        count += (size_t)!is_known(broad, other, image) &
                 (dynamic || collider_is_dynamic(&world->colliders.items[other]));
    }
    count = filter_is_needed(world) ? drop_filtered_bodies(world, slot, found, count) : count;
    sort_indices(found, count);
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
    ARRAY_EXTEND(broad->known, world->bodies.count);
    mark_known(world, broad, slot);
    const int walls =
        collider_is_dynamic(&world->colliders.items[slot]) ? wall_count(&world->def) : 0;
    for (int side = 0; side < walls; side++) {
        if (box_crosses(world->proxies.items[slot].bounds, wall_at(&world->def, side)) &&
            !is_known(broad, GROUND, side)) {
            add_pair(world, GROUND, slot, side);
        }
    }
    for (int image = 0; image < image_count(&world->def); image++) {
        meet_neighbours(world, slot, image);
    }
}

static void find_pairs_of_moved(World *world) {
    IndexList *const moved = &world->scratch->broad->moved;
    for (size_t i = 0; i < moved->count && world->status.condition == WORLD_SOUND; i++) {
        prefetch_pair_lists(world, moved, i);
        find_pairs(world, moved->items[i]);
    }
    moved->count = world->scratch->broad->filtered = 0;
}

static Vec2 clamp_both(Vec2 v, double limit) {
    return (Vec2){clamp(v.x, -limit, limit), clamp(v.y, -limit, limit)};
}

static Box swept(Box box, Vec2 travel) {
    return box_union(box, box_shifted(box, travel));
}

static void update_bounds(World *world, Slot slot, Box needed) {
    Collider *const collider = &world->colliders.items[slot];
    const double reach = collider_reach(collider);
    const Vec2 ahead =
        vec_scale(spatial_linear(world->scratch->vel[slot]), BOUNDS_LOOKAHEAD * LONGEST_SLICE);
    const double margin = collider->awake ? BOUNDS_MARGIN * min_of(collider->size, reach) : 0;
    const Box roomy =
        box_padded(swept(needed, clamp_both(ahead, FARTHEST_LOOKAHEAD * reach)), margin);
    const Box bounds = {clamp_both(roomy.low, FARTHEST), clamp_both(roomy.high, FARTHEST)};
    world->proxies.items[slot].bounds = bounds;
    collider->needs_bounds = false;
    tree_update(&world->scratch->broad->tree, slot, bounds);
    ARRAY_PUSH(world->scratch->broad->moved, slot);
}

/* Around the body's core, as it lies at the start of the slice. */
HOT Box core_box(const World *world, Slot slot) {
    const Hull hull = hull_of(world, slot, spatial_linear(world->scratch->place[slot]),
                              world->scratch->body_steps[slot].rotation);
    if (!world->colliders.items[slot].is_box) {
        return hull_core_box(hull);
    }
    const Vec2 half = hull.corners[2].point;
    const double c = fabs(hull.rotation.cos);
    const double s = fabs(hull.rotation.sin);
    const Vec2 high = {c * half.x + s * half.y, s * half.x + c * half.y};
    return box_shifted((Box){vec_scale(high, -1), high}, hull.pos);
}

static void wake_neighbours(World *world, Slot slot) {
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Slot other = pair_other(&world->pairs.items[i], slot);
        if (world->bodies.items[other].asleep) {
            sleep_wake(world, other);
        }
    }
}

void broad_add_resting(World *world) {
    IndexList *const moved = &world->scratch->broad->moved;
    for (size_t i = 0; i < world->scratch->changed.count; i++) {
        const Slot slot = world->scratch->changed.items[i];
        const Collider *const collider = &world->colliders.items[slot];
        if (collider->needs_bounds && !collider->awake) {
            scenery_note_change(world, slot);
            update_bounds(world, slot, box_padded(core_box(world, slot), collider->radius));
            scenery_note_change(world, slot);
        }
    }
    const size_t count = moved->count;
    find_pairs_of_moved(world);
    for (size_t i = 0; i < count; i++) {
        wake_neighbours(world, moved->items[i]);
    }
}

static double girth(Box box) {
    return (box.high.x - box.low.x) + (box.high.y - box.low.y);
}

static void predict(World *world, Slot slot, double duration) {
    const Collider *const collider = &world->colliders.items[slot];
    Spatial *const place = &world->scratch->place[slot];
    const Spatial vel = world->scratch->vel[slot];
    BodyStep *const body_step = &world->scratch->body_steps[slot];
    const double reach = collider_reach(collider);
    const double accel = fabs(body_step->accel.x) + fabs(body_step->accel.y);
    const double margin = min_of(MOTION_MARGIN * collider->size, LARGEST_MOTION_MARGIN) *
                              (collider->jostled > 0 ? JOSTLED_MARGIN : 1) +
                          accel * duration * duration / 2;
    body_step->lands = body_step->direct = false;
    body_step->origin = *place;
    body_step->origin.margin = margin;
    body_step->course = vel;
    body_step->course.arm = collider->arm;
    place->range = reach + margin;
    const double swing = min_of(fabs(vel.angle) * duration, 1) * collider->arm;
    const Box now = box_padded(core_box(world, slot), collider->radius + margin + swing);
    const Box needed = swept(now, vec_scale(spatial_linear(vel), duration));
    const Box bounds = world->proxies.items[slot].bounds;
    const double speed = fabs(vel.x) + fabs(vel.y);
    const double room =
        (4 * BOUNDS_MARGIN + MOST_SLACK) * reach + 2 * BOUNDS_LOOKAHEAD * LONGEST_SLICE * speed;
    if (!box_holds(bounds, needed) || collider->needs_bounds) {
        update_bounds(world, slot, needed);
    } else if (girth(bounds) > girth(needed) + room) {
        update_bounds(world, slot, needed);
        /* It has probably left some pairs behind. */
        size_t *const prune_at = &world->regions.items[region_of(world, slot)].prune_at;
        *prune_at -= *prune_at > PAIRS_LEFT_BEHIND ? PAIRS_LEFT_BEHIND : 0;
    }
}

/* This has a loop of its own, so that the processor can work on the series of several bodies at
 * once. */
static void find_rotations(World *world) {
    Scratch *const scratch = world->scratch;
    const IndexList movers = scratch->movers;
    Slot *const cornered = ARRAY_RESERVE(scratch->broad->found, movers.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < movers.count; i++) {
        cornered[count] = movers.items[i];
        count += needs_rotation(world, movers.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        scratch->body_steps[cornered[i]].rotation =
            rotation_after(world, cornered[i], scratch->place[cornered[i]].angle);
    }
}

void broad_predict(World *world, double duration) {
    const IndexList movers = world->scratch->movers;
    if (world->corners.count > 0 || world->links.count > 0) {
        find_rotations(world);
    }
    for (size_t i = 0; i < movers.count; i++) {
        if (world->colliders.items[movers.items[i]].collides) {
            predict(world, movers.items[i], duration);
        } else {
            Spatial *const origin = &world->scratch->body_steps[movers.items[i]].origin;
            *origin = world->scratch->place[movers.items[i]];
            origin->margin = HUGE_VAL;
        }
    }
    find_pairs_of_moved(world);
}

void broad_prune(World *world, int32_t first, int32_t end) {
    RegionStep *const steps = world->scratch->region_steps.items;
    bool any = false;
    for (int32_t i = 0; i < (int32_t)world->regions.count; i++) {
        steps[i].due = i >= first && i < end && region_has_slice(&steps[i]) &&
                       steps[i].pairs.count >= world->regions.items[i].prune_at;
        any = any || steps[i].due;
    }
    if (!any || world->status.condition != WORLD_SOUND) {
        return;
    }
    pairs_prune(world);
    regions_relist(world, slot_count(world), 0);
    islands_forget(world);
    for (int32_t i = first; i < end; i++) {
        if (steps[i].due) {
            world->regions.items[i].prune_at = steps[i].pairs.count * 4 / 3 + PRUNE_SLACK;
        }
    }
}

void broad_follow(World *world, Slot slot, Box path) {
    const Collider *const collider = &world->colliders.items[slot];
    const Box needed = box_padded(path, collider_reach(collider));
    if (!box_holds(world->proxies.items[slot].bounds, needed)) {
        update_bounds(world, slot, needed);
        find_pairs_of_moved(world);
    }
}
