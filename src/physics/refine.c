/* Refinement: how finely a region's slices are cut into substeps. See tuning.h. */
#include "internal.h"

#include "islands.h"
#include "regions.h"
#include "solvers.h"

/* Stiffness goes with the refinement to the power of 3/2. */
static int32_t refinement_for(Load load) {
    int32_t wanted = 1;
    while (wanted < MOST_REFINEMENT && wanted * sqrt(wanted) < load.strain &&
           2 * (size_t)wanted * load.work <= REFINEMENT_BUDGET) {
        wanted *= 2;
    }
    return wanted;
}

static bool can_keep(const Region *region, Load load) {
    return region->refinement == 1 ||
           (size_t)region->refinement * load.work <= REFINEMENT_BUDGET * 5 / 4;
}

static void refine(Region *region, Load load) {
    const int32_t wanted = refinement_for(load);
    region->calm_slices = wanted < region->refinement ? region->calm_slices + 1 : 0;
    if (wanted > region->refinement) {
        region->refinement = wanted;
    } else if (region->calm_slices > REFINEMENT_PATIENCE || !can_keep(region, load)) {
        region->refinement /= 2;
        region->calm_slices = 0;
    }
}

/* Returns the loads by island. */
static Load *tally_islands(World *world) {
    const IndexList movers = world->scratch->movers;
    Load *const loads = ARRAY_RESERVE(world->scratch->loads, world->bodies.count);
    for (size_t i = 0; i < movers.count; i++) {
        loads[island_of(world, movers.items[i])] = (Load){0};
    }
    for (size_t i = 0; i < movers.count; i++) {
        loads[island_of(world, movers.items[i])].work++;
    }
    solvers_tally(world, loads);
    return loads;
}

/* Each body of the parent follows the lowest slot of its island, if that has gone to a new region.
 * One that is still to have its slice in this round must not get the body for a second. */
static void follow_first_bodies(World *world, int32_t parent) {
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        if (region_of(world, slot) != parent) {
            continue;
        }
        const int32_t region = region_of(world, island_of(world, slot));
        if (world->scratch->region_steps.items[region].duration == 0) {
            world->proxies.items[slot].region = region;
        }
    }
    regions_list_all(world);
}

/* Gives new regions to the islands that need more than `shared`. Returns the load of the rest. */
static Load release_islands(World *world, int32_t shared) {
    const int32_t parent = world->scratch->region;
    const IndexList movers = world->scratch->movers;
    Load *const loads = tally_islands(world);
    Load rest = {0};
    int32_t newest = NO_REGION;
    for (size_t i = 0; i < movers.count; i++) {
        const Slot island = island_of(world, movers.items[i]);
        if (refinement_for(loads[island]) > shared && region_of(world, island) == parent) {
            newest = regions_branch(world, parent, newest + 1);
            world->proxies.items[island].region = newest;
            refine(&world->regions.items[newest], loads[island]);
        } else {
            load_add(&rest, loads[island]);
        }
        loads[island] = (Load){0};
    }
    if (newest != NO_REGION) {
        follow_first_bodies(world, parent);
    }
    return rest;
}

static bool is_one_island(World *world) {
    const Scratch *const scratch = world->scratch;
    return (size_t)island_size(world, scratch->movers.items[0]) >=
           scratch->region_steps.items[scratch->region].slots.count;
}

void refine_region(World *world, Load load) {
    const int32_t index = world->scratch->region;
    Region *const region = &world->regions.items[index];
    Region shared = *region;
    refine(&shared, load);
    if (shared.refinement < refinement_for((Load){.strain = load.strain})) {
        /* Pairs that have parted may be all that holds an island together. */
        region->crowded_slices = (region->crowded_slices + 1) % CROWDED_PATIENCE;
        region->prune_at = region->crowded_slices == 0 ? 0 : region->prune_at;
        /* Most strain passes by itself, so unless it is urgent, the region is split only now and
         * then. */
        const bool due = load.urgent || region->crowded_slices == 1 + CROWDED_PATIENCE / 2;
        if (due && !is_one_island(world)) {
            load = release_islands(world, shared.refinement);
        }
    }
    refine(&world->regions.items[index], load);
}
