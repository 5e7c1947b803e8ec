/* The choice between RATTLE and backward Euler for a linkage. */
#include "internal.h"

#include "physics/collision/narrow.h"

bool method_is_watchful(const Linkage *linkage) {
    return linkage->exact && linkage->member_count >= SLACK_LINKAGE;
}

static void mark(World *world, const Linkage *linkage) {
    const Slot *const members = linkage_members(world->scratch->joints, linkage);
    for (int32_t i = 0; i < linkage->member_count; i++) {
        world->colliders.items[members[i]].implicit = IMPLICIT_SLICES;
    }
}

static bool has_come_apart(const World *world, const Linkage *linkage) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    bool apart = false;
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        const LinkState *const link = &world->links.items[row->link];
        const double span =
            link->length + min_of(vec_length(link->point_a), vec_length(link->point_b));
        apart = apart || (row->measure != MEASURE_TURN && fabs(row->excess) > OPEN_JOINT * span);
    }
    return apart;
}

static bool is_sunk(const World *world, const Pair *pair) {
    return pair->force > 0 && !pair->tangled &&
           (double)pair->clearance < -DRAGGED_IN * pair_size(world, pair);
}

/* Whether another body would drive a member farther in one slice than can be put right. */
static bool threatens(const World *world, const Linkage *linkage, Slot other, Slot member) {
    const Collider *const own = &world->colliders.items[member];
    const double inv_mass = world->colliders.items[other].inv_mass;
    if (!(inv_mass > 0 && inv_mass < own->inv_mass) || !method_is_watchful(linkage) ||
        linkage_of(world->scratch->joints, other) == linkage) {
        return false;
    }
    const double speed = vec_distance(spatial_linear(world->scratch->vel[other]),
                                      spatial_linear(world->scratch->vel[member]));
    return own->inv_mass > CRUSHING * inv_mass || speed * LONGEST_SUBSTEP > own->size;
}

static bool is_hard_pressed(const World *world, const Linkage *linkage, Slot slot) {
    for (int32_t i = world->proxies.items[slot].first_pair; i != END_OF_LIST;
         i = pair_next(&world->pairs.items[i], slot)) {
        const Pair *const pair = &world->pairs.items[i];
        if (is_sunk(world, pair) || threatens(world, linkage, pair_other(pair, slot), slot)) {
            return true;
        }
    }
    return false;
}

static bool has_mark(const World *world, const Linkage *linkage) {
    const Slot *const members = linkage_members(world->scratch->joints, linkage);
    bool marked = false;
    for (int32_t i = 0; i < linkage->member_count; i++) {
        marked = marked || world->colliders.items[members[i]].implicit > 0;
    }
    return marked;
}

static bool needs_mark(const World *world, const Linkage *linkage) {
    const Slot *const members = linkage_members(world->scratch->joints, linkage);
    bool needed = linkage->member_count >= LONG_LINKAGE;
    for (int32_t i = 0; i < linkage->member_count && !needed; i++) {
        needed = is_hard_pressed(world, linkage, members[i]);
    }
    return needed;
}

void method_choose(World *world, Linkage *linkage) {
    linkage->implicit = linkage->exact && has_mark(world, linkage);
    if (linkage->exact && !linkage->implicit && needs_mark(world, linkage)) {
        mark(world, linkage);
        linkage->implicit = true;
    }
}

static bool rattle_failed(const World *world, const Linkage *linkage) {
    return linkage->swept &&
           (linkage->member_count >= FRAGILE_LINKAGE || has_come_apart(world, linkage));
}

static bool rattle_would_fail(const World *world, const Linkage *linkage) {
    const double share = world->scratch->joints->substep / LONGEST_SUBSTEP;
    return linkage->member_count >= FRAGILE_LINKAGE ||
           linkage->strain * EASY_TENSION * share * share > MOST_CARRIED_TENSION;
}

/* Finer substeps are asked for only where they may let RATTLE take over again. */
void method_review(World *world, Linkage *linkage) {
    if (linkage->exact &&
        (linkage->overloaded ||
         (linkage->implicit ? rattle_would_fail(world, linkage) : rattle_failed(world, linkage)))) {
        mark(world, linkage);
    }
    if (linkage->implicit && linkage->member_count >= FRAGILE_LINKAGE) {
        linkage->strain = 0;
    }
}
