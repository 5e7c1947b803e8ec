#include "regions.h"

#include "islands.h"
#include "physics/collision/tree.h"

static bool has_home(const Region *region) {
    return region->home.low.x <= region->home.high.x;
}

/* Along the axis on which they are farther apart; infinite if the box is empty. */
static double distance_to(Box box, Vec2 point) {
    return max_of(max_of(box.low.x - point.x, point.x - box.high.x),
                  max_of(box.low.y - point.y, point.y - box.high.y));
}

/* There are few homes, which keeps this search short. */
static int32_t region_for(World *world, Vec2 place) {
    int32_t nearest = NO_REGION;
    double least = HUGE_VAL;
    for (size_t i = 0; i < world->homes.count; i++) {
        const double distance =
            distance_to(world->regions.items[world->homes.items[i]].home, place);
        nearest = distance < least ? world->homes.items[i] : nearest;
        least = min_of(distance, least);
    }
    const bool apart = least > NEIGHBOURHOOD;
    if (nearest != NO_REGION && (!apart || world->homes.count == MOST_HOMES)) {
        return nearest;
    }
    ARRAY_PUSH(world->homes, (int32_t)world->regions.count);
    ARRAY_PUSH(world->regions, (Region){.home = EMPTY_BOX, .refinement = 1});
    return (int32_t)world->regions.count - 1;
}

/* A body placed between two homes makes them one, which happens at most MOST_HOMES times. */
static void absorb_neighbours(World *world, int32_t index, Vec2 place) {
    Region *const regions = world->regions.items;
    for (size_t i = 0; i < world->homes.count; i++) {
        const int32_t other = world->homes.items[i];
        if (other == index || distance_to(regions[other].home, place) > NEIGHBOURHOOD) {
            continue;
        }
        regions[index].home = box_union(regions[index].home, regions[other].home);
        regions[other].home = EMPTY_BOX;
        for (Proxy *proxy = world->proxies.items; proxy < world->proxies.items + slot_count(world);
             proxy++) {
            proxy->region = proxy->region == other ? index : proxy->region;
        }
    }
}

void regions_admit(World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    if (region_of(world, slot) != NO_REGION || body->type == BODY_STATIC) {
        return;
    }
    const int32_t index = region_for(world, body->pose.pos);
    Region *const region = &world->regions.items[index];
    region->home = box_union(region->home, (Box){body->pose.pos, body->pose.pos});
    world->proxies.items[slot].region = index;
    absorb_neighbours(world, index, body->pose.pos);
}

void regions_make_steps(World *world) {
    while (world->scratch->region_steps.count < world->regions.count) {
        ARRAY_PUSH(world->scratch->region_steps, (RegionStep){0});
    }
}

int32_t regions_branch(World *world, int32_t parent, int32_t from) {
    Scratch *const scratch = world->scratch;
    Region region = world->regions.items[parent];
    region.home = EMPTY_BOX;
    region.prune_at = 0;
    size_t index = (size_t)from;
    while (index < world->regions.count &&
           (scratch->region_steps.items[index].in_use || has_home(&world->regions.items[index]))) {
        index++;
    }
    if (index == world->regions.count) {
        ARRAY_PUSH(world->regions, region);
        regions_make_steps(world);
    }
    world->regions.items[index] = region;
    RegionStep *const step = &scratch->region_steps.items[index];
    step->in_use = true;
    step->duration = 0;
    step->time_left = scratch->region_steps.items[parent].time_left;
    return (int32_t)index;
}

static bool is_finer(const World *world, int32_t a, int32_t b) {
    const int32_t more = world->regions.items[a].refinement - world->regions.items[b].refinement;
    return more > 0 || (more == 0 && a < b);
}

/* An island's lowest slot gathers the choice, and then hands it out. */
void regions_regroup(World *world) {
    if (!world->scratch->mingled) {
        return;
    }
    Proxy *const proxies = world->proxies.items;
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        Proxy *const first = &proxies[island_of(world, slot)];
        if (first->region != proxies[slot].region &&
            is_finer(world, proxies[slot].region, first->region)) {
            first->region = proxies[slot].region;
        }
    }
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        proxies[slot].region = proxies[island_of(world, slot)].region;
    }
    regions_list_all(world);
}

void regions_enter(World *world, int32_t region) {
    world->scratch->region = region;
    world->scratch->movers = world->scratch->region_steps.items[region].movers;
}

static bool spans_regions(const World *world, Slot a, Slot b) {
    return region_of(world, a) != region_of(world, b) && joins_islands(world, a) &&
           joins_islands(world, b);
}

/* Until the regions are regrouped, the bodies of a pair that spans two can only meet in impacts. */
void list_pair(World *world, int32_t index) {
    const Pair *const pair = &world->pairs.items[index];
    const bool several = world->regions.count > 1;
    RegionStep *const step =
        &world->scratch->region_steps.items[several ? pair_region(world, pair) : 0];
    step->pair_count++;
    if (several && spans_regions(world, pair->a, pair->b)) {
        world->scratch->mingled = true;
        return;
    }
    if (several) {
        ARRAY_PUSH(step->pairs, index);
    }
    if (pair_is_live(world, pair)) {
        ARRAY_PUSH(step->live, index);
    }
}

void list_live_pairs(World *world) {
    for (size_t i = 0; i < world->regions.count; i++) {
        RegionStep *const step = &world->scratch->region_steps.items[i];
        step->live.count = step->pairs.count = step->pair_count = 0;
    }
    for (size_t i = 0; i < world->pairs.count; i++) {
        list_pair(world, (int32_t)i);
    }
}

static bool may_get_impulse(const World *world, Slot slot) {
    return world->colliders.items[slot].collides || slot == world->grab.body + 1 ||
           world->proxies.items[slot].first_link != END_OF_LIST;
}

static void list_body(World *world, Slot slot) {
    RegionStep *const step = &world->scratch->region_steps.items[region_of(world, slot)];
    step->in_use = true;
    step->member_count += joins_islands(world, slot);
    if (world->regions.count > 1) {
        ARRAY_PUSH(step->slots, slot);
    }
    if (world->colliders.items[slot].awake) {
        step->awake = true;
        ARRAY_PUSH(world->scratch->awake, slot);
        if (may_get_impulse(world, slot)) {
            ARRAY_PUSH(step->movers, slot);
        }
    }
}

void regions_list_all(World *world) {
    Scratch *const scratch = world->scratch;
    scratch->awake.count = 0;
    scratch->woke = scratch->woke_elsewhere = scratch->awake_incomplete = scratch->mingled = false;
    for (size_t i = 0; i < world->regions.count; i++) {
        RegionStep *const step = &scratch->region_steps.items[i];
        step->movers.count = step->slots.count = 0;
        step->member_count = 0;
        step->in_use = step->awake = false;
    }
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        if (region_of(world, slot) != NO_REGION) {
            list_body(world, slot);
        }
    }
    for (size_t i = 0; i < world->links.count && world->regions.count > 1; i++) {
        scratch->mingled |= spans_regions(world, world->links.items[i].a, world->links.items[i].b);
    }
    list_live_pairs(world);
    if (world->regions.count > 0) {
        regions_enter(world, scratch->region);
    }
}

static void relist_region(const World *world, RegionStep *step) {
    step->movers.count = step->live.count = 0;
    for (size_t i = 0; i < step->slots.count; i++) {
        const Slot slot = step->slots.items[i];
        if (world->colliders.items[slot].awake && may_get_impulse(world, slot)) {
            ARRAY_PUSH(step->movers, slot);
        }
    }
    for (size_t i = 0; i < step->pairs.count; i++) {
        if (pair_is_live(world, &world->pairs.items[step->pairs.items[i]])) {
            ARRAY_PUSH(step->live, step->pairs.items[i]);
        }
    }
}

void rebuild_awake_lists(World *world) {
    Scratch *const scratch = world->scratch;
    if (world->regions.count == 1 || scratch->woke_elsewhere) {
        regions_list_all(world);
        return;
    }
    relist_region(world, &scratch->region_steps.items[scratch->region]);
    regions_enter(world, scratch->region);
    scratch->woke = false;
    scratch->awake_incomplete = true;
}
