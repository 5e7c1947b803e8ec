#include "solvers.h"

#include "choice.h"
#include "internal.h"
#include "islands.h"
#include "physics/contact/contacts.h"
#include "physics/contact/packing.h"
#include "physics/direct/groups.h"
#include "physics/joint/soft.h"

/* What a DirectGroup is to be built from. */
typedef struct {
    DirectGroup group;
    IndexList linkages;
    int32_t first_contact, last_contact;
} DirectPlan;

struct Solvers {
    Choice choice;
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
    FREE_ALL(solvers->choice.linkages.items, solvers->choice.contacts.items,
             solvers->choice.groups.items, solvers->plans.items, solvers->soft_joints.items,
             solvers);
}

static Collider *first_member(const World *world, const Linkage *linkage) {
    return &world->colliders.items[linkage_members(world, linkage)[0]];
}

static SoftJoints *soft_joints_of(const World *world) {
    return &world->scratch->solvers->soft_joints.items[world->scratch->region];
}

/* Sorting a crowd's contacts between the solvers would waste time. So its bodies lose the flag
 * `may_be_direct`, and get it back only now and then, for a review. For a linkage, the flag of its
 * first member counts. */
void solvers_prepare(World *world) {
    Scratch *const scratch = world->scratch;
    Solvers *const solvers = scratch->solvers;
    const Region *const region = &world->regions.items[scratch->region];
    const IndexList movers = scratch->movers;
    solvers->choice.linkages.count = solvers->choice.contacts.count = 0;
    for (size_t i = 0; i < movers.count && scratch->linkages->all.count > 0; i++) {
        const Linkage *const linkage = linkage_led_by(world, movers.items[i]);
        if (linkage) {
            ARRAY_PUSH(solvers->choice.linkages, (int32_t)(linkage - scratch->linkages->all.items));
        }
    }
    scratch->sorts_contacts = solvers->choice.linkages.count > 0 || region->loaded;
    for (size_t i = 0; i < movers.count && region->review_in == 0; i++) {
        Collider *const collider = &world->colliders.items[movers.items[i]];
        collider->may_be_direct = collider_is_dynamic(collider);
    }
}

void solvers_add_contact(World *world, int32_t pair, const Manifold *manifold, bool pinches) {
    ARRAY_PUSH(world->scratch->solvers->choice.contacts,
               (Contact){*manifold, pair, END_OF_LIST, pinches});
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
        plan->group.mixed = !group_is_direct(group);
        plan->group.anchors = 0;
        plan->group.pressed = group->signs & SIGN_PRESSED;
        plan->group.breakable = plan->group.grabbed = plan->group.overloaded = false;
        plan->group.span = plan->group.followed = plan->group.steps = plan->group.taut = 0;
    }
    return &solvers->plans.items[group->direct];
}

static void assign_linkage(World *world, int32_t index) {
    const Linkage *const linkage = linkage_at(world, index);
    const Slot *const members = linkage_members(world, linkage);
    const Collider *const first = first_member(world, linkage);
    Group *const group = choice_group_of(&world->scratch->solvers->choice, world, members[0]);
    const bool direct = linkage_is_direct(group, linkage);
    for (int32_t i = 0; i < linkage->member_count; i++) {
        world->colliders.items[members[i]].may_be_direct = direct || !group_is_crowd(group);
    }
    if (!direct) {
        ARRAY_PUSH(soft_joints_of(world)->linkages, index);
        return;
    }
    DirectPlan *const plan = plan_for(world->scratch->solvers, group);
    ARRAY_PUSH(plan->linkages, index);
    plan->group.anchors = int_max(linkage->anchors, plan->group.anchors);
    plan->group.breakable |= linkage->breakable;
    plan->group.taut = int_max(first->taut - 1, plan->group.taut);
}

/* How much a contact adds to the cost of a direct group, the cheapest first. */
typedef enum { WITH_FIXED, WITH_LOAD, WITH_ANY } ContactClass;

static bool is_directly_jointed(const World *world, Slot slot) {
    return world->colliders.items[slot].may_be_direct && linkage_of(world, slot);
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

/* The soft solver would take an impact for a lasting load, and throw the bodies apart. */
static void pass_to_soft_solver(const World *world, Pair *pair) {
    const double load = pair_load(world, pair);
    if (pair->direct && load > HANDED_LOAD) {
        pair_scale_force(pair, HANDED_LOAD / load);
    }
    pair->direct = false;
}

static void pack(World *world, const Contact *contact) {
    const PairView view = pair_view(world, contact->pair);
    pass_to_soft_solver(world, view.pair);
    if (contact->pinches) {
        view.pair->role = PAIR_WATCHED;
        ARRAY_PUSH(world->scratch->watched, contact->pair);
    } else {
        pack_contact(world->scratch->packing, &view, &contact->manifold,
                     slides_apart(world, view.pair));
    }
}

static bool is_tied_down(const World *world, Slot slot) {
    const Linkage *const linkage = linkage_of(world, slot);
    return linkage ? linkage->anchors > 0 : !collider_is_dynamic(&world->colliders.items[slot]);
}

/* Bodies that lie in each other may have no way out that their joints allow. To push them apart
 * would then force the joints open. */
static bool may_be_jammed(const World *world, const Pair *pair, const Contact *contact) {
    if (!pair->tangled && contact->manifold.distance >= -DEEP_OVERLAP * pair_size(world, pair)) {
        return false;
    }
    const Linkage *const linkage = linkage_of(world, pair->a);
    return (linkage && linkage == linkage_of(world, pair->b)) ||
           (is_tied_down(world, pair->a) && is_tied_down(world, pair->b));
}

static void assign_contact(World *world, int32_t index) {
    Solvers *const solvers = world->scratch->solvers;
    const Contact *const contact = &solvers->choice.contacts.items[index];
    const Pair *const pair = &world->pairs.items[contact->pair];
    Group *const group =
        choice_group_of(&solvers->choice, world, dynamic_end(world, pair->a, pair->b));
    const bool whole = group_is_direct(group);
    if (whole && group->jointed == 0) {
        plan_for(solvers, group);
        world->regions.items[world->scratch->region].loaded = true;
    }
    DirectPlan *const plan =
        group->direct == END_OF_LIST ? NULL : &solvers->plans.items[group->direct];
    if (plan && (whole || class_of(world, pair) != WITH_ANY)) {
        if (plan->first_contact == END_OF_LIST) {
            plan->first_contact = index;
        } else {
            solvers->choice.contacts.items[plan->last_contact].next = index;
        }
        plan->last_contact = index;
        return;
    }
    pack(world, contact);
    if (plan) {
        plan->group.mixed = true;
    }
    const Slot ends[2] = {pair->a, pair->b};
    for (int end = 0; end < 2 && group_is_crowd(group); end++) {
        world->colliders.items[ends[end]].may_be_direct &= linkage_of(world, ends[end]) != NULL;
    }
}

static bool try_building(World *world, DirectPlan *plan, ContactClass most) {
    const Contact *const contacts = world->scratch->solvers->choice.contacts.items;
    Assembly *const assembly = &plan->group.assembly;
    assembly_clear(assembly);
    for (size_t i = 0; i < plan->linkages.count; i++) {
        assembly_add_linkage(assembly, world, linkage_at(world, plan->linkages.items[i]));
    }
    for (int32_t i = plan->first_contact; i != END_OF_LIST; i = contacts[i].next) {
        const Pair *const pair = &world->pairs.items[contacts[i].pair];
        if (most == WITH_ANY || class_of(world, pair) <= most) {
            assembly_add_contact(assembly, world, pair, &contacts[i].manifold, HUGE_VAL)->jammed =
                may_be_jammed(world, pair, &contacts[i]);
        } else if (class_of(world, pair) == most + 1) {
            pack(world, &contacts[i]);
        }
    }
    return assembly_order(
        assembly, world, most == WITH_FIXED ? INT64_MAX : affordable_cost(assembly->dynamic.count));
}

/* Contacts that would make the group cost too much go to the soft solver after all. */
static void build(World *world, DirectPlan *plan) {
    for (ContactClass most = WITH_ANY; !try_building(world, plan, most); most--) {
        plan->group.mixed = true;
    }
    const IndexList slots = plan->group.assembly.dynamic;
    for (size_t i = 0; i < slots.count; i++) {
        world->scratch->body_steps[slots.items[i]].direct = true;
    }
}

bool solvers_assign(World *world) {
    Solvers *const solvers = world->scratch->solvers;
    Region *const region = &world->regions.items[world->scratch->region];
    solvers->plan_count = 0;
    ARRAY_EXTEND(solvers->soft_joints, world->regions.count);
    soft_joints_of(world)->linkages.count = 0;
    region->loaded = false;
    region->review_in = (region->review_in + CROWD_REVIEW_SLICES - 1) % CROWD_REVIEW_SLICES;
    choice_find_groups(&solvers->choice, world);
    for (size_t i = 0; i < solvers->choice.linkages.count; i++) {
        assign_linkage(world, solvers->choice.linkages.items[i]);
    }
    for (size_t i = 0; i < solvers->choice.contacts.count; i++) {
        assign_contact(world, (int32_t)i);
    }
    if (grab_is_in_region(world) && solvers->plan_count > 0) {
        const int32_t held = choice_group_of(&solvers->choice, world, world->grab.body + 1)->direct;
        if (held != END_OF_LIST) {
            solvers->plans.items[held].group.grabbed = true;
        }
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        build(world, &solvers->plans.items[i]);
    }
    return contacts_count(world) + soft_joints_of(world)->linkages.count + solvers->plan_count > 0;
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
            group_solve_after_soft(world, &solvers->plans.items[i].group, slice->substep);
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
static Demand demand_of_linkage(const World *world, const Linkage *linkage) {
    const size_t rows = (size_t)linkage->row_count;
    return linkage->is_net ? (Demand){linkage_load(world, linkage).swaying *
                                          (LONGEST_SUBSTEP * LONGEST_SUBSTEP / NET_TENSION),
                                      rows, true}
                           : (Demand){.work = rows * WORK_OF_A_ROW};
}

static Demand demand_of_group(const DirectGroup *group) {
    return (Demand){.work =
                        group->mixed ? group->assembly.system.equations.count * WORK_OF_A_ROW : 0};
}

static bool has_like_masses(const System *system) {
    double lightest = HUGE_VAL;
    double heaviest = 0;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        lightest = min_of(system->nodes.items[i].mass, lightest);
        heaviest = max_of(system->nodes.items[i].mass, heaviest);
    }
    return heaviest < LOPSIDED * lightest;
}

/* Where bodies slide on each other, the direct solver may need too many rounds. If their masses are
 * alike enough for the soft solver, the bodies without joints then count as a crowd. */
static void finish_plan(World *world, DirectPlan *plan) {
    DirectGroup *const group = &plan->group;
    const Assembly *const assembly = &group->assembly;
    group_finish(world, group);
    for (size_t i = 0; i < plan->linkages.count; i++) {
        first_member(world, linkage_at(world, plan->linkages.items[i]))->taut =
            (uint8_t)group->taut;
    }
    if (group->mixed || assembly->system.rounds <= MOST_ROUNDS_A_STEP * group->steps ||
        !has_like_masses(&assembly->system)) {
        return;
    }
    for (size_t i = 0; i < assembly->dynamic.count; i++) {
        const Slot slot = assembly->dynamic.items[i];
        world->colliders.items[slot].may_be_direct &= linkage_of(world, slot) != NULL;
    }
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        pass_to_soft_solver(world, &world->pairs.items[assembly->contacts.items[i].pair]);
    }
}

Demand solvers_finish(World *world, const Slice *slice) {
    const Solvers *const solvers = world->scratch->solvers;
    const SoftJoints *const soft_joints = soft_joints_of(world);
    Demand demand = contacts_finish(world, slice);
    world->regions.items[world->scratch->region].loaded |= demand.strain > HEAVY_LOAD;
    if (soft_joints->linkages.count > 0) {
        soft_joints_finish(soft_joints, slice);
    }
    for (size_t i = 0; i < soft_joints->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft_joints->linkages.items[i]);
        demand_add(&demand, demand_of_linkage(world, linkage));
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        finish_plan(world, &solvers->plans.items[i]);
        demand_add(&demand, demand_of_group(&solvers->plans.items[i].group));
    }
    return demand;
}

void solvers_tally(World *world, Demand *demands) {
    const Solvers *const solvers = world->scratch->solvers;
    const IndexList soft = soft_joints_of(world)->linkages;
    contacts_tally(world, demands);
    for (size_t i = 0; i < soft.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft.items[i]);
        demand_add(&demands[island_of(world, linkage_members(world, linkage)[0])],
                   demand_of_linkage(world, linkage));
    }
    for (size_t i = 0; i < solvers->plan_count; i++) {
        const DirectGroup *const group = &solvers->plans.items[i].group;
        if (group->assembly.dynamic.count > 0) {
            demand_add(&demands[island_of(world, group->assembly.dynamic.items[0])],
                       demand_of_group(group));
        }
    }
}
