#include "assembly.h"

#include "physics/collision/narrow.h"

void assembly_free(Assembly *assembly) {
    system_free(&assembly->system);
    FREE_ALL(assembly->bodies.items, assembly->rows.items, assembly->contacts.items);
}

void assembly_clear(Assembly *assembly) {
    assembly->system.nodes.count = assembly->system.equations.count = 0;
    assembly->rows.count = assembly->contacts.count = 0;
    assembly->mass = assembly->stiffness = 0;
}

/* `node_of` serves all assemblies and is never cleared: an entry counts only if its node agrees. */
int32_t assembly_node(Assembly *assembly, World *world, Slot slot) {
    System *const system = &assembly->system;
    int32_t *const known = &world->scratch->node_of.items[slot];
    if ((size_t)*known < system->nodes.count && system->nodes.items[*known].slot == slot) {
        return *known;
    }
    const Collider *const collider = &world->colliders.items[slot];
    *known = (int32_t)system->nodes.count++;
    Node *const node = &ARRAY_RESERVE(system->nodes, system->nodes.count)[*known];
    node->step = (Spatial){0};
    node->mass = inverse_or_zero(collider->inv_mass);
    node->inertia = collider->inv_inertia > 0 ? 1 / collider->inv_inertia : MOST_MASS;
    node->inv_mass = collider->inv_mass;
    node->inv_inertia = collider->inv_inertia;
    node->stiffening = 0;
    node->slot = slot;
    ARRAY_RESERVE(assembly->bodies, system->nodes.count)[*known].turns = false;
    assembly->mass += node->mass;
    return *known;
}

HOT Equation *add_equation(System *system, EquationKind kind, int32_t a, int32_t b) {
    Equation *const equation =
        &ARRAY_RESERVE(system->equations, system->equations.count + 1)[system->equations.count];
    system->equations.count++;
    equation->least = equation->base = equation->weight = equation->limit = 0;
    equation->most = HUGE_VAL;
    equation->a = a;
    equation->b = b;
    equation->kind = (uint8_t)kind;
    equation->points = 0;
    equation->side = 0;
    return equation;
}

static EquationKind kind_of_row(const Row *row, const LinkState *link) {
    if (row->is_motor) {
        return link->motor_effort > 0 ? EQUATION_LIMITED : EQUATION_EXACT;
    }
    return row->range.low < row->range.high ? EQUATION_RANGE : EQUATION_EXACT;
}

void assembly_add_rows(Assembly *assembly, World *world, const Row *rows, size_t count) {
    ARRAY_RESERVE(assembly->rows, assembly->rows.count + count);
    int32_t a = 0;
    int32_t b = 0;
    for (const Row *row = rows; row < rows + count; row++) {
        LinkState *const link = &world->links.items[row->link];
        if (row->index == 0) {
            a = assembly_node(assembly, world, link->a);
            b = assembly_node(assembly, world, link->b);
            assembly->bodies.items[a].turns |= link_turns_with(link, false);
            assembly->bodies.items[b].turns |= link_turns_with(link, true);
        }
        Equation *const equation = add_equation(&assembly->system, kind_of_row(row, link), a, b);
        equation->force = link->force[row->index];
        equation->slip = MOTOR_SLIP;
        if (link->broken) {
            equation_disable(equation);
        }
        assembly->rows.items[assembly->rows.count].row = row;
        assembly->rows.items[assembly->rows.count++].link = link;
    }
}

/* Shares the remembered force between two points so as to keep its torque. */
static void share_force(Equation points[2], const Pair *pair) {
    const double lever = points[0].jacobian.lever_b;
    const double second =
        (pair->torque - pair->force * lever) / (points[1].jacobian.lever_b - lever);
    points[1].force = clamp(second, 0, pair->force);
    points[0].force = pair->force - points[1].force;
}

void assembly_add_contact(Assembly *assembly, World *world, const Pair *pair,
                          const Manifold *manifold, double widest) {
    System *const system = &assembly->system;
    const Spatial *const place = world->scratch->place;
    const int32_t a = assembly_node(assembly, world, pair->a);
    const int32_t b = assembly_node(assembly, world, pair->b);
    const Spatial place_a = placement_of(world, pair->a, place[pair->a]).place;
    const Spatial place_b = placement_of(world, pair->b, place[pair->b]).place;
    AssemblyContact *const contact =
        &ARRAY_RESERVE(assembly->contacts, assembly->contacts.count + 1)[assembly->contacts.count];
    assembly->contacts.count++;
    contact->pair = (int32_t)(pair - world->pairs.items);
    contact->first_equation = (int32_t)system->equations.count;
    contact->point_count = 0;
    contact->size = pair_size(world, pair);
    for (int i = 0; i < manifold->count; i++) {
        const ContactPoint point = manifold->points[i];
        if (point.gap <= widest) {
            Equation *const push = add_equation(system, EQUATION_RANGE, a, b);
            push->jacobian = (Jacobian){manifold->normal, point.lever_a, point.lever_b};
            push->force = pair->force;
            contact->gap_bases[contact->point_count++] =
                point.gap - parting_speed(manifold, i, place_a, place_b);
        }
    }
    if (contact->point_count == 2) {
        share_force(&system->equations.items[contact->first_equation], pair);
    }
    Equation *const friction = add_equation(system, EQUATION_LIMITED, a, b);
    friction->jacobian =
        (Jacobian){vec_perp(manifold->normal), manifold->slide_lever_a, manifold->slide_lever_b};
    friction->force = pair->friction;
    friction->friction = pair_friction(world, pair);
    friction->slip = STICKING_SLIP * contact->size;
    friction->points = (uint8_t)contact->point_count;
}

void assembly_place(Assembly *assembly, const World *world, size_t node, Spatial place) {
    const Slot slot = assembly->system.nodes.items[node].slot;
    AssemblyBody *const body = &assembly->bodies.items[node];
    body->now = placement_of(world, slot, place);
    if (body->turns) {
        body->now.rotation = rotation_at(world->scratch, slot, place.angle);
    }
}

void assembly_measure(Assembly *assembly) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    const size_t count = assembly->rows.count;
    for (size_t i = 0; i < count;) {
        const Equation *const first = &assembly->system.equations.items[i];
        const LinkState *const link = assembly->rows.items[i].link;
        const LinkGeometry geometry =
            link_geometry(link, &bodies[first->a].now, &bodies[first->b].now);
        do {
            AssemblyRow *const row = &assembly->rows.items[i];
            row->measure = row_measure(row->row, link, &geometry, &row->jacobian);
        } while (++i < count && assembly->rows.items[i].link == link);
    }
}

void assembly_aim(Assembly *assembly) {
    for (size_t i = 0; i < assembly->rows.count; i++) {
        assembly->system.equations.items[i].jacobian = assembly->rows.items[i].jacobian;
        assembly->system.factored = false;
    }
}

void assembly_stiffen(Assembly *assembly, double of_joints, double of_contacts) {
    System *const system = &assembly->system;
    for (size_t i = 0; i < system->equations.count; i++) {
        Equation *const equation = &system->equations.items[i];
        const Jacobian *const j = &equation->jacobian;
        const Node *const a = &system->nodes.items[equation->a];
        const Node *const b = &system->nodes.items[equation->b];
        const bool turns_only = vec_is_zero(j->axis);
        const double mobility =
            (turns_only ? 0 : a->inv_mass + b->inv_mass) +
            (a->inv_inertia * j->lever_a * j->lever_a + b->inv_inertia * j->lever_b * j->lever_b);
        const double wanted = assembly->mass * (i < assembly->rows.count ? of_joints : of_contacts);
        equation->mass = inverse_or_zero(mobility);
        equation->stiffness =
            min_of(turns_only ? HUGE_VAL : wanted, MOST_STIFFNESS * equation->mass);
    }
    assembly->stiffness = of_joints;
    system->factored = false;
}

void assembly_hold_rows(Assembly *assembly, double inv_step) {
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const Range range = row->row->range;
        Equation *const equation = &assembly->system.equations.items[i];
        if (row->row->is_motor) {
            equation->least = row_motor_speed(row->row, row->link, row->measure, inv_step);
        } else if (equation->kind == EQUATION_RANGE) {
            const bool low = equation->side > 0 || row->measure <= range.low + FIT_TOLERANCE;
            const bool high = equation->side < 0 || row->measure >= range.high - FIT_TOLERANCE;
            equation->least = low ? 0 : -HUGE_VAL;
            equation->most = high ? 0 : HUGE_VAL;
        } else {
            equation->least = 0;
        }
    }
}
