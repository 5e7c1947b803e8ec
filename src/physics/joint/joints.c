#include "joints.h"

#include "internal.h"
#include "physics/islands.h"
#include "rows.h"

typedef void LinkageAction(World *world, Linkage *linkage);

static inline void for_each_active(World *world, LinkageAction *action) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        if (!linkage->implicit) {
            action(world, linkage);
        }
    }
}

static void start_row(World *world, Row *row, const Slice *slice) {
    const LinkState *const link = &world->links.items[row->link];
    row_set_bounds(row, link, slice->substep);
    row->carried = link->force[row->index] * slice->carried_step;
    row->last_total = link->last_force[row->index] * slice->carried_step;
    row->fixed = false;
}

static void start_linkage(World *world, Linkage *linkage, const Slice *slice) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    linkage->factored = linkage->swept = linkage->overloaded = false;
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        start_row(world, row, slice);
        if (linkage->exact && !linkage->implicit) {
            rattle_aim(world, row);
        }
    }
    if (linkage->implicit) {
        assemblies_add_linkage(world, linkage);
    } else if (!linkage->exact) {
        net_start(world, linkage);
    }
}

/* A wake-up in the narrow phase brings it here again. */
void joints_gather(World *world) {
    Joints *const joints = world->scratch->joints;
    joints->assembly_count = 0;
    for (size_t i = 0; i < joints->active.count; i++) {
        joints->linkages.items[joints->active.items[i]].active = false;
    }
    joints->active.count = 0;
    const IndexList movers = world->scratch->movers;
    for (size_t i = 0; i < movers.count && joints->linkages.count > 0; i++) {
        Linkage *const linkage = linkage_of(joints, movers.items[i]);
        if (linkage && !linkage->active) {
            linkage->active = true;
            method_choose(world, linkage);
            ARRAY_PUSH(joints->active, (int32_t)(linkage - joints->linkages.items));
        }
    }
}

void joints_add_contact(World *world, int32_t pair_index, const Manifold *manifold) {
    assemblies_add_contact(world, pair_index, manifold);
}

static double weight_of_region(const World *world) {
    const IndexList movers = world->scratch->movers;
    double weight = 0;
    for (size_t i = 0; i < movers.count; i++) {
        weight += world->bodies.items[movers.items[i]].mass *
                  vec_length(spatial_linear(world->scratch->body_steps[movers.items[i]].accel));
    }
    return weight;
}

size_t joints_start(World *world, const Slice *slice) {
    Joints *const joints = world->scratch->joints;
    size_t row_count = 0;
    joints->substep = slice->substep;
    joints->net_step = kernel_step(world, slice);
    const double shortening = LONGEST_SUBSTEP / slice->substep;
    joints->give = min_of(JOINT_GIVE * shortening * shortening, MOST_JOINT_GIVE);
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        start_linkage(world, linkage, slice);
        row_count += (size_t)linkage->row_count;
    }
    joints->weight = joints->assembly_count > 0 ? weight_of_region(world) : 0;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        assembly_start(world, &joints->assemblies.items[i], slice);
        row_count += joints->assemblies.items[i].contacts.count;
    }
    return row_count;
}

void joints_pull(World *world) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        implicit_pull(world, &joints->assemblies.items[i]);
    }
    for_each_active(world, rattle_pull);
}

void joints_solve_assemblies(World *world) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        implicit_solve(world, &joints->assemblies.items[i]);
    }
}

void joints_fit_places(World *world, double elapsed) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        if (linkage->exact && !linkage->implicit) {
            rattle_fit_places(world, linkage, elapsed);
        }
    }
}

void joints_fit_velocities(World *world) {
    for_each_active(world, rattle_fit_velocities);
}

void joints_test_strength(World *world) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count && world->breakable_count > 0; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        if (linkage->breakable) {
            strength_test(world, linkage);
        }
    }
}

static void finish_linkage(World *world, Linkage *linkage, const Slice *slice) {
    if (!linkage->exact) {
        net_finish(world, linkage);
    }
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    double worst = 0;
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        LinkState *const link = &world->links.items[row->link];
        link->force[row->index] = slice_force(slice, link->force[row->index], row->carried);
        link->last_force[row->index] =
            slice_force(slice, link->last_force[row->index], row->last_total);
        worst = max_of(fabs(link->force[row->index]) * row->sway, worst);
    }
    linkage->strain = worst * (LONGEST_SUBSTEP * LONGEST_SUBSTEP / EASY_TENSION);
    method_review(world, linkage);
}

double joints_finish(World *world, const Slice *slice) {
    const Joints *const joints = world->scratch->joints;
    for (int32_t i = 0; i < joints->assembly_count; i++) {
        assembly_finish(world, &joints->assemblies.items[i], slice);
    }
    double worst = 0;
    for (size_t i = 0; i < joints->active.count; i++) {
        Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        finish_linkage(world, linkage, slice);
        worst = max_of(linkage->strain, worst);
    }
    return worst;
}

void joints_tally(World *world, Load *loads) {
    const Joints *const joints = world->scratch->joints;
    for (size_t i = 0; i < joints->active.count; i++) {
        const Linkage *const linkage = &joints->linkages.items[joints->active.items[i]];
        load_add(&loads[island_of(world, linkage_members(joints, linkage)[0])],
                 (Load){linkage->strain, (size_t)linkage->row_count});
    }
}

bool joints_may_be_dragged(const World *world, Slot slot) {
    const Linkage *const linkage = linkage_of(world->scratch->joints, slot);
    return linkage && method_is_watchful(linkage);
}

/* A blow that was shared at once would never load the links that it should break. */
static Linkage *linkage_that_passes_on(const Joints *joints, Slot slot) {
    Linkage *const linkage = linkage_of(joints, slot);
    return linkage && linkage->active && linkage->exact && !linkage->implicit &&
                   !linkage->breakable && linkage->member_count < LONG_LINKAGE
               ? linkage
               : NULL;
}

bool joints_can_pass_on(const World *world, Slot slot) {
    return linkage_that_passes_on(world->scratch->joints, slot) != NULL;
}

static void pass_through(World *world, Linkage *linkage, ImpactResponse *response) {
    const Joints *const joints = world->scratch->joints;
    for (int end = 0; end < 2; end++) {
        if (linkage_that_passes_on(joints, response->slots[end]) == linkage) {
            joints->trial.items[response->slots[end]] = response->changes[end];
        }
    }
    response->work += linkage_project(world, linkage, joints->trial.items, response->time);
    for (int32_t i = 0; i < linkage->member_count; i++) {
        const Slot slot = linkage_members(joints, linkage)[i];
        const bool struck = slot == response->slots[0] || slot == response->slots[1];
        const int entry = struck ? slot == response->slots[1] : response->count++;
        response->slots[entry] = slot;
        response->changes[entry] = joints->trial.items[slot];
        joints->trial.items[slot] = (Spatial){0};
    }
}

void joints_pass_on(World *world, ImpactResponse *response) {
    Linkage *const first = linkage_that_passes_on(world->scratch->joints, response->slots[0]);
    Linkage *const second = linkage_that_passes_on(world->scratch->joints, response->slots[1]);
    if (first) {
        pass_through(world, first, response);
    }
    if (second && second != first) {
        pass_through(world, second, response);
    }
}
