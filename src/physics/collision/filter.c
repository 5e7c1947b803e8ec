#include "filter.h"

#include "ticklab/base/sets.h"

void filter_free(Filter *filter) {
    FREE_ALL(filter->compounds, filter->fittings.items);
}

static uint64_t key_of(const Filter *filter, Slot a, Slot b) {
    const uint64_t first = (uint64_t)filter->compounds[a];
    const uint64_t second = (uint64_t)filter->compounds[b];
    return first < second ? first << 32 | second : second << 32 | first;
}

static int compare_keys(const void *a, const void *b) {
    return ORDER_OF(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* By slot, the first member of its compound. */
static Slot *find_compounds(const World *world) {
    Slot *const firsts = sets_create(slot_count(world));
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_WELD && collider_is_dynamic(&world->colliders.items[link->a]) &&
            collider_is_dynamic(&world->colliders.items[link->b])) {
            sets_join(firsts, link->a, link->b);
        }
    }
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        firsts[slot] = sets_find(firsts, slot);
    }
    return firsts;
}

void filter_update(Filter *filter, const World *world) {
    filter->fittings.count = 0;
    filter->count = 0;
    if (world->weld_count == 0) {
        return;
    }
    free(filter->compounds);
    filter->compounds = find_compounds(world);
    filter->count = slot_count(world);
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        if (link_is_fitting(link->kind) && link->kind != LINK_WELD) {
            ARRAY_PUSH(filter->fittings, key_of(filter, link->a, link->b));
        }
    }
    ARRAY_SORT(filter->fittings, compare_keys);
}

bool filter_excludes(const Filter *filter, const World *world, Slot a, Slot b) {
    const char *const group = world->cold_data.items[a].group;
    if (group && group == world->cold_data.items[b].group) {
        return true;
    }
    if (a == GROUND || a >= filter->count || b >= filter->count) {
        return false;
    }
    return filter->compounds[a] == filter->compounds[b] ||
           (filter->fittings.count > 0 &&
            bsearch(&(uint64_t){key_of(filter, a, b)}, filter->fittings.items,
                    filter->fittings.count, sizeof(uint64_t), compare_keys));
}
