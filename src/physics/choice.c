#include "choice.h"

#include "islands.h"
#include "physics/contact/contacts.h"

/* Whether soft joints would give too much even in a crowd. In a long chain, or one that hangs from
 * something, their errors add up. */
static bool is_firm(const Linkage *linkage) {
    return linkage->unevenness > UNEVEN_LINKAGE || linkage->member_count > MOST_SOFT_MEMBERS ||
           linkage->anchors > 0;
}

Group *choice_group_of(const Choice *choice, const World *world, Slot slot) {
    Group *const groups = choice->groups.items;
    const Linkage *const linkage = linkage_of(world, slot);
    slot = linkage ? linkage_members(world, linkage)[0] : slot;
    if (groups[slot].slice != choice->slice) {
        groups[slot] = (Group){.slice = choice->slice,
                               .parent = slot,
                               .bodies = linkage ? linkage->member_count : 1,
                               .jointed = linkage ? linkage->member_count : 0,
                               .firm = linkage && is_firm(linkage) ? linkage->member_count : 0,
                               .direct = END_OF_LIST,
                               .signs = !world->colliders.items[slot].may_be_direct ||
                                                (linkage && linkage->is_net)
                                            ? SIGN_CROWD
                                            : 0};
    }
    while (groups[slot].parent != slot) {
        slot = groups[slot].parent = groups[groups[slot].parent].parent;
    }
    return &groups[slot];
}

/* Whether a point closes within the slice, and hard enough to set soft joints ringing. */
static bool strikes(const World *world, const Pair *pair, const Manifold *manifold) {
    const Spatial *const vel = world->scratch->vel;
    for (int i = 0; i < manifold->count; i++) {
        const double approach = -parting_speed(manifold, i, vel[pair->a], vel[pair->b]);
        if (approach >
            max_of(GENTLE_APPROACH, manifold->points[i].gap / world->scratch->rest_time / 2)) {
            return true;
        }
    }
    return false;
}

/* Whether the pair bears a load from outside its linkage. Such a contact takes energy anyway, so
 * the solver need not keep the energy exactly. */
static bool pair_is_pressed(const World *world, const Pair *pair) {
    const Collider *const colliders = world->colliders.items;
    const Linkage *const linkage = linkage_of(world, pair->a);
    return pair->force > 0 && colliders[pair->a].bounce < 1 && colliders[pair->b].bounce < 1 &&
           (!linkage || linkage != linkage_of(world, pair->b));
}

static uint8_t signs_of(const World *world, const Contact *contact, bool jointed) {
    const Pair *const pair = &world->pairs.items[contact->pair];
    const double strain =
        strain_of(pair_load(world, pair), pair_size(world, pair), contact->manifold.count == 2);
    const bool stacked = jointed || contact->manifold.count == 2;
    const bool demanding = jointed && (pair->tangled || strikes(world, pair, &contact->manifold));
    return (uint8_t)((slides_apart(world, pair) ? SIGN_TANGLED : 0) |
                     (stacked && strain > HEAVY_LOAD ? SIGN_LOADED : 0) |
                     (contact->pinches ? SIGN_PINCHED : 0) |
                     (pair_is_pressed(world, pair) ? SIGN_PRESSED : 0) |
                     (demanding ? SIGN_DEMANDING : 0));
}

static void join_by_contact(const Choice *choice, const World *world, const Contact *contact) {
    const Pair *const pair = &world->pairs.items[contact->pair];
    Group *group = choice_group_of(choice, world, dynamic_end(world, pair->a, pair->b));
    Group *other =
        pair_has_fixed_side(world, pair) ? NULL : choice_group_of(choice, world, pair->a);
    if (other && other->bodies > group->bodies) {
        /* The larger stays the root, which keeps the paths short. */
        Group *const larger = other;
        other = group;
        group = larger;
    }
    if (other == group) {
        group->loops++;
    } else if (other) {
        other->parent = group->parent;
        group->bodies += other->bodies;
        group->jointed += other->jointed;
        group->firm += other->firm;
        group->loops += other->loops;
        group->signs |= other->signs;
    }
    if (!(group->signs & SIGN_CROWD)) {
        group->signs |= signs_of(world, contact, group->jointed > 0);
    }
}

static void note_linkage_needs(const Choice *choice, const World *world, const Linkage *linkage) {
    Group *const group = choice_group_of(choice, world, linkage_members(world, linkage)[0]);
    if (!(group->signs & (SIGN_CROWD | SIGN_DEMANDING)) &&
        (is_firm(linkage) || linkage->unevenness > EVEN_LINKAGE || linkage->breakable ||
         linkage->has_stops || !(group->signs & SIGN_PRESSED) ||
         linkage_load(world, linkage).opening > UNSEEN_OPENING)) {
        group->signs |= SIGN_DEMANDING;
    }
}

bool group_is_crowd(const Group *group) {
    const int32_t loops = group->jointed > 0 ? FEW_LOOPS + group->firm : 0;
    const bool mostly_soft = group->jointed > 0 && group->bodies >= LEAST_CROWD + 2 * group->firm;
    return (group->signs & SIGN_CROWD) || mostly_soft ||
           (group->bodies >= LEAST_CROWD && group->loops > loops);
}

bool group_is_direct(const Group *group) {
    if ((group->signs & SIGN_TANGLED) || group_is_crowd(group)) {
        return false;
    }
    if (group->jointed > 0) {
        return group->signs & (SIGN_DEMANDING | SIGN_LOADED | SIGN_PINCHED);
    }
    return ((group->signs & SIGN_PINCHED) && group->loops <= FEW_LOOPS) ||
           ((group->signs & SIGN_LOADED) && group->loops == 0 && group->bodies > 1);
}

bool linkage_is_direct(const Group *group, const Linkage *linkage) {
    return group_is_crowd(group) ? is_firm(linkage) && !linkage->is_net
                                 : (group->signs & SIGN_TANGLED) || group_is_direct(group);
}

void choice_find_groups(Choice *choice, const World *world) {
    choice->slice++;
    ARRAY_EXTEND(choice->groups, world->scratch->sorts_contacts ? world->bodies.count : 0);
    for (size_t i = 0; i < choice->contacts.count; i++) {
        join_by_contact(choice, world, &choice->contacts.items[i]);
    }
    for (size_t i = 0; i < choice->linkages.count; i++) {
        note_linkage_needs(choice, world, linkage_at(world, choice->linkages.items[i]));
    }
}
