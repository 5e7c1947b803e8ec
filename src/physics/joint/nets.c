/* Linkages that are too tangled to solve exactly. Their joints are stiff damped springs, solved in
 * batches in the same way as lasting contacts. */
#include <stdlib.h>

#include "linkage.h"

static RowBatch *batches_of(const Joints *joints, const Linkage *linkage) {
    return joints->net_batches + linkage->first_batch;
}

/* Gives each row its seat, with the batches numbered in the order of solving. */
static void seat_rows(const World *world, Linkage *linkage, Timetable *table, int32_t first_batch) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    timetable_restart(table);
    for (int32_t i = 0; i < linkage->row_count; i++) {
        rows[i].seat = timetable_book(table, world, rows[i].a, rows[i].b);
    }
    IndexList order = {0};
    timetable_order(table, false, &order);
    int32_t *const ranks = memory_alloc(order.count, sizeof *ranks);
    linkage->first_batch = first_batch;
    for (size_t i = 0; i < order.count; i++) {
        ranks[order.items[i]] = linkage->batch_count++;
    }
    free(order.items);
    for (int32_t i = 0; i < linkage->row_count; i++) {
        rows[i].seat.batch = ranks[rows[i].seat.batch];
    }
    free(ranks);
}

static void fill_lanes(const World *world, const Linkage *linkage) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        RowBatch *const batch = &batches_of(world->scratch->joints, linkage)[row->seat.batch];
        const int lane = row->seat.lane;
        seat_bodies(&batch->bodies, lane, world, row->a, row->b);
        batch->mass[lane] = 1 / (batch->bodies.inv_mass_a[lane] + batch->bodies.inv_mass_b[lane]);
        batch->length[lane] = row->length;
        batch->slackens[lane] = row->kind == ROW_ROPE;
        batch->speed[lane] = row->kind == ROW_MOTOR ? row->length : 0;
        batch->turns = batch->turns || !row->centred || row->kind > ROW_ROPE;
    }
}

void nets_plan(World *world) {
    Joints *const joints = world->scratch->joints;
    Timetable table = {0};
    timetable_clear(&table, world);
    int32_t batch_count = 0;
    for (size_t i = 0; i < joints->linkages.count; i++) {
        if (!joints->linkages.items[i].exact) {
            seat_rows(world, &joints->linkages.items[i], &table, batch_count);
            batch_count += joints->linkages.items[i].batch_count;
        }
    }
    timetable_free(&table);
    free(joints->net_block);
    joints->net_block = memory_alloc(1, (size_t)batch_count * sizeof(RowBatch) + CACHE_LINE);
    joints->net_batches = cache_aligned(joints->net_block);
    for (size_t i = 0; i < joints->linkages.count; i++) {
        Linkage *const linkage = &joints->linkages.items[i];
        if (!linkage->exact) {
            fill_lanes(world, linkage);
        }
        for (int32_t batch = 0; batch < linkage->batch_count; batch++) {
            linkage->turns = linkage->turns || batches_of(joints, linkage)[batch].turns;
        }
    }
}

/* The kernels aim the batches that hold only rods and ropes between centres. */
static void aim_the_rest(World *world, const Linkage *linkage) {
    Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (Row *row = rows; linkage->turns && row < rows + linkage->row_count; row++) {
        RowBatch *const batch = &batches_of(world->scratch->joints, linkage)[row->seat.batch];
        const int lane = row->seat.lane;
        if (batch->turns) {
            batch->error[lane] = row_aim(world, row);
            batch->axis_x[lane] = row->bearing.axis.x;
            batch->axis_y[lane] = row->bearing.axis.y;
            batch->lever_a[lane] = row->bearing.lever_a;
            batch->lever_b[lane] = row->bearing.lever_b;
            batch->mass[lane] = row->mass;
        }
    }
}

static RowRun run_of(const World *world, const Linkage *linkage) {
    const Joints *const joints = world->scratch->joints;
    return (RowRun){batches_of(joints, linkage), (size_t)linkage->batch_count, joints->net_step};
}

void net_start(World *world, const Linkage *linkage) {
    const Row *const rows = linkage_rows(world->scratch->joints, linkage);
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        RowBatch *const batch = &batches_of(world->scratch->joints, linkage)[row->seat.batch];
        batch->impulse[row->seat.lane] = row->carried;
        batch->low[row->seat.lane] = 2 * row->low;
        batch->high[row->seat.lane] = 2 * row->high;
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
        row->carried =
            batches_of(world->scratch->joints, linkage)[row->seat.batch].impulse[row->seat.lane];
    }
}
