#include "assembly.h"

#include "physics/contact/contacts.h"
#include "physics/contact/packing.h"
#include "physics/islands.h"
#include "physics/matrix/system.h"

void assemblies_free(Joints *joints) {
    for (size_t i = 0; i < joints->assemblies.count; i++) {
        Assembly *const assembly = &joints->assemblies.items[i];
        system_free(&assembly->system);
        FREE_ALL(assembly->linkages.items, assembly->contacts.items, assembly->rows.items,
                 assembly->node_steps.items);
    }
    FREE_ALL(joints->assemblies.items, joints->assembly_of.items, joints->node_of.items);
}

static Assembly *assembly_for(World *world, Slot slot) {
    Joints *const joints = world->scratch->joints;
    const Slot island = island_of(world, slot);
    while (joints->assembly_of.count <= (size_t)island) {
        ARRAY_PUSH(joints->assembly_of, 0);
    }
    int32_t *const known = &joints->assembly_of.items[island];
    if (*known >= joints->assembly_count || joints->assemblies.items[*known].island != island) {
        *known = joints->assembly_count++;
        if ((size_t)*known == joints->assemblies.count) {
            ARRAY_PUSH(joints->assemblies, (Assembly){0});
        }
        Assembly *const assembly = &joints->assemblies.items[*known];
        assembly->island = island;
        assembly->linkages.count = assembly->contacts.count = 0;
    }
    return &joints->assemblies.items[*known];
}

void assemblies_add_contact(World *world, int32_t pair_index, const Manifold *manifold) {
    const Pair *const pair = &world->pairs.items[pair_index];
    Assembly *const assembly = assembly_for(world, dynamic_end(world, pair->a, pair->b));
    ARRAY_PUSH(assembly->contacts, (AssemblyContact){.manifold = *manifold, .pair = pair_index});
}

void assemblies_add_linkage(World *world, Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    Assembly *const assembly = assembly_for(world, linkage_members(joints, linkage)[0]);
    linkage->assembly = (int32_t)(assembly - joints->assemblies.items);
    ARRAY_PUSH(assembly->linkages, (int32_t)(linkage - joints->linkages.items));
}

Equation *assemblies_equation(const World *world, const Linkage *linkage, const Row *row) {
    return &world->scratch->joints->assemblies.items[linkage->assembly]
                .system.equations.items[row->equation];
}

static int32_t node_for(const World *world, Assembly *assembly, Slot slot) {
    return system_node(&assembly->system, world, &world->scratch->joints->node_of, slot);
}

/* The Jacobian is good only for the equation's mass, until the first substep aims it. */
static void add_row(const World *world, Assembly *assembly, int32_t index) {
    Row *const row = &world->scratch->joints->rows.items[index];
    Equation equation = {.jacobian = row->measure == MEASURE_TURN ? (Jacobian){{0, 0}, 1, 1}
                                                                  : (Jacobian){{1, 0}, 0, 0},
                         .impulse = row->carried,
                         .kind = row->law == LAW_AT_MOST ? EQUATION_PULL : EQUATION_HOLD};
    equation.a = node_for(world, assembly, row->a);
    equation.b = node_for(world, assembly, row->b);
    if (row->law == LAW_SPEED) {
        equation.kind = EQUATION_LIMITED;
        equation.base = row->carried;
        equation.limit =
            world->links.items[row->link].motor_effort > 0 ? 2 * row->high : DBL_MAX / 4;
        equation.slip = MOTOR_SLIP;
        equation.leeway = MOTOR_LEEWAY;
    }
    if (world->links.items[row->link].broken) {
        equation_disable(&equation);
    }
    row->equation = (int32_t)assembly->system.equations.count;
    ARRAY_PUSH(assembly->rows, index);
    ARRAY_PUSH(assembly->system.equations, equation);
    if (row->measure == MEASURE_DISTANCE) {
        equation.kind = EQUATION_STIFFEN;
        ARRAY_PUSH(assembly->system.equations, equation);
    }
}

/* Shares the remembered force between two points so as to keep its torque. */
static void carry_forces(Equation *equations, int points, const Pair *pair, double step) {
    equations[0].impulse = pair->force * step;
    if (points == 2) {
        const double lever = equations[0].jacobian.lever_b;
        const double second =
            (pair->torque - pair->force * lever) / (equations[1].jacobian.lever_b - lever);
        equations[1].impulse = clamp(second, 0, pair->force) * step;
        equations[0].impulse -= equations[1].impulse;
    }
    equations[points].base = equations[points].impulse = pair->friction * step;
}

static void add_contact(const World *world, Assembly *assembly, AssemblyContact *contact,
                        const Slice *slice) {
    System *const system = &assembly->system;
    const Pair *const pair = &world->pairs.items[contact->pair];
    const Manifold *const manifold = &contact->manifold;
    const int32_t a = node_for(world, assembly, pair->a);
    const int32_t b = node_for(world, assembly, pair->b);
    contact->first_equation = (int32_t)system->equations.count;
    for (int i = 0; i < manifold->count; i++) {
        system_add_point(system, a, b, manifold, i);
        contact->gap_bases[i] =
            manifold->points[i].gap - parting_speed(manifold, i, world->scratch->place[pair->a],
                                                    world->scratch->place[pair->b]);
    }
    system_add_friction(system, manifold, manifold->count, pair_friction(world, pair),
                        pair_size(world, pair));
    carry_forces(&system->equations.items[contact->first_equation], manifold->count, pair,
                 slice->carried_step);
    for (int i = 0; i <= manifold->count; i++) {
        contact->carried[i] = system->equations.items[contact->first_equation + i].impulse;
    }
}

static void build(const World *world, Assembly *assembly, const Slice *slice) {
    system_clear(&assembly->system);
    assembly->rows.count = 0;
    for (size_t i = 0; i < assembly->linkages.count; i++) {
        const Linkage *const linkage =
            &world->scratch->joints->linkages.items[assembly->linkages.items[i]];
        for (int32_t row = 0; row < linkage->row_count; row++) {
            add_row(world, assembly, linkage->first_row + row);
        }
    }
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        add_contact(world, assembly, &assembly->contacts.items[i], slice);
    }
}

/* How much a contact may widen the matrix. In a heap, a chain touches itself all over. */
typedef enum { WIDENS_NOTHING, WIDENS_BY_A_LOAD, WIDENS_BY_A_LOOP } Widening;

static Widening widening_of(const World *world, const Pair *pair) {
    if (pair_has_fixed_side(world, pair)) {
        return WIDENS_NOTHING;
    }
    const Joints *const joints = world->scratch->joints;
    return linkage_of(joints, pair->a) == linkage_of(joints, pair->b) ? WIDENS_BY_A_LOOP
                                                                      : WIDENS_BY_A_LOAD;
}

static void hand_over_contacts(World *world, Assembly *assembly, Widening widening) {
    size_t kept = 0;
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact contact = assembly->contacts.items[i];
        if (widening_of(world, &world->pairs.items[contact.pair]) == widening) {
            const PairView view = pair_view(world, contact.pair);
            pack_contact(world->scratch->packing, &view, &contact.manifold, view.pair->tangled);
        } else {
            assembly->contacts.items[kept++] = contact;
        }
    }
    assembly->contacts.count = kept;
}

void assembly_start(World *world, Assembly *assembly, const Slice *slice) {
    System *const system = &assembly->system;
    for (Widening allowed = WIDENS_BY_A_LOOP;; allowed--) {
        build(world, assembly, slice);
        const double most_steps =
            ASSEMBLY_STEPS + ASSEMBLY_STEPS_PER_BODY * (double)system->nodes.count;
        if (system_order(system, allowed == WIDENS_NOTHING ? HUGE_VAL : most_steps)) {
            break;
        }
        hand_over_contacts(world, assembly, allowed);
    }
    system_stiffen(system, ASSEMBLY_STIFFNESS);
    ARRAY_RESERVE(assembly->node_steps, system->nodes.count);
}

/* A linkage that bears on an assembly becomes part of it, and one that is part of it stays so. */
static void finish_contact(World *world, const AssemblyContact *contact, const Equation *equations,
                           const Slice *slice) {
    Pair *const pair = &world->pairs.items[contact->pair];
    double impulse = 0;
    double moment = 0;
    for (int i = 0; i < contact->manifold.count; i++) {
        impulse += contact->carried[i];
        moment += contact->carried[i] * equations[i].jacobian.lever_b;
    }
    pair_remember(pair, slice, impulse, moment, contact->carried[contact->manifold.count]);
    const Slot ends[2] = {pair->a, pair->b};
    for (int end = 0; end < 2 && impulse > 0; end++) {
        Linkage *const linkage = linkage_of(world->scratch->joints, ends[end]);
        if (linkage) {
            linkage->overloaded = true;
        }
    }
}

void assembly_finish(World *world, const Assembly *assembly, const Slice *slice) {
    const Equation *const equations = assembly->system.equations.items;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        Row *const row = &world->scratch->joints->rows.items[assembly->rows.items[i]];
        row->carried = row->last_total = equations[row->equation].impulse;
    }
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact *const contact = &assembly->contacts.items[i];
        finish_contact(world, contact, &equations[contact->first_equation], slice);
    }
}
