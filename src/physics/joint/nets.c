/* Linkages that are too tangled to solve exactly. Their joints are stiff damped springs, solved in
 * batches in the same way as lasting contacts. */
#include <stdlib.h>

#include "rows.h"

static RowBatch *batch_of(const World *world, const Linkage *linkage, const Row *row) {
    return &world->scratch->joints->net_batches[linkage->first_batch + row->batch_slot.batch];
}

/* Gives each row its batch slot, with the batches numbered in the order of solving. */
static void colour_rows(const World *world, Linkage *linkage, Colouring *colouring,
                        int32_t first_batch) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    colouring_restart(colouring);
    colouring_reserve(colouring, (size_t)linkage->row_count);
    for (int32_t i = 0; i < linkage->row_count; i++) {
        const Collider *const colliders = world->colliders.items;
        const BatchPosition position = colouring_add(colouring, rows[i].a, rows[i].b,
                                                     collider_is_dynamic(&colliders[rows[i].a]),
                                                     collider_is_dynamic(&colliders[rows[i].b]));
        rows[i].batch_slot =
            (BatchSlot){(int32_t)(position / BATCH_WIDTH), (int)(position % BATCH_WIDTH)};
    }
    IndexList order = {0};
    colouring_order(colouring, false, &order);
    int32_t *const ranks = memory_alloc(order.count, sizeof *ranks);
    linkage->first_batch = first_batch;
    for (size_t i = 0; i < order.count; i++) {
        ranks[order.items[i]] = linkage->batch_count++;
    }
    free(order.items);
    for (int32_t i = 0; i < linkage->row_count; i++) {
        rows[i].batch_slot.batch = ranks[rows[i].batch_slot.batch];
    }
    free(ranks);
}

static void fill_elements(const World *world, Linkage *linkage) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        RowBatch *const batch = batch_of(world, linkage, row);
        const int elem = row->batch_slot.elem;
        const Collider *const a = &world->colliders.items[row->a];
        const Collider *const b = &world->colliders.items[row->b];
        batch_set_bodies(&batch->bodies, (size_t)elem, row->a, row->b);
        batch->bodies.inv_mass_a[elem] = a->inv_mass;
        batch->bodies.inv_mass_b[elem] = b->inv_mass;
        batch->bodies.inv_inertia_a[elem] = a->inv_inertia;
        batch->bodies.inv_inertia_b[elem] = b->inv_inertia;
        batch->mass[elem] = 1 / (a->inv_mass + b->inv_mass);
        batch->length[elem] = row->length;
        batch->slackens[elem] = row->law == LAW_AT_MOST;
        if (!row->centred || row->measure != MEASURE_DISTANCE) {
            batch->turns[elem / QUAD] = linkage->turns = true;
        }
    }
}

void nets_plan(World *world) {
    Joints *const joints = world->scratch->joints;
    Colouring colouring = {0};
    colouring_clear(&colouring, world, (IndexList){0});
    int32_t batch_count = 0;
    for (size_t i = 0; i < joints->linkages.count; i++) {
        if (!joints->linkages.items[i].exact) {
            colour_rows(world, &joints->linkages.items[i], &colouring, batch_count);
            batch_count += joints->linkages.items[i].batch_count;
        }
    }
    colouring_free(&colouring);
    free(joints->net_block);
    joints->net_block = memory_alloc(1, (size_t)batch_count * sizeof(RowBatch) + CACHE_LINE);
    joints->net_batches = cache_aligned(joints->net_block);
    for (size_t i = 0; i < joints->linkages.count; i++) {
        Linkage *const linkage = &joints->linkages.items[i];
        if (!linkage->exact) {
            fill_elements(world, linkage);
        }
    }
}

/* The kernels aim the quads that hold only rods and ropes between centres. */
static void aim_the_rest(World *world, const Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (Row *row = rows; linkage->turns && row < rows + linkage->row_count; row++) {
        RowBatch *const batch = batch_of(world, linkage, row);
        const int elem = row->batch_slot.elem;
        if (batch->turns[elem / QUAD]) {
            batch->error[elem] = row_aim(world, row);
            batch->axis_x[elem] = row->jacobian.axis.x;
            batch->axis_y[elem] = row->jacobian.axis.y;
            batch->lever_a[elem] = row->jacobian.lever_a;
            batch->lever_b[elem] = row->jacobian.lever_b;
            batch->mass[elem] = row->mass;
            batch->speed[elem] = row->law == LAW_SPEED ? row->length : 0;
        }
    }
}

static RowRun run_of(const World *world, const Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    return (RowRun){joints->net_batches + linkage->first_batch, (size_t)linkage->batch_count,
                    joints->net_step};
}

void net_bound(World *world, const Linkage *linkage, const Row *row) {
    RowBatch *const batch = batch_of(world, linkage, row);
    batch->impulse[row->batch_slot.elem] = row->carried;
    batch->low[row->batch_slot.elem] = 2 * row->low;
    batch->high[row->batch_slot.elem] = 2 * row->high;
}

double net_impulse(const World *world, const Linkage *linkage, const Row *row) {
    return batch_of(world, linkage, row)->impulse[row->batch_slot.elem];
}

void net_start(World *world, const Linkage *linkage) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        net_bound(world, linkage, row);
    }
    aim_the_rest(world, linkage);
    kernels_in_use()->aim_rows(run_of(world, linkage));
}

void net_pull(World *world, const Linkage *linkage) {
    kernels_in_use()->pull_rows(run_of(world, linkage));
}

void net_relax(World *world, const Linkage *linkage) {
    aim_the_rest(world, linkage);
    kernels_in_use()->relax_rows(run_of(world, linkage));
}

void net_finish(World *world, const Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (Row *row = rows; row < rows + linkage->row_count; row++) {
        row->carried = net_impulse(world, linkage, row);
    }
}
