#include "islands.h"

#include "ticklab/base/sets.h"

void islands_destroy(Islands *islands) {
    FREE_ALL(islands->parents.items, islands->sizes.items, islands->budgets.items, islands);
}

void islands_forget(World *world) {
    world->scratch->islands->known = false;
}

void islands_note_pair(World *world, Slot a, Slot b) {
    Islands *const islands = world->scratch->islands;
    if (!islands->known || !joins_islands(world, a) || !joins_islands(world, b)) {
        return;
    }
    a = sets_find(islands->parents.items, a);
    b = sets_find(islands->parents.items, b);
    if (a != b) {
        sets_join(islands->parents.items, a, b);
        islands->sizes.items[a < b ? a : b] = islands->sizes.items[a] + islands->sizes.items[b];
    }
}

static void find_islands(World *world) {
    Islands *const islands = world->scratch->islands;
    ARRAY_RESERVE(islands->parents, world->bodies.count);
    ARRAY_RESERVE(islands->sizes, world->bodies.count);
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        islands->parents.items[slot] = slot;
        islands->sizes.items[slot] = 1;
    }
    islands->known = true;
    for (size_t i = 0; i < world->pairs.count; i++) {
        islands_note_pair(world, world->pairs.items[i].a, world->pairs.items[i].b);
    }
    for (size_t i = 0; i < world->links.count; i++) {
        islands_note_pair(world, world->links.items[i].a, world->links.items[i].b);
    }
}

void islands_start_slice(World *world) {
    Islands *const islands = world->scratch->islands;
    ARRAY_EXTEND(islands->budgets, world->bodies.count);
    islands->slice++;
    islands->shared_effort = EFFORT + EFFORT_PER_BODY * (int64_t)world->scratch->movers.count;
}

Slot island_of(World *world, Slot slot) {
    if (!world->scratch->islands->known) {
        find_islands(world);
    }
    return sets_find(world->scratch->islands->parents.items, slot);
}

int32_t island_size(World *world, Slot slot) {
    const Slot island = island_of(world, slot);
    return world->scratch->islands->sizes.items[island];
}

Budget *island_budget(World *world, Slot slot) {
    Islands *const islands = world->scratch->islands;
    Budget *const budget = &islands->budgets.items[island_of(world, slot)];
    if (budget->slice != islands->slice) {
        const int64_t size = island_size(world, slot);
        *budget = (Budget){.slice = islands->slice, .effort_left = EFFORT + EFFORT_PER_BODY * size};
    }
    return budget;
}
