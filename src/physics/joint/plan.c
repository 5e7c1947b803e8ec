/* Sorts the joints into linkages, and orders each one's rows so that its matrix is narrow. */

#include "assembly.h"
#include "joints.h"

typedef struct {
    const World *world;
    int32_t *body_seen, *link_seen; /* the last walk that met each */
    int32_t walk;
    IndexList bodies, links; /* in the order of that walk */
    int32_t *first_row_of;   /* by slot, plus 1 */
} Planner;

void joints_destroy(Joints *joints) {
    assemblies_free(joints);
    FREE_ALL(joints->linkages.items, joints->rows.items, joints->envelope.items,
             joints->matrix.items, joints->steps.items, joints->members.items, joints->before.items,
             joints->linkage_of.items, joints->rotations.items, joints->trial.items,
             joints->active.items, joints->net_block, joints);
}

static void visit(Planner *planner, Slot slot) {
    if (collider_is_dynamic(&planner->world->colliders.items[slot]) &&
        planner->body_seen[slot] != planner->walk) {
        planner->body_seen[slot] = planner->walk;
        ARRAY_PUSH(planner->bodies, slot);
    }
}

/* Breadth first, through dynamic bodies. */
static void walk_from(Planner *planner, Slot start) {
    const World *const world = planner->world;
    planner->walk++;
    planner->bodies.count = planner->links.count = 0;
    visit(planner, start);
    for (size_t next = 0; next < planner->bodies.count; next++) {
        const Slot slot = planner->bodies.items[next];
        for (int32_t i = world->proxies.items[slot].first_link; i != END_OF_LIST;
             i = link_next(&world->links.items[i], slot)) {
            const LinkState *const link = &world->links.items[i];
            if (link->kind != LINK_SPRING && link->a != link->b &&
                planner->link_seen[i] != planner->walk) {
                planner->link_seen[i] = planner->walk;
                ARRAY_PUSH(planner->links, i);
                visit(planner, link->a == slot ? link->b : link->a);
            }
        }
    }
}

/* `pattern` has what all rows of the link share, and counts them. */
static void add_row(Joints *joints, Row *pattern, Measure measure, Law law, double length) {
    Row row = *pattern;
    row.measure = (uint8_t)measure;
    row.law = (uint8_t)law;
    row.length = length;
    row.centred = row.centred && measure <= MEASURE_Y;
    row.sway = measure == MEASURE_TURN ? 0 : row.sway;
    ARRAY_PUSH(joints->rows, row);
    pattern->index++;
}

static void add_range(Joints *joints, Row *pattern, Measure measure, Range range) {
    add_row(joints, pattern, measure, range.low < range.high ? LAW_AT_MOST : LAW_EQUAL, range.high);
    if (range.low < range.high) {
        pattern->negated = true;
        add_row(joints, pattern, measure, LAW_AT_MOST, -range.low);
    }
}

/* A particle has no angle to hold, and would keep the other body from turning. */
static bool has_angle(const Collider *collider) {
    return !collider_is_dynamic(collider) || collider->inv_inertia > 0;
}

static void add_fitting(Joints *joints, Row *pattern, const LinkState *link, bool have_angles) {
    const bool slides = link->kind == LINK_SLIDER;
    const Measure travel = slides ? MEASURE_ALONG : MEASURE_TURN;
    const double unit = slides ? 1 : RADIANS_PER_DEGREE;
    add_row(joints, pattern, slides ? MEASURE_ACROSS : MEASURE_X, LAW_EQUAL, 0);
    if (!slides) {
        add_row(joints, pattern, MEASURE_Y, LAW_EQUAL, 0);
    }
    if (link->kind != LINK_HINGE && have_angles) {
        add_row(joints, pattern, MEASURE_TURN, LAW_EQUAL, 0);
    }
    if (link->has_motor) {
        add_row(joints, pattern, travel, LAW_SPEED, link->motor_speed * unit);
    }
    if (link->has_range && (slides || have_angles)) {
        add_range(joints, pattern, travel,
                  (Range){link->range.low * unit, link->range.high * unit});
    }
}

static void add_rows(Joints *joints, const World *world, int32_t index) {
    const LinkState *const link = &world->links.items[index];
    const Collider *const a = &world->colliders.items[link->a];
    const Collider *const b = &world->colliders.items[link->b];
    const double arm_a = vec_length(link->point_a);
    const double arm_b = vec_length(link->point_b);
    Row pattern = {.a = link->a,
                   .b = link->b,
                   .link = index,
                   .mass = 1 / (a->inv_mass + b->inv_mass),
                   .centred = arm_a == 0 && arm_b == 0,
                   .sway = a->inv_inertia * arm_a + b->inv_inertia * arm_b};
    if (link->length > 0) {
        pattern.sway += (a->inv_mass + b->inv_mass) / link->length;
        add_row(joints, &pattern, MEASURE_DISTANCE,
                link->kind == LINK_ROPE ? LAW_AT_MOST : LAW_EQUAL, link->length);
    } else if (link_is_fitting(link->kind)) {
        add_fitting(joints, &pattern, link, has_angle(a) && has_angle(b));
    } else {
        add_fitting(joints, &pattern, &(LinkState){.kind = LINK_HINGE}, false);
    }
}

/* The first row of the linkage that acts on a body, given that `row` does. */
static int32_t first_row_on(Planner *planner, Slot slot, int32_t row) {
    if (!collider_is_dynamic(&planner->world->colliders.items[slot])) {
        return row;
    }
    if (planner->first_row_of[slot] == 0) {
        planner->first_row_of[slot] = row + 1;
    }
    return planner->first_row_of[slot] - 1;
}

static void lay_out_matrix(Planner *planner, Joints *joints, Linkage *linkage) {
    const Row *const rows = linkage_rows(joints, linkage);
    double steps = 0;
    for (int32_t i = 0; i < linkage->row_count; i++) {
        const int32_t on_a = first_row_on(planner, rows[i].a, i);
        const int32_t on_b = first_row_on(planner, rows[i].b, i);
        const int32_t first = on_a < on_b ? on_a : on_b;
        ARRAY_PUSH(joints->envelope, (EnvelopeRow){first, 0});
        steps += (double)(i - first) * (i - first) / 2;
        linkage->breakable |= planner->world->links.items[rows[i].link].strength > 0;
        linkage->bounded |= rows[i].law != LAW_EQUAL || linkage->breakable;
    }
    linkage->exact = steps <= (double)EXACT_STEPS_PER_ROW * linkage->row_count + EXACT_STEPS;
    for (int32_t i = 0; i < linkage->row_count && linkage->exact; i++) {
        EnvelopeRow *const row = &joints->envelope.items[linkage->first_row + i];
        joints->matrix.count += (size_t)(i - row->first + 1);
        row->diagonal = (int32_t)joints->matrix.count - 1;
    }
}

/* The reverse of a walk from a far end is Cuthill and McKee's order. */
static void add_linkage(Planner *planner, Joints *joints) {
    walk_from(planner, planner->bodies.items[planner->bodies.count - 1]);
    Linkage linkage = {.first_row = (int32_t)joints->rows.count,
                       .first_member = (int32_t)joints->members.count,
                       .member_count = (int32_t)planner->bodies.count};
    for (size_t i = planner->links.count; i-- > 0;) {
        add_rows(joints, planner->world, planner->links.items[i]);
    }
    linkage.row_count = (int32_t)joints->rows.count - linkage.first_row;
    for (size_t i = 0; i < planner->bodies.count; i++) {
        ARRAY_PUSH(joints->members, planner->bodies.items[i]);
        joints->linkage_of.items[planner->bodies.items[i]] = (int32_t)joints->linkages.count;
    }
    lay_out_matrix(planner, joints, &linkage);
    ARRAY_PUSH(joints->linkages, linkage);
}

static void clear(Joints *joints, size_t slots) {
    joints->linkages.count = joints->rows.count = joints->envelope.count = 0;
    joints->matrix.count = joints->members.count = joints->active.count = 0;
    joints->linkage_of.count = joints->rotations.count = joints->trial.count = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        ARRAY_PUSH(joints->linkage_of, END_OF_LIST);
        ARRAY_PUSH(joints->rotations, (KnownRotation){0, rotation_from_degrees(0)});
        ARRAY_PUSH(joints->trial, (Spatial){0});
    }
}

void joints_plan(World *world) {
    Joints *const joints = world->scratch->joints;
    const size_t slots = world->links.count > (size_t)world->spring_count ? world->bodies.count : 0;
    clear(joints, slots);
    Planner planner = {.world = world,
                       .body_seen = memory_alloc(slots, sizeof(int32_t)),
                       .link_seen = memory_alloc(world->links.count, sizeof(int32_t)),
                       .first_row_of = memory_alloc(slots, sizeof(int32_t))};
    for (Slot slot = 1; (size_t)slot < slots; slot++) {
        if (planner.body_seen[slot] == 0) {
            walk_from(&planner, slot);
            if (planner.links.count > 0) {
                add_linkage(&planner, joints);
            }
        }
    }
    ARRAY_RESERVE(joints->matrix, joints->matrix.count);
    ARRAY_RESERVE(joints->steps, joints->rows.count);
    ARRAY_RESERVE(joints->before, joints->members.count);
    nets_plan(world);
    FREE_ALL(planner.body_seen, planner.link_seen, planner.first_row_of, planner.bodies.items,
             planner.links.items);
}
