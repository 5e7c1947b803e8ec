/* Refinement: how finely a region's slices are cut into substeps. See tuning.h. */
#include "internal.h"

#include "islands.h"
#include "regions.h"
#include "solvers.h"

/* The least refinement that removes the strain, as far as the budget allows. A contact's stiffness
 * grows as the refinement to the power of 3/2. */
static int32_t refinement_for(Demand demand) {
    int32_t wanted = 1;
    while (wanted < MOST_REFINEMENT && wanted * sqrt(wanted) < demand.strain &&
           2 * (size_t)wanted * demand.work <= REFINEMENT_BUDGET) {
        wanted *= 2;
    }
    return wanted;
}

static bool can_keep(const Region *region, Demand demand) {
    return region->refinement == 1 ||
           (size_t)region->refinement * demand.work <= REFINEMENT_BUDGET * 5 / 4;
}

static void refine(Region *region, Demand demand) {
    const int32_t wanted = refinement_for(demand);
    region->calm_slices = wanted < region->refinement ? region->calm_slices + 1 : 0;
    if (wanted > region->refinement) {
        region->refinement = wanted;
    } else if (region->calm_slices > REFINEMENT_PATIENCE || !can_keep(region, demand)) {
        region->refinement /= 2;
        region->calm_slices = 0;
    }
}

/* Returns the demands by island. */
static Demand *tally_islands(World *world) {
    const IndexList movers = world->scratch->movers;
    Demand *const demands = ARRAY_RESERVE(world->scratch->demands, world->bodies.count);
    for (size_t i = 0; i < movers.count; i++) {
        demands[island_of(world, movers.items[i])] = (Demand){0};
    }
    for (size_t i = 0; i < movers.count; i++) {
        demands[island_of(world, movers.items[i])].work++;
    }
    solvers_tally(world, demands);
    return demands;
}

/* Moves each body of the parent to the region of its island's lowest slot. A region that has a
 * slice in this round is skipped, or the body would be stepped twice. */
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

/* Gives new regions to the islands that need more than `shared`. Returns the demand of the rest. */
static Demand release_islands(World *world, int32_t shared) {
    const int32_t parent = world->scratch->region;
    const IndexList movers = world->scratch->movers;
    Demand *const demands = tally_islands(world);
    Demand rest = {0};
    int32_t newest = NO_REGION;
    for (size_t i = 0; i < movers.count; i++) {
        const Slot island = island_of(world, movers.items[i]);
        if (refinement_for(demands[island]) > shared && region_of(world, island) == parent) {
            newest = regions_branch(world, parent, newest + 1);
            world->proxies.items[island].region = newest;
            refine(&world->regions.items[newest], demands[island]);
        } else {
            demand_add(&rest, demands[island]);
        }
        demands[island] = (Demand){0};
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

void refine_region(World *world, Demand demand) {
    const int32_t index = world->scratch->region;
    Region *const region = &world->regions.items[index];
    Region shared = *region;
    refine(&shared, demand);
    if (shared.refinement < refinement_for((Demand){.strain = demand.strain})) {
        /* Pairs that have parted may be all that holds an island together. */
        region->crowded_slices = (region->crowded_slices + 1) % CROWDED_PATIENCE;
        region->prune_at = region->crowded_slices == 0 ? 0 : region->prune_at;
        /* Most strain passes by itself, so unless it is urgent, the region is split only now and
         * then. */
        const bool due = demand.urgent || region->crowded_slices == 1 + CROWDED_PATIENCE / 2;
        if (due && !is_one_island(world)) {
            demand = release_islands(world, shared.refinement);
        }
    }
    refine(&world->regions.items[index], demand);
}
