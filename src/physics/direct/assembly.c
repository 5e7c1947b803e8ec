#include "assembly.h"

#include "physics/collision/narrow.h"

void assembly_free(Assembly *assembly) {
    system_free(&assembly->system);
    FREE_ALL(assembly->dynamic.items, assembly->fixed.items, assembly->bodies.items,
             assembly->rows.items, assembly->contacts.items);
}

void assembly_clear(Assembly *assembly) {
    assembly->dynamic.count = assembly->fixed.count = 0;
    assembly->system.equations.count = assembly->system.matrix.edges.count = 0;
    assembly->rows.count = assembly->contacts.count = 0;
    assembly->is_gauged = assembly->has_names = false;
    assembly->mass = assembly->stiffness = 0;
    assembly->system.rounds = 0;
    assembly->system.scaled = false;
}

/* `node_of` serves all assemblies and is never cleared: an entry counts only if the list agrees. */
int32_t assembly_add_body(Assembly *assembly, const World *world, Slot slot) {
    const bool dynamic = collider_is_dynamic(&world->colliders.items[slot]);
    IndexList *const list = dynamic ? &assembly->dynamic : &assembly->fixed;
    int32_t *const known = &world->scratch->node_of.items[slot];
    if ((size_t)*known >= list->count || list->items[*known] != slot) {
        *known = (int32_t)list->count;
        ARRAY_PUSH(*list, slot);
    }
    return dynamic ? *known : ~*known;
}

HOT Edge add_edge(Assembly *assembly, const World *world, Slot a, Slot b) {
    Edge edge;
    edge.a = assembly_add_body(assembly, world, a);
    edge.b = assembly_add_body(assembly, world, b);
    if (edge.a >= 0 && edge.b >= 0) {
        ARRAY_PUSH(assembly->system.matrix.edges, edge);
    }
    return edge;
}

/* There must be room for it. */
HOT Equation *add_equation(System *system, EquationKind kind, Edge edge) {
    Equation *const equation = &system->equations.items[system->equations.count++];
    equation->least = equation->weight = equation->limit = 0;
    equation->most = HUGE_VAL;
    equation->a = edge.a;
    equation->b = edge.b;
    equation->kind = (uint8_t)kind;
    equation->points = 0;
    equation->side = 0;
    equation->drives = false;
    return equation;
}

static EquationKind kind_of_row(const Row *row, const LinkState *link) {
    if (row->index == ROW_MOTOR) {
        return link->motor_effort > 0 ? EQUATION_LIMITED : EQUATION_EXACT;
    }
    return row->range.low < row->range.high ? EQUATION_RANGE : EQUATION_EXACT;
}

void assembly_add_rows(Assembly *assembly, World *world, const Row *rows, size_t count) {
    ARRAY_RESERVE(assembly->rows, assembly->rows.count + count);
    ARRAY_RESERVE(assembly->system.equations, assembly->rows.count + count);
    assembly->is_gauged = world->gauges_links;
    Edge edge = {0, 0};
    for (const Row *row = rows; row < rows + count; row++) {
        LinkState *const link = &world->links.items[row->link];
        if (row == rows || row[-1].is_last) {
            edge = add_edge(assembly, world, link->a, link->b);
            assembly->has_names |= link->name != 0;
        }
        Equation *const equation = add_equation(&assembly->system, kind_of_row(row, link), edge);
        equation->force = link->force[row->index];
        equation->inv_slip = 1 / MOTOR_SLIP;
        equation->drives = row->index == ROW_MOTOR;
        if (link->broken) {
            equation_disable(equation);
        }
        assembly->rows.items[assembly->rows.count].row = *row;
        assembly->rows.items[assembly->rows.count].turn =
            row->measure == MEASURE_TURN ? link_turn(world, link) : 0;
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

/* For a contact, the ground can stand for any body that does not move. */
static Slot unless_still(const World *world, Slot slot) {
    const Collider *const collider = &world->colliders.items[slot];
    return collider->awake || collider_is_dynamic(collider) ? slot : GROUND;
}

AssemblyContact *assembly_add_contact(Assembly *assembly, World *world, const Pair *pair,
                                      const Manifold *manifold, double widest) {
    System *const system = &assembly->system;
    const Slot a = unless_still(world, pair->a);
    const Slot b = unless_still(world, pair->b);
    const Edge edge = add_edge(assembly, world, a, b);
    ARRAY_RESERVE(system->equations, system->equations.count + 3);
    const Spatial *const place = world->scratch->place;
    AssemblyContact *const contact =
        &ARRAY_RESERVE(assembly->contacts, assembly->contacts.count + 1)[assembly->contacts.count];
    assembly->contacts.count++;
    contact->pair = (int32_t)(pair - world->pairs.items);
    contact->first_equation = (int32_t)system->equations.count;
    contact->point_count = 0;
    contact->jammed = false;
    contact->size = pair_size(world, pair);
    for (int i = 0; i < manifold->count; i++) {
        const ContactPoint point = manifold->points[i];
        if (point.gap <= widest) {
            Equation *const push = add_equation(system, EQUATION_RANGE, edge);
            push->jacobian = (Jacobian){manifold->normal, point.lever_a, point.lever_b};
            push->force = pair->force;
            contact->gap_bases[contact->point_count++] =
                point.gap - parting_speed(manifold, i, place[a], place[b]);
        }
    }
    if (contact->point_count == 2) {
        share_force(&system->equations.items[contact->first_equation], pair);
    }
    Equation *const friction = add_equation(system, EQUATION_LIMITED, edge);
    friction->jacobian =
        (Jacobian){vec_perp(manifold->normal), manifold->slide_lever_a, manifold->slide_lever_b};
    friction->force = pair->friction;
    friction->friction = pair_friction(world, pair);
    friction->inv_slip = 1 / (STICKING_SLIP * contact->size);
    friction->points = (uint8_t)contact->point_count;
    return contact;
}

HOT void make_node(Assembly *assembly, const World *world, size_t index, Slot slot) {
    const Collider *const collider = &world->colliders.items[slot];
    Node *const node = &assembly->system.nodes.items[index];
    node->inv_mass = collider->inv_mass;
    node->inv_inertia = collider->inv_inertia;
    node->stiffening = 0;
    assembly->bodies.items[index].slot = slot;
    assembly->bodies.items[index].turns = collider->linked_off_centre;
}

static void make_nodes(Assembly *assembly, const World *world) {
    System *const system = &assembly->system;
    system->dynamic_count = assembly->moving_count = assembly->dynamic.count;
    system->nodes.count = assembly->dynamic.count + assembly->fixed.count;
    ARRAY_RESERVE(system->nodes, system->nodes.count);
    ARRAY_RESERVE(assembly->bodies, system->nodes.count);
    ARRAY_RESERVE(system->matrix.values, system->nodes.count);
    for (size_t i = 0; i < assembly->dynamic.count; i++) {
        const size_t rank = (size_t)system->matrix.rank_of.items[i];
        Node *const node = &system->nodes.items[rank];
        make_node(assembly, world, rank, assembly->dynamic.items[i]);
        node->mass = 1 / node->inv_mass;
        node->inertia = node->inv_inertia > 0 ? 1 / node->inv_inertia : MOST_MASS;
        assembly->mass += node->mass;
    }
    for (size_t i = 0; i < assembly->fixed.count; i++) {
        const size_t index = system->dynamic_count + i;
        make_node(assembly, world, index, assembly->fixed.items[i]);
        system->matrix.values.items[index] = (Spatial){0};
        if (world->colliders.items[assembly->fixed.items[i]].awake) {
            assembly->moving_count = index + 1;
        }
    }
}

bool assembly_order(Assembly *assembly, const World *world, int64_t most_cost) {
    SparseMatrix *const matrix = &assembly->system.matrix;
    const int32_t count = (int32_t)assembly->dynamic.count;
    if (!sparse_order(matrix, count, most_cost)) {
        return false;
    }
    make_nodes(assembly, world);
    Equation *const end = assembly->system.equations.items + assembly->system.equations.count;
    for (Equation *equation = assembly->system.equations.items; equation < end; equation++) {
        const int32_t a =
            equation->a >= 0 ? matrix->rank_of.items[equation->a] : count + ~equation->a;
        const int32_t b =
            equation->b >= 0 ? matrix->rank_of.items[equation->b] : count + ~equation->b;
        equation->a = a;
        equation->b = b;
        equation->block = int_max(a, b) < count ? sparse_block(matrix, int_max(a, b), int_min(a, b))
                                                : END_OF_LIST;
    }
    return true;
}

void assembly_measure(Assembly *assembly) {
    const AssemblyBody *const bodies = assembly->bodies.items;
    const Equation *equation = assembly->system.equations.items;
    AssemblyRow *const end = assembly->rows.items + assembly->rows.count;
    for (AssemblyRow *row = assembly->rows.items; row < end; row++, equation++) {
        const Placement *const a = &bodies[equation->a].now;
        const Placement *const b = &bodies[equation->b].now;
        if (row->row.centred) {
            const Vec2 span = vec_sub(spatial_linear(b->place), spatial_linear(a->place));
            row->measure = vec_length(span);
            row->jacobian = (Jacobian){distance_axis(span, row->measure), 0, 0};
            continue;
        }
        const LinkState *const link = row->link;
        const LinkGeometry geometry = link_geometry(link, a, b);
        for (;; row++, equation++) {
            row->measure = row->turn + row_measure(&row->row, link, &geometry, &row->jacobian);
            if (row->row.is_last) {
                break;
            }
        }
    }
}

void assembly_set_jacobians(Assembly *assembly) {
    for (size_t i = 0; i < assembly->rows.count; i++) {
        assembly->system.equations.items[i].jacobian = assembly->rows.items[i].jacobian;
    }
    assembly->system.factored &= assembly->rows.count == 0;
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
        equation->mobility = mobility;
        equation->stiffness = turns_only || wanted * mobility > MOST_STIFFNESS
                                  ? MOST_STIFFNESS * inverse_or_zero(mobility)
                                  : wanted;
    }
    assembly->stiffness = of_joints;
    system->factored = false;
}

void assembly_hold_rows(Assembly *assembly, double inv_step) {
    for (size_t i = 0; i < assembly->rows.count; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        const Range range = row->row.range;
        Equation *const equation = &assembly->system.equations.items[i];
        if (row->row.index == ROW_MOTOR) {
            equation->least = row_motor_speed(&row->row, row->link, row->measure, inv_step);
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

/* The load of the link whose rows start at `*next`, which is moved past them. */
static LinkLoad take_load(const Assembly *assembly, size_t *next, bool of_span, double factor) {
    double forces[MOST_LINK_ROWS] = {0};
    const AssemblyRow *row = NULL;
    do {
        row = &assembly->rows.items[*next];
        const double last = assembly->system.equations.items[*next].impulse;
        forces[row->row.index] = factor * (of_span ? row->impulse + last : last);
        ++*next;
    } while (!row->row.is_last);
    return joint_load(row->link, forces);
}

void assembly_gauge_links(const Assembly *assembly, bool of_span, double factor) {
    for (size_t next = 0; next < assembly->rows.count;) {
        LinkState *const link = assembly->rows.items[next].link;
        link_note_load(link, take_load(assembly, &next, of_span, factor));
    }
}

bool assembly_break_weakest(Assembly *assembly, bool of_span, double factor) {
    Weakest weakest = {0};
    for (size_t next = 0; next < assembly->rows.count;) {
        LinkState *const link = assembly->rows.items[next].link;
        weakest_consider(&weakest, link, take_load(assembly, &next, of_span, factor));
    }
    if (!weakest.link) {
        return false;
    }
    link_note_load(weakest.link, weakest.load);
    weakest.link->broken = true;
    for (size_t i = 0; i < assembly->rows.count; i++) {
        if (assembly->rows.items[i].link == weakest.link) {
            equation_disable(&assembly->system.equations.items[i]);
        }
    }
    return true;
}

void assembly_count_impulses(const Assembly *assembly, double factor) {
    for (size_t i = 0; i < assembly->rows.count && assembly->has_names; i++) {
        const AssemblyRow *const row = &assembly->rows.items[i];
        if (row->link->name != 0) {
            row->link->impulse[row->row.index] +=
                factor * assembly->system.equations.items[i].impulse;
        }
    }
}
