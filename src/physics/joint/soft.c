#include "soft.h"

#define ELEMENT(joint, column) (joint)->batch->column[(joint)->position]

void soft_joints_free(SoftJoints *soft) {
    FREE_ALL(soft->linkages.items, soft->packed.items, soft->joints.items,
             soft->centred.block.items, soft->centred.order.items, soft->others.block.items,
             soft->others.order.items);
}

/* The link's next row, or NULL. */
static const Row *row_next(const Row *row) {
    return row->is_last ? NULL : row + 1;
}

/* Writes what stays the same from slice to slice. */
static void fill_element(const World *world, const SoftJoint *joint) {
    const LinkState *const link = joint->link;
    const Collider *const a = &world->colliders.items[link->a];
    const Collider *const b = &world->colliders.items[link->b];
    JointBatch *const batch = joint->batch;
    batch_set_bodies(&batch->bodies, joint->position, link->a, link->b);
    ELEMENT(joint, bodies.inv_mass_a) = a->inv_mass;
    ELEMENT(joint, bodies.inv_mass_b) = b->inv_mass;
    ELEMENT(joint, bodies.inv_inertia_a) = a->inv_inertia;
    ELEMENT(joint, bodies.inv_inertia_b) = b->inv_inertia;
    ELEMENT(joint, rows[ROW_ALONG].mass) = 1 / (a->inv_mass + b->inv_mass);
    for (const Row *row = joint->first_row; row; row = row_next(row)) {
        /* These must be finite, because the kernels may multiply them by 0. */
        ELEMENT(joint, rows[row->index].low) = max_of(row->range.low, -FARTHEST);
        ELEMENT(joint, rows[row->index].high) = min_of(row->range.high, FARTHEST);
        if (!joint->first_row->centred) {
            batch->has_motors |= row->index == ROW_MOTOR;
            batch->holds_turns |= row->index == ROW_TURN;
        }
    }
    if (!joint->first_row->centred) {
        ELEMENT(joint, rows[ROW_TURN].mass) = inverse_or_zero(a->inv_inertia + b->inv_inertia);
        ELEMENT(joint, slides) = link->kind == LINK_SLIDER;
        ELEMENT(joint, spans) = link->length > 0;
        batch->has_axes |= link->kind == LINK_SLIDER || link->length > 0;
    }
}

/* Gives each joint of one kind its place in a batch, with the batches in the order of solving. */
static void pack_batches(const World *world, SoftJoints *soft, bool centred) {
    const Collider *const colliders = world->colliders.items;
    Colouring *const colouring = world->scratch->joint_colouring;
    JointBatches *const batches = centred ? &soft->centred : &soft->others;
    SoftJoint *const joints = soft->joints.items;
    colouring_clear(colouring, world, world->scratch->movers);
    colouring_reserve(colouring, soft->joints.count);
    for (size_t i = 0; i < soft->joints.count; i++) {
        const LinkState *const link = joints[i].link;
        if (joints[i].first_row->centred == centred) {
            joints[i].position =
                colouring_add(colouring, link->a, link->b, collider_is_dynamic(&colliders[link->a]),
                              collider_is_dynamic(&colliders[link->b]));
        }
    }
    colouring_order(colouring, false, &batches->order);
    const size_t count = batches->order.count;
    int32_t *const ranks = ARRAY_RESERVE(batches->order, 2 * count + 1) + count;
    for (size_t i = 0; i < count; i++) {
        ranks[batches->order.items[i]] = (int32_t)i;
    }
    const size_t bytes = count * joint_batch_bytes(centred);
    JointBatch *const first =
        cache_aligned(ARRAY_RESERVE(batches->block, bytes + sizeof(JointBatch) + CACHE_LINE));
    memset(first, 0, bytes);
    batches->run = (JointRun){first, count, centred};
    for (size_t i = 0; i < soft->joints.count; i++) {
        if (joints[i].first_row->centred == centred) {
            joints[i].batch =
                joint_batch_at(first, (size_t)ranks[joints[i].position / BATCH_WIDTH], centred);
            joints[i].position %= BATCH_WIDTH;
            fill_element(world, &joints[i]);
        }
    }
}

static void list_joints(World *world, SoftJoints *soft, const Linkage *linkage, bool centred) {
    const Row *const rows = linkage_rows(world, linkage);
    for (const Row *row = rows; row < rows + linkage->row_count; row++) {
        LinkState *const link = &world->links.items[row->link];
        if ((row == rows || row[-1].is_last) && row->centred == centred) {
            soft->has_names |= link->name != 0;
            ARRAY_PUSH(soft->joints, (SoftJoint){.first_row = row, .link = link});
        }
    }
}

static void pack(World *world, SoftJoints *soft) {
    soft->joints.count = 0;
    soft->breakable = soft->has_names = false;
    for (size_t i = 0; i < soft->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft->linkages.items[i]);
        soft->breakable |= linkage->breakable;
        list_joints(world, soft, linkage, true);
        list_joints(world, soft, linkage, false);
    }
    pack_batches(world, soft, true);
    pack_batches(world, soft, false);
    ARRAY_ASSIGN(soft->packed, soft->linkages.items, soft->linkages.count);
    soft->version = world->scratch->linkages->version;
}

static void run_kernel(const SoftJoints *soft, void (*kernel)(JointRun, const KernelStep *)) {
    kernel(soft->centred.run, &soft->step);
    kernel(soft->others.run, &soft->step);
}

/* A link that can break gives only so much, so that a hard impact tears through it. */
static double most_force(const Row *row, const LinkState *link) {
    double force =
        row->index == ROW_MOTOR && link->motor_effort > 0 ? link->motor_effort : HUGE_VAL;
    const double strength =
        row->measure == MEASURE_TURN ? link->strength.torque : link->strength.force;
    if (strength > 0) {
        force = min_of(force, BREAKING_RESERVE * strength);
    }
    return link->broken ? 0 : force;
}

static void load_impulses(const SoftJoint *joint, const Slice *slice) {
    for (const Row *row = joint->first_row; row; row = row_next(row)) {
        ELEMENT(joint, rows[row->index].impulse) =
            joint->link->force[row->index] * slice->carried_step;
        ELEMENT(joint, rows[row->index].limit) = most_force(row, joint->link) * slice->substep;
    }
}

static void load_geometry(const World *world, const SoftJoint *joint) {
    const LinkState *const link = joint->link;
    const BodyStep *const a = &world->scratch->body_steps[link->a];
    const BodyStep *const b = &world->scratch->body_steps[link->b];
    const Vec2 offset_a = vec_rotate(link->point_a, a->rotation);
    const Vec2 offset_b = vec_rotate(link->point_b, b->rotation);
    const Vec2 rail = vec_rotate(link->axis, b->rotation);
    ELEMENT(joint, offset_a[0]) = offset_a.x;
    ELEMENT(joint, offset_a[1]) = offset_a.y;
    ELEMENT(joint, offset_b[0]) = offset_b.x;
    ELEMENT(joint, offset_b[1]) = offset_b.y;
    ELEMENT(joint, rail[0]) = -rail.x;
    ELEMENT(joint, rail[1]) = -rail.y;
    ELEMENT(joint, angle_a) = a->origin.angle;
    ELEMENT(joint, angle_b) = b->origin.angle;
    ELEMENT(joint, turn) = link_turn(world, link);
    ELEMENT(joint, rows[ROW_MOTOR].measure) = link_motor_speed(link);
}

void soft_joints_start(World *world, SoftJoints *soft, const Slice *slice) {
    if (soft->version != world->scratch->linkages->version ||
        !indices_equal(&soft->packed, &soft->linkages)) {
        pack(world, soft);
    }
    soft->step = kernel_step(world, slice);
    for (size_t i = 0; i < soft->joints.count; i++) {
        const SoftJoint *const joint = &soft->joints.items[i];
        load_impulses(joint, slice);
        if (!joint->first_row->centred) {
            load_geometry(world, joint);
        }
    }
    run_kernel(soft, kernels_in_use()->solver->start_joints);
}

void soft_joints_pull(const SoftJoints *soft) {
    run_kernel(soft, kernels_in_use()->solver->pull_joints);
}

static LinkLoad load_of(const SoftJoint *joint, double inv_step) {
    double forces[MOST_LINK_ROWS] = {0};
    for (const Row *row = joint->first_row; row; row = row_next(row)) {
        forces[row->index] = ELEMENT(joint, rows[row->index].impulse) * inv_step;
    }
    return joint_load(joint->link, forces);
}

/* Breaks at most one link of each linkage. The next pass takes back that link's last impulse. */
static void break_links(const World *world, const SoftJoints *soft) {
    const SoftJoint *joint = soft->joints.items;
    const SoftJoint *const end = joint + soft->joints.count;
    for (size_t i = 0; i < soft->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, soft->linkages.items[i]);
        const Row *const rows_end = linkage_rows(world, linkage) + linkage->row_count;
        const SoftJoint *breaking = NULL;
        for (Weakest weakest = {0}; joint < end && joint->first_row < rows_end; joint++) {
            if (link_can_break(joint->link) &&
                weakest_consider(&weakest, joint->link, load_of(joint, soft->step.inv_step))) {
                breaking = joint;
            }
        }
        for (const Row *row = breaking ? breaking->first_row : NULL; row; row = row_next(row)) {
            breaking->link->broken = true;
            ELEMENT(breaking, rows[row->index].limit) = 0;
        }
    }
}

void soft_joints_relax(const World *world, const SoftJoints *soft) {
    run_kernel(soft, kernels_in_use()->solver->relax_joints);
    for (size_t i = 0; i < soft->joints.count && soft->has_names; i++) {
        const SoftJoint *const joint = &soft->joints.items[i];
        for (const Row *row = joint->first_row; row; row = row_next(row)) {
            joint->link->impulse[row->index] += ELEMENT(joint, rows[row->index].impulse);
        }
    }
    for (size_t i = 0; i < soft->joints.count && world->gauges_links; i++) {
        const SoftJoint *const joint = &soft->joints.items[i];
        link_note_load(joint->link, load_of(joint, soft->step.inv_step));
    }
    if (soft->breakable) {
        break_links(world, soft);
    }
}

void soft_joints_finish(const SoftJoints *soft, const Slice *slice) {
    for (size_t i = 0; i < soft->joints.count; i++) {
        const SoftJoint *const joint = &soft->joints.items[i];
        for (const Row *row = joint->first_row; row; row = row_next(row)) {
            double *const force = &joint->link->force[row->index];
            *force = slice_force(slice, *force, ELEMENT(joint, rows[row->index].impulse));
        }
    }
}
