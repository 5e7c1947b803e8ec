#include "regions.h"

#include "internal.h"
#include "islands.h"

static bool has_home(const Region *region) {
    return region->home.low.x <= region->home.high.x;
}

/* The distance along the axis on which they are farther apart; infinite if the box is empty. */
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
        for (Slot slot = 1; slot < slot_count(world); slot++) {
            if (region_of(world, slot) == other) {
                world->proxies.items[slot].region = index;
                body_note_change(world, slot);
            }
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
    ARRAY_EXTEND(world->scratch->region_steps, world->regions.count);
}

int32_t regions_branch(World *world, int32_t parent, int32_t from) {
    Scratch *const scratch = world->scratch;
    Region region = world->regions.items[parent];
    region.home = EMPTY_BOX;
    region.prune_at = 0;
    size_t index = (size_t)from;
    while (index < world->regions.count && (scratch->region_steps.items[index].slots.count > 0 ||
                                            has_home(&world->regions.items[index]))) {
        index++;
    }
    if (index == world->regions.count) {
        ARRAY_PUSH(world->regions, region);
        regions_make_steps(world);
    }
    world->regions.items[index] = region;
    RegionStep *const step = &scratch->region_steps.items[index];
    step->duration = 0;
    step->time_left = scratch->region_steps.items[parent].time_left;
    return (int32_t)index;
}

static bool is_finer(const World *world, int32_t a, int32_t b) {
    const int32_t more = world->regions.items[a].refinement - world->regions.items[b].refinement;
    return more > 0 || (more == 0 && a < b);
}

/* The first loop leaves each island's finest region in its lowest slot, and the second copies that
 * to its other bodies. */
void regions_regroup(World *world) {
    if (!world->scratch->needs_regrouping) {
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
void regions_list_pair(World *world, int32_t index) {
    const Pair *const pair = &world->pairs.items[index];
    RegionStep *const step = &world->scratch->region_steps.items[pair_region(world, pair)];
    if (world->regions.count > 1 && spans_regions(world, pair->a, pair->b)) {
        world->scratch->needs_regrouping = true;
        return;
    }
    ARRAY_PUSH(step->pairs, index);
    if (pair_is_live(world, pair)) {
        ARRAY_PUSH(step->live, index);
    }
}

static bool may_get_impulse(const World *world, Slot slot) {
    return world->colliders.items[slot].collides || slot == world->grab.body + 1 ||
           world->proxies.items[slot].first_link != END_OF_LIST;
}

static void list_body(World *world, Slot slot) {
    RegionStep *const step = &world->scratch->region_steps.items[region_of(world, slot)];
    ARRAY_PUSH(step->slots, slot);
    if (world->colliders.items[slot].awake) {
        step->first_awake = step->first_awake == GROUND ? slot : step->first_awake;
        ARRAY_PUSH(world->scratch->awake, slot);
        if (may_get_impulse(world, slot)) {
            ARRAY_PUSH(step->movers, slot);
        }
    }
}

static void drop_from(IndexList *ascending, int32_t first) {
    ascending->count = first == 0 ? 0 : ascending->count;
    while (ascending->count > 0 && ascending->items[ascending->count - 1] >= first) {
        ascending->count--;
    }
}

void regions_unlist(World *world, Slot first_slot, int32_t first_pair) {
    Scratch *const scratch = world->scratch;
    scratch->listed_slots = int_min(scratch->listed_slots, first_slot);
    scratch->listed_pairs = int_min(scratch->listed_pairs, first_pair);
    drop_from(&scratch->awake, first_slot);
}

void regions_relist(World *world, Slot first_slot, int32_t first_pair) {
    Scratch *const scratch = world->scratch;
    regions_unlist(world, first_slot, first_pair);
    for (size_t i = 0; i < world->regions.count; i++) {
        RegionStep *const step = &scratch->region_steps.items[i];
        drop_from(&step->slots, scratch->listed_slots);
        drop_from(&step->movers, scratch->listed_slots);
        drop_from(&step->pairs, scratch->listed_pairs);
        drop_from(&step->live, scratch->listed_pairs);
        step->first_awake = step->first_awake < scratch->listed_slots ? step->first_awake : GROUND;
    }
    for (Slot slot = scratch->listed_slots; slot < slot_count(world); slot++) {
        if (region_of(world, slot) != NO_REGION) {
            list_body(world, slot);
        }
    }
    for (size_t i = (size_t)scratch->listed_pairs; i < world->pairs.count; i++) {
        regions_list_pair(world, (int32_t)i);
    }
    scratch->listed_slots = scratch->listed_pairs = INT32_MAX;
    if (world->regions.count > 0) {
        regions_enter(world, scratch->region);
    }
}

static void note_spanning_links(World *world) {
    for (size_t i = 0; i < world->links.count && world->regions.count > 1; i++) {
        world->scratch->needs_regrouping |=
            spans_regions(world, world->links.items[i].a, world->links.items[i].b);
    }
}

void regions_list_all(World *world) {
    Scratch *const scratch = world->scratch;
    scratch->woke = scratch->woke_elsewhere = scratch->awake_incomplete =
        scratch->needs_regrouping = false;
    regions_relist(world, GROUND, 0);
    note_spanning_links(world);
}

void regions_list_changed(World *world) {
    const IndexList changed = world->scratch->changed;
    for (size_t i = 0; i < changed.count; i++) {
        if (region_of(world, changed.items[i]) != NO_REGION) {
            regions_unlist(world, changed.items[i], pairs_first_of(world, changed.items[i]));
        }
    }
    regions_relist(world, slot_count(world), (int32_t)world->pairs.count);
    note_spanning_links(world);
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

void regions_list_woken(World *world) {
    Scratch *const scratch = world->scratch;
    if (scratch->woke_elsewhere) {
        regions_list_all(world);
        return;
    }
    relist_region(world, &scratch->region_steps.items[scratch->region]);
    regions_enter(world, scratch->region);
    scratch->woke = false;
    scratch->awake_incomplete = true;
}
