#include "projection.h"

static bool is_kicked(const World *world, const Linkage *linkage, const Spatial *kicks) {
    const Slot *const members = linkage_members(world, linkage);
    for (const Slot *slot = members; slot < members + linkage->member_count; slot++) {
        if (!vec_is_zero(spatial_linear(kicks[*slot])) || kicks[*slot].angle != 0) {
            return true;
        }
    }
    return false;
}

/* A net is too costly to solve whole. Welds make its parts rigid without closing any loop, so only
 * those that reach a new body or a fixed one are added. */
static void add_tree_of_welds(Assembly *assembly, World *world, const Linkage *net) {
    const Row *first = linkage_rows(world, net);
    const Row *const end = first + net->row_count;
    for (const Row *row = first; row < end; row++) {
        const LinkState *const link = &world->links.items[row->link];
        if (row->is_last && link->kind == LINK_WELD) {
            const size_t known = assembly->dynamic.count;
            const bool a_is_fixed = assembly_add_body(assembly, world, link->a) < 0;
            const bool b_is_fixed = assembly_add_body(assembly, world, link->b) < 0;
            if (assembly->dynamic.count > known || a_is_fixed || b_is_fixed) {
                assembly_add_rows(assembly, world, first, (size_t)(row + 1 - first));
            }
        }
        first = row->is_last ? row + 1 : first;
    }
}

/* Only the rows that always hold take part. */
static void share(World *world, Assembly *assembly, const Linkage *linkage, const Spatial *kicks) {
    System *const system = &assembly->system;
    assembly_clear(assembly);
    if (linkage->is_net) {
        add_tree_of_welds(assembly, world, linkage);
    } else {
        assembly_add_linkage(assembly, world, linkage);
    }
    if (assembly->rows.count == 0) {
        return;
    }
    assembly_order(assembly, world, INT64_MAX);
    for (size_t i = 0; i < system->nodes.count; i++) {
        AssemblyBody *const body = &assembly->bodies.items[i];
        body->now = placement_at(world, body->slot, world->scratch->place[body->slot]);
        system->nodes.items[i].free = system->nodes.items[i].vel =
            i < system->dynamic_count ? kicks[body->slot] : (Spatial){0};
    }
    for (size_t i = 0; i < system->equations.count; i++) {
        if (system->equations.items[i].kind != EQUATION_EXACT) {
            equation_disable(&system->equations.items[i]);
        }
    }
    assembly_measure(assembly);
    assembly_set_jacobians(assembly);
    assembly_stiffen(assembly, RIGID_JOINT, RIGID_CONTACT);
    system_start(system, 0);
    system_round(system, ROUND_EXACT);
    for (size_t i = 0; i < system->dynamic_count; i++) {
        const Node *const node = &system->nodes.items[i];
        Spatial *const vel = &world->scratch->vel[assembly->bodies.items[i].slot];
        *vel = spatial_add_scaled(*vel, spatial_sub(node->vel, node->free), 1);
    }
}

void project_kicks(World *world, Assembly *assembly, const Spatial *kicks) {
    const IndexList awake = world->scratch->awake;
    for (size_t i = 0; i < awake.count; i++) {
        const Linkage *const linkage = linkage_led_by(world, awake.items[i]);
        if (linkage && is_kicked(world, linkage, kicks)) {
            share(world, assembly, linkage, kicks);
        }
    }
}
