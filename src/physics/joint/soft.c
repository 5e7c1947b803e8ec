#include "soft.h"

void soft_joints_free(SoftJoints *joints) {
    FREE_ALL(joints->linkages.items, joints->packed.items, joints->centred.rows.items,
             joints->centred.block, joints->others.rows.items, joints->others.block,
             joints->turning.items, joints->placed.items);
}

#define ELEMENT(set, soft, column) \
    (set)->batches[(soft)->position / BATCH_WIDTH].column[(soft)->position % BATCH_WIDTH]

static bool is_centred(const Row *row, const LinkState *link) {
    return row->measure == MEASURE_DISTANCE && vec_is_zero(link->point_a) &&
           vec_is_zero(link->point_b);
}

static void fill_element(const World *world, const SoftRowSet *set, const SoftRow *soft) {
    const Collider *const a = &world->colliders.items[soft->link->a];
    const Collider *const b = &world->colliders.items[soft->link->b];
    batch_set_bodies(&set->batches[soft->position / BATCH_WIDTH].bodies,
                     soft->position % BATCH_WIDTH, soft->link->a, soft->link->b);
    ELEMENT(set, soft, bodies.inv_mass_a) = a->inv_mass;
    ELEMENT(set, soft, bodies.inv_mass_b) = b->inv_mass;
    ELEMENT(set, soft, bodies.inv_inertia_a) = a->inv_inertia;
    ELEMENT(set, soft, bodies.inv_inertia_b) = b->inv_inertia;
    ELEMENT(set, soft, mass) = 1 / (a->inv_mass + b->inv_mass);
    ELEMENT(set, soft, low) = soft->row->is_motor ? 0 : soft->row->range.low;
    ELEMENT(set, soft, high) = soft->row->is_motor ? 0 : soft->row->range.high;
}

/* Gives each row its position, with the batches numbered in the order of solving. */
static void pack_set(const World *world, SoftRowSet *set, IndexList slots) {
    const Collider *const colliders = world->colliders.items;
    Colouring *const colouring = world->scratch->joint_colouring;
    colouring_clear(colouring, world, slots);
    colouring_reserve(colouring, set->rows.count);
    for (size_t i = 0; i < set->rows.count; i++) {
        const LinkState *const link = set->rows.items[i].link;
        set->rows.items[i].position =
            colouring_add(colouring, link->a, link->b, collider_is_dynamic(&colliders[link->a]),
                          collider_is_dynamic(&colliders[link->b]));
    }
    IndexList order = {0};
    colouring_order(colouring, false, &order);
    BatchPosition *const firsts = memory_alloc(order.count, sizeof *firsts);
    for (size_t i = 0; i < order.count; i++) {
        firsts[order.items[i]] = (BatchPosition)i * BATCH_WIDTH;
    }
    free(set->block);
    set->batch_count = order.count;
    set->block = memory_alloc(1, order.count * sizeof(RowBatch) + CACHE_LINE);
    set->batches = cache_aligned(set->block);
    for (size_t i = 0; i < set->rows.count; i++) {
        SoftRow *const soft = &set->rows.items[i];
        soft->position = firsts[soft->position / BATCH_WIDTH] + soft->position % BATCH_WIDTH;
        fill_element(world, set, soft);
    }
    FREE_ALL(order.items, firsts);
}

static void drop_repeats(IndexList *slots) {
    size_t count = 0;
    sort_indices(slots->items, slots->count);
    for (size_t i = 0; i < slots->count; i++) {
        if (count == 0 || slots->items[i] != slots->items[count - 1]) {
            slots->items[count++] = slots->items[i];
        }
    }
    slots->count = count;
}

static void add_row(SoftJoints *joints, const Row *row, LinkState *link) {
    SoftRowSet *const set = is_centred(row, link) ? &joints->centred : &joints->others;
    ARRAY_PUSH(set->rows, (SoftRow){row, link, 0});
    for (int end = 0; end < 2 && set == &joints->others && row->index == 0; end++) {
        ARRAY_PUSH(joints->placed, end ? link->b : link->a);
        if (link_turns_with(link, end)) {
            ARRAY_PUSH(joints->turning, end ? link->b : link->a);
        }
    }
}

static void pack(World *world, SoftJoints *joints) {
    joints->centred.rows.count = joints->others.rows.count = 0;
    joints->turning.count = joints->placed.count = 0;
    joints->breakable = false;
    for (size_t i = 0; i < joints->linkages.count; i++) {
        const Linkage *const linkage =
            &world->scratch->linkages->all.items[joints->linkages.items[i]];
        const Row *const rows = linkage_rows(world, linkage);
        joints->breakable |= linkage->breakable;
        for (const Row *row = rows; row < rows + linkage->row_count; row++) {
            add_row(joints, row, &world->links.items[row->link]);
        }
    }
    drop_repeats(&joints->turning);
    drop_repeats(&joints->placed);
    pack_set(world, &joints->centred, world->scratch->movers);
    pack_set(world, &joints->others, world->scratch->movers);
    ARRAY_ASSIGN(joints->packed, joints->linkages.items, joints->linkages.count);
    joints->plan = world->scratch->linkages->plan;
}

/* Writes the Jacobians and measures of the rows that the kernels cannot measure. */
static void measure_others(const World *world, const SoftJoints *joints) {
    const Scratch *const scratch = world->scratch;
    Placement *const placements = ARRAY_RESERVE(scratch->linkages->placements, world->bodies.count);
    for (size_t i = 0; i < joints->placed.count; i++) {
        const Slot slot = joints->placed.items[i];
        placements[slot] = placement_of(world, slot, scratch->place[slot]);
    }
    for (size_t i = 0; i < joints->turning.count; i++) {
        const Slot slot = joints->turning.items[i];
        placements[slot].rotation = rotation_at(scratch, slot, scratch->place[slot].angle);
    }
    const SoftRowSet *const set = &joints->others;
    const SoftRow *const end = set->rows.items + set->rows.count;
    for (const SoftRow *soft = set->rows.items; soft < end;) {
        const LinkState *const link = soft->link;
        const LinkGeometry geometry =
            link_geometry(link, &placements[link->a], &placements[link->b]);
        do {
            Jacobian jacobian;
            double measure = row_measure(soft->row, link, &geometry, &jacobian);
            if (soft->row->is_motor) {
                ELEMENT(set, soft, speed) =
                    row_motor_speed(soft->row, link, measure, joints->step.inv_step);
                measure = 0;
            }
            ELEMENT(set, soft, measure) = measure;
            ELEMENT(set, soft, axis_x) = jacobian.axis.x;
            ELEMENT(set, soft, axis_y) = jacobian.axis.y;
            ELEMENT(set, soft, lever_a) = jacobian.lever_a;
            ELEMENT(set, soft, lever_b) = jacobian.lever_b;
        } while (++soft < end && soft->link == link);
    }
}

static void run_kernel(const SoftJoints *joints, void (*kernel)(RowRun, const KernelStep *)) {
    kernel((RowRun){joints->centred.batches, joints->centred.batch_count, true}, &joints->step);
    kernel((RowRun){joints->others.batches, joints->others.batch_count, false}, &joints->step);
}

/* A link that can break gives only so much, so that a hard impact tears through it. */
static double most_force(const Row *row, const LinkState *link) {
    double force = row->is_motor && link->motor_effort > 0 ? link->motor_effort : HUGE_VAL;
    if (link->strength > 0 && row->measure != MEASURE_TURN) {
        force = min_of(force, BREAKING_RESERVE * link->strength);
    }
    return link->broken ? 0 : force;
}

static void load_impulses(const SoftRowSet *set, const Slice *slice) {
    for (const SoftRow *soft = set->rows.items; soft < set->rows.items + set->rows.count; soft++) {
        ELEMENT(set, soft, impulse) = soft->link->force[soft->row->index] * slice->carried_step;
        ELEMENT(set, soft, limit) = most_force(soft->row, soft->link) * slice->substep;
    }
}

void soft_joints_start(World *world, SoftJoints *joints, const Slice *slice) {
    if (joints->plan != world->scratch->linkages->plan ||
        !indices_equal(&joints->packed, &joints->linkages)) {
        pack(world, joints);
    }
    joints->step = kernel_step(world, slice);
    joints->substep = slice->substep;
    load_impulses(&joints->centred, slice);
    load_impulses(&joints->others, slice);
    measure_others(world, joints);
    run_kernel(joints, kernels_in_use()->start_rows);
}

void soft_joints_pull(const SoftJoints *joints) {
    run_kernel(joints, kernels_in_use()->pull_rows);
}

/* Of a linkage's links that are overloaded in one substep, only the worst breaks, since that may
 * relieve the others. The broken link's last impulse is taken back by the next pass. */
static void break_links(World *world, const SoftJoints *joints) {
    const SoftRowSet *const sets[2] = {&joints->centred, &joints->others};
    const SoftRow *next[2] = {sets[0]->rows.items, sets[1]->rows.items};
    for (size_t i = 0; i < joints->linkages.count; i++) {
        const Linkage *const linkage =
            &world->scratch->linkages->all.items[joints->linkages.items[i]];
        const Row *const rows = linkage_rows(world, linkage);
        WeakestLink weakest = {0};
        const SoftRowSet *weakest_set = NULL;
        const SoftRow *weakest_row = NULL;
        for (const Row *row = rows; row < rows + linkage->row_count; row++) {
            LinkState *const link = &world->links.items[row->link];
            const int kind = !is_centred(row, link);
            const SoftRow *const soft = next[kind]++;
            if (weakest_link_consider(&weakest, row, link,
                                      ELEMENT(sets[kind], soft, impulse) / joints->substep)) {
                weakest_set = sets[kind];
                weakest_row = soft;
            }
        }
        for (int back = 0; weakest_row && back <= weakest_row->row->index; back++) {
            weakest.link->broken = true;
            ELEMENT(weakest_set, weakest_row - back, limit) = 0;
        }
    }
}

void soft_joints_relax(World *world, SoftJoints *joints) {
    measure_others(world, joints);
    run_kernel(joints, kernels_in_use()->relax_rows);
    if (joints->breakable) {
        break_links(world, joints);
    }
}

/* How far the joint is open, as a share of the length of its link and arms. */
static double opening_of(const SoftRowSet *set, const SoftRow *soft) {
    const double measure = ELEMENT(set, soft, measure);
    return max_of(ELEMENT(set, soft, low) - measure, measure - ELEMENT(set, soft, high)) *
           soft->row->inv_extent;
}

static void finish_set(World *world, const SoftRowSet *set, const Slice *slice) {
    Linkage *const linkages = world->scratch->linkages->all.items;
    for (const SoftRow *soft = set->rows.items; soft < set->rows.items + set->rows.count; soft++) {
        double *const force = &soft->link->force[soft->row->index];
        Linkage *const linkage = &linkages[soft->row->linkage];
        *force = slice_force(slice, *force, ELEMENT(set, soft, impulse));
        linkage->swaying = max_of(fabs(*force) * soft->row->sway, linkage->swaying);
        linkage->opening = max_of(opening_of(set, soft), linkage->opening);
    }
}

void soft_joints_finish(World *world, const SoftJoints *joints, const Slice *slice) {
    for (size_t i = 0; i < joints->linkages.count; i++) {
        Linkage *const linkage = &world->scratch->linkages->all.items[joints->linkages.items[i]];
        linkage->swaying = linkage->opening = 0;
    }
    finish_set(world, &joints->centred, slice);
    finish_set(world, &joints->others, slice);
}
