#include "solvers.h"

#include "contact/contacts.h"
#include "contact/packing.h"
#include "direct/groups.h"
#include "internal.h"
#include "islands.h"
#include "joint/soft.h"

/* A contact that waits for a solver. */
typedef struct {
    Manifold manifold;
    int32_t pair;
    int32_t next; /* of its direct group */
    bool pinches; /* see solvers_add_contact */
} Contact;

/* By slot: a set of bodies, as in base/sets.h. Only its root has the counts. */
typedef struct {
    uint64_t slice; /* the one that this is of */
    Slot parent;
    int32_t bodies, loops;
    int32_t jointed, firm; /* bodies in linkages, and in those that need the direct solver */
    int32_t direct;        /* its DirectGroup, or END_OF_LIST */
    bool in_crowd;         /* it includes a body that is known to be in one */
    bool loaded;           /* a contact of it would sag in the soft solver */
    bool pinched;          /* a heavy body in it is about to strike a light one */
} Group;

/* What a DirectGroup is to be built from. */
typedef struct {
    DirectGroup group;
    IndexList linkages;
    int32_t first_contact, last_contact;
} DirectPlan;

struct Solvers {
    uint64_t slice;
    IndexList linkages; /* of the region's movers */
    ARRAY_OF(Contact) contacts;
    ARRAY_OF(Group) groups;
    ARRAY_OF(DirectPlan) plans; /* the first `plan_count` are in use */
    size_t plan_count;
    ARRAY_OF(SoftJoints) soft_joints; /* by region */
};

Solvers *solvers_create(void) {
    return memory_alloc(1, sizeof(Solvers));
}

void solvers_destroy(Solvers *solvers) {
    for (size_t i = 0; i < solvers->plans.count; i++) {
        assembly_free(&solvers->plans.items[i].group.assembly);
        free(solvers->plans.items[i].linkages.items);
    }
    for (size_t i = 0; i < solvers->soft_joints.count; i++) {
        soft_joints_free(&solvers->soft_joints.items[i]);
    }
    FREE_ALL(solvers->linkages.items, solvers->contacts.items, solvers->groups.items,
             solvers->plans.items, solvers->soft_joints.items, solvers);
}

static const Linkage *linkage_at(const World *world, int32_t index) {
    return &world->scratch->linkages->all.items[index];
}

static Collider *first_member(const World *world, const Linkage *linkage) {
    return &world->colliders.items[linkage_members(world, linkage)[0]];
}

static SoftJoints *soft_joints_of(const World *world) {
    return &world->scratch->solvers->soft_joints.items[world->scratch->region];
}

/* Sorting a crowd's contacts would cost time for nothing, so its bodies are marked, and looked at
 * again only now and then. A linkage goes by the mark of its first member. */
void solvers_prepare(World *world) {
    Scratch *const scratch = world->scratch;
    Solvers *const solvers = scratch->solvers;
    const Region *const region = &world->regions.items[scratch->region];
    const IndexList movers = scratch->movers;
    solvers->linkages.count = solvers->contacts.count = 0;
    for (size_t i = 0; i < movers.count && scratch->linkages->all.count > 0; i++) {
        const Linkage *const linkage = linkage_of(world, movers.items[i]);
        if (linkage && linkage_members(world, linkage)[0] == movers.items[i]) {
            ARRAY_PUSH(solvers->linkages, (int32_t)(linkage - scratch->linkages->all.items));
        }
    }
    scratch->sorts_contacts = solvers->linkages.count > 0 || region->loaded;
    for (size_t i = 0; i < movers.count && scratch->sorts_contacts && region->review_in == 0; i++) {
        Collider *const collider = &world->colliders.items[movers.items[i]];
        collider->undecided = collider_is_dynamic(collider);
    }
}

void solvers_add_contact(World *world, int32_t pair, const Manifold *manifold, bool pinches) {
    ARRAY_PUSH(world->scratch->solvers->contacts, (Contact){*manifold, pair, END_OF_LIST, pinches});
}

/* Whether soft joints would give too much. In a bridge or a hanging chain, their errors add up. */
static bool needs_direct(const World *world, const Linkage *linkage) {
    return linkage->is_uneven || linkage->anchors > 0 || first_member(world, linkage)->opened > 0;
}

/* The root of a dynamic body's group. */
static Group *group_of(const World *world, Slot slot) {
    const Solvers *const solvers = world->scratch->solvers;
    Group *const groups = solvers->groups.items;
    const Linkage *const linkage = linkage_of(world, slot);
    slot = linkage ? linkage_members(world, linkage)[0] : slot;
    if (groups[slot].slice != solvers->slice) {
        groups[slot] = (Group){
            .slice = solvers->slice,
            .parent = slot,
            .bodies = linkage ? linkage->member_count : 1,
            .jointed = linkage ? linkage->member_count : 0,
            .firm = linkage && needs_direct(world, linkage) ? linkage->member_count : 0,
            .direct = END_OF_LIST,
            .in_crowd = !world->colliders.items[slot].undecided || (linkage && linkage->is_net)};
    }
    while (groups[slot].parent != slot) {
        slot = groups[slot].parent = groups[groups[slot].parent].parent;
    }
    return &groups[slot];
}

static void join_by_contact(const World *world, const Contact *contact) {
    const Pair *const pair = &world->pairs.items[contact->pair];
    Group *const group = group_of(world, dynamic_end(world, pair->a, pair->b));
    const double load = pair->force * (world->colliders.items[pair->a].inv_mass +
                                       world->colliders.items[pair->b].inv_mass);
    group->loaded |=
        strain_of(load, pair_size(world, pair), contact->manifold.count == 2) > HEAVY_LOAD;
    group->pinched |= contact->pinches;
    if (pair_has_fixed_side(world, pair)) {
        return;
    }
    Group *const other = group_of(world, pair->a);
    if (other == group) {
        group->loops++;
        return;
    }
    other->parent = group->parent;
    group->bodies += other->bodies;
    group->jointed += other->jointed;
    group->firm += other->firm;
    group->loops += other->loops;
    group->in_crowd |= other->in_crowd;
    group->loaded |= other->loaded;
    group->pinched |= other->pinched;
}

static bool has_many_loops(const Group *group) {
    const int32_t allowed =
        group->jointed > 0 || group->pinched ? FEW_LOOPS + group->firm / BODIES_PER_LOOP : 0;
    return group->in_crowd || group->loops > allowed ||
           (group->jointed > 0 && group->bodies - group->firm >= LEAST_CROWD);
}

static bool is_crowd(const Group *group) {
    return group->in_crowd || (group->bodies >= LEAST_CROWD && has_many_loops(group));
}

static DirectPlan *plan_for(Solvers *solvers, Group *group) {
    if (group->direct == END_OF_LIST) {
        if (solvers->plan_count == solvers->plans.count) {
            ARRAY_PUSH(solvers->plans, (DirectPlan){0});
        }
        group->direct = (int32_t)solvers->plan_count++;
        DirectPlan *const plan = &solvers->plans.items[group->direct];
        plan->linkages.count = 0;
        plan->first_contact = END_OF_LIST;
        plan->group.mixed = has_many_loops(group);
        plan->group.anchors = 0;
        plan->group.breakable = plan->group.grabbed = false;
        plan->group.span = plan->group.followed = 0;
    }
    return &solvers->plans.items[group->direct];
}

static void assign_linkage(World *world, int32_t index) {
    const Linkage *const linkage = linkage_at(world, index);
    const Slot *const members = linkage_members(world, linkage);
    Collider *const first = first_member(world, linkage);
    Group *const group = group_of(world, members[0]);
    const bool is_soft = linkage->is_net || (is_crowd(group) && !needs_direct(world, linkage));
    first->opened = (uint8_t)(first->opened - (first->opened > 0));
    for (int32_t i = 0; i < linkage->member_count; i++) {
        world->colliders.items[members[i]].undecided = !is_soft;
    }
    if (is_soft) {
        ARRAY_PUSH(soft_joints_of(world)->linkages, index);
        return;
    }
    DirectPlan *const plan = plan_for(world->scratch->solvers, group);
    ARRAY_PUSH(plan->linkages, index);
    plan->group.anchors = int_max(linkage->anchors, plan->group.anchors);
    plan->group.breakable |= linkage->breakable;
}

/* How much a contact adds to the cost of a direct group, the cheapest first. */
typedef enum { WITH_FIXED, WITH_LOAD, WITH_ANY } ContactClass;

static bool is_directly_jointed(const World *world, Slot slot) {
    return world->colliders.items[slot].undecided && linkage_of(world, slot);
}

static ContactClass class_of(const World *world, const Pair *pair) {
    const Slot light = pair_lighter(world, pair);
    const double heavy = world->colliders.items[pair_other(pair, light)].inv_mass;
    if (!is_directly_jointed(world, light)) {
        return WITH_ANY;
    }
    if (heavy == 0) {
        return WITH_FIXED;
    }
    return world->colliders.items[light].inv_mass > HEAVIER * heavy ? WITH_LOAD : WITH_ANY;
}

static void pack(World *world, const Contact *contact) {
    const PairView view = pair_view(world, contact->pair);
    if (contact->pinches) {
        view.pair->role = PAIR_WATCHED;
        ARRAY_PUSH(world->scratch->watched, contact->pair);
    } else {
        pack_contact(world->scratch->packing, &view, &contact->manifold,
                     slides_apart(world, view.pair));
    }
}

/* Bodies that lie in each other may have no way out that their joints allow. A soft contact then
 * gives way, where a rigid one would force the joints open. */
static bool may_be_jammed(const World *world, const Pair *pair, const Contact *contact) {
    if (!pair->tangled && contact->manifold.distance >= -DEEP_OVERLAP * pair_size(world, pair)) {
        return false;
    }
    const Linkage *const a = linkage_of(world, pair->a);
    const Linkage *const b = linkage_of(world, pair->b);
    return a == b || (a && a->anchors > 0) || (b && b->anchors > 0);
}

static void assign_contact(World *world, int32_t index) {
    Solvers *const solvers = world->scratch->solvers;
    const Contact *const contact = &solvers->contacts.items[index];
    const Pair *const pair = &world->pairs.items[contact->pair];
    Group *const group = group_of(world, dynamic_end(world, pair->a, pair->b));
    const bool whole = !has_many_loops(group);
    if (whole && group->jointed == 0 && (group->loaded || group->pinched) && group->bodies > 1) {
        plan_for(solvers, group);
        world->regions.items[world->scratch->region].loaded = true;
    }
    DirectPlan *const plan =
        group->direct == END_OF_LIST ? NULL : &solvers->plans.items[group->direct];
    if (plan && (whole || class_of(world, pair) != WITH_ANY) &&
        !may_be_jammed(world, pair, contact)) {
        *(plan->first_contact == END_OF_LIST ? &plan->first_contact
                                             : &solvers->contacts.items[plan->last_contact].next) =
            index;
        plan->last_contact = index;
        return;
    }
    pack(world, contact);
    if (plan) {
        plan->group.mixed = true;
    }
    const Slot ends[2] = {pair->a, pair->b};
    for (int end = 0; end < 2 && is_crowd(group); end++) {
        world->colliders.items[ends[end]].undecided &= linkage_of(world, ends[end]) != NULL;
    }
}

static bool try_building(World *world, DirectPlan *plan, ContactClass most) {
    const Contact *const contacts = world->scratch->solvers->contacts.items;
    Assembly *const assembly = &plan->group.assembly;
    assembly_clear(assembly);
    for (size_t i = 0; i < plan->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, plan->linkages.items[i]);
        assembly_add_rows(assembly, world, linkage_rows(world, linkage),
                          (size_t)linkage->row_count);
    }
    for (int32_t i = plan->first_contact; i != END_OF_LIST; i = contacts[i].next) {
        const Pair *const pair = &world->pairs.items[contacts[i].pair];
        if (most == WITH_ANY || class_of(world, pair) <= most) {
            assembly_add_contact(assembly, world, pair, &contacts[i].manifold, HUGE_VAL);
        } else if (class_of(world, pair) == most + 1) {
            pack(world, &contacts[i]);
        }
    }
    return system_order(&assembly->system, most == WITH_FIXED
                                               ? INT64_MAX
                                               : affordable_cost(assembly->system.nodes.count));
}

/* Contacts that would make the group cost too much go to the soft solver after all. */
static void build(World *world, DirectPlan *plan) {
    for (ContactClass most = WITH_ANY; !try_building(world, plan, most); most--) {
        plan->group.mixed = true;
    }
    const System *const system = &plan->group.assembly.system;
    for (size_t i = 0; i < system->nodes.count; i++) {
        world->scratch->body_steps[system->nodes.items[i].slot].direct =
            system->nodes.items[i].mass > 0;
    }
}

SolverCounts solvers_assign(World *world) {
    Solvers *const solvers = world->scratch->solvers;
    Region *const region = &world->regions.items[world->scratch->region];
    solvers->slice++;
    solvers->plan_count = 0;
    ARRAY_EXTEND(solvers->soft_joints, world->regions.count);
    ARRAY_EXTEND(solvers->groups, world->scratch->sorts_contacts ? world->bodies.count : 0);
    soft_joints_of(world)->linkages.count = 0;
    region->loaded = false;
    region->review_in = (region->review_in + CROWD_PATIENCE - 1) % CROWD_PATIENCE;
    for (size_t i = 0; i < solvers->contacts.count; i++) {
        join_by_contact(world, &solvers->contacts.items[i]);
    }
    for (size_t i = 0; i < solvers->linkages.count; i++) {
        assign_linkage(world, solvers->linkages.items[i]);
    }
    for (size_t i = 0; i < solvers->contacts.count; i++) {
        assign_contact(world, (int32_t)i);
    }
    if (grab_is_in_region(world) && solvers->plan_count > 0) {
        const int32_t held = group_of(world, world->grab.body + 1)->direct;
        if (held != END_OF_LIST) {
            solvers->plans.items[held].group.grabbed = true;
        }
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        build(world, &solvers->plans.items[i]);
    }
    return (SolverCounts){contacts_count(world) + soft_joints_of(world)->linkages.count,
                          solvers->plan_count};
}

void solvers_push(World *world, const Slice *slice, bool first, int left) {
    const Solvers *const solvers = world->scratch->solvers;
    SoftJoints *const soft_joints = soft_joints_of(world);
    const bool jointed = soft_joints->linkages.count > 0;
    if (first) {
        contacts_start(world, slice);
    }
    if (first && jointed) {
        soft_joints_start(world, soft_joints, slice);
    }
    grab_pull(world, slice->substep);
    for (size_t i = 0; i < solvers->plan_count; i++) {
        group_advance(world, &solvers->plans.items[i].group, slice->substep, left);
    }
    if (jointed) {
        soft_joints_pull(soft_joints);
    }
    contacts_push(world);
    for (size_t i = 0; i < solvers->plan_count; i++) {
        if (solvers->plans.items[i].group.mixed) {
            group_answer_soft(world, &solvers->plans.items[i].group, slice->substep);
        }
    }
}

void solvers_relax(World *world) {
    if (soft_joints_of(world)->linkages.count > 0) {
        soft_joints_relax(world, soft_joints_of(world));
    }
    contacts_relax(world);
}

/* Finer substeps help a net, which has no other remedy. They would cost a heap of other linkages
 * too much, so those count as far more work. */
static Load load_of_linkage(const Linkage *linkage) {
    const size_t rows = (size_t)linkage->row_count;
    return linkage->is_net
               ? (Load){linkage->swaying * (LONGEST_SUBSTEP * LONGEST_SUBSTEP / NET_TENSION), rows}
               : (Load){0, rows * WORK_OF_A_ROW};
}

static Load load_of_group(const DirectGroup *group) {
    return (Load){0, group->mixed ? group->assembly.system.equations.count * WORK_OF_A_ROW : 0};
}

Load solvers_finish(World *world, const Slice *slice) {
    const Solvers *const solvers = world->scratch->solvers;
    const SoftJoints *const soft_joints = soft_joints_of(world);
    Load load = {contacts_finish(world, slice), contacts_count(world)};
    world->regions.items[world->scratch->region].loaded |= load.strain > HEAVY_LOAD;
    if (soft_joints->linkages.count > 0) {
        soft_joints_finish(world, soft_joints, slice);
    }
    for (size_t i = 0; i < soft_joints->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft_joints->linkages.items[i]);
        load_add(&load, load_of_linkage(linkage));
        if (linkage->opening > MOST_OPENING && !linkage->is_net) {
            first_member(world, linkage)->opened = OPENED_SLICES;
        }
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        group_finish(world, &solvers->plans.items[i].group);
        load_add(&load, load_of_group(&solvers->plans.items[i].group));
    }
    return load;
}

void solvers_tally(World *world, Load *loads) {
    const Solvers *const solvers = world->scratch->solvers;
    const IndexList soft = soft_joints_of(world)->linkages;
    contacts_tally(world, loads);
    for (size_t i = 0; i < soft.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft.items[i]);
        load_add(&loads[island_of(world, linkage_members(world, linkage)[0])],
                 load_of_linkage(linkage));
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        const DirectGroup *const group = &solvers->plans.items[i].group;
        if (group->assembly.system.equations.count > 0) {
            const Node *const nodes = group->assembly.system.nodes.items;
            load_add(&loads[island_of(world, dynamic_end(world, nodes[0].slot, nodes[1].slot))],
                     load_of_group(group));
        }
    }
}
