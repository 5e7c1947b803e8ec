#include "soft.h"

#define ELEMENT(joint, column) (joint)->batch->column[(joint)->position]

void soft_joints_free(SoftJoints *joints) {
    const SoftJointSet *const sets[2] = {&joints->centred, &joints->others};
    for (int i = 0; i < 2; i++) {
        FREE_ALL(sets[i]->joints.items, sets[i]->block.items, sets[i]->order.items);
    }
    FREE_ALL(joints->linkages.items, joints->packed.items);
}

static bool is_centred(const LinkState *link) {
    return link->length > 0 && vec_is_zero(link->point_a) && vec_is_zero(link->point_b);
}

/* Writes what stays the same from slice to slice. */
static void fill_element(const World *world, const SoftJoint *joint, bool centred) {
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
        /* The kernels multiply these by 0. */
        ELEMENT(joint, rows[row->index].low) = max_of(row->range.low, -FARTHEST);
        ELEMENT(joint, rows[row->index].high) = min_of(row->range.high, FARTHEST);
        if (!centred) {
            batch->has_motors |= row->index == ROW_MOTOR;
            batch->holds_turns |= row->index == ROW_TURN;
        }
    }
    if (!centred) {
        ELEMENT(joint, rows[ROW_TURN].mass) = inverse_or_zero(a->inv_inertia + b->inv_inertia);
        ELEMENT(joint, slides) = link->kind == LINK_SLIDER;
        ELEMENT(joint, spans) = link->length > 0;
        batch->has_axes |= link->kind == LINK_SLIDER || link->length > 0;
    }
}

/* Gives each joint its place in a batch, with the batches in the order of solving. */
static void pack_set(const World *world, SoftJointSet *set, bool centred) {
    const Collider *const colliders = world->colliders.items;
    Colouring *const colouring = world->scratch->joint_colouring;
    SoftJoint *const joints = set->joints.items;
    colouring_clear(colouring, world,
                    set->joints.count > 0 ? world->scratch->movers : (IndexList){0});
    colouring_reserve(colouring, set->joints.count);
    for (size_t i = 0; i < set->joints.count; i++) {
        const LinkState *const link = joints[i].link;
        joints[i].position =
            colouring_add(colouring, link->a, link->b, collider_is_dynamic(&colliders[link->a]),
                          collider_is_dynamic(&colliders[link->b]));
    }
    colouring_order(colouring, false, &set->order);
    const size_t count = set->order.count;
    int32_t *const ranks = ARRAY_RESERVE(set->order, 2 * count + 1) + count;
    for (size_t i = 0; i < count; i++) {
        ranks[set->order.items[i]] = (int32_t)i;
    }
    const size_t bytes = count * joint_batch_bytes(centred);
    set->run = (JointRun){
        cache_aligned(ARRAY_RESERVE(set->block, bytes + sizeof(JointBatch) + CACHE_LINE)), count,
        centred};
    memset(set->run.batches, 0, bytes);
    for (size_t i = 0; i < set->joints.count; i++) {
        joints[i].batch = joint_batch_at(set->run.batches,
                                         (size_t)ranks[joints[i].position / BATCH_WIDTH], centred);
        joints[i].position %= BATCH_WIDTH;
        fill_element(world, &joints[i], centred);
    }
}

static void pack(World *world, SoftJoints *joints) {
    joints->centred.joints.count = joints->others.joints.count = 0;
    joints->breakable = joints->has_names = false;
    for (size_t i = 0; i < joints->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, joints->linkages.items[i]);
        const Row *const rows = linkage_rows(world, linkage);
        joints->breakable |= linkage->breakable;
        for (const Row *row = rows; row < rows + linkage->row_count; row++) {
            if (row == rows || row[-1].is_last) {
                LinkState *const link = &world->links.items[row->link];
                joints->has_names |= link->name != 0;
                SoftJointSet *const set = is_centred(link) ? &joints->centred : &joints->others;
                ARRAY_PUSH(set->joints, (SoftJoint){.first_row = row, .link = link});
            }
        }
    }
    pack_set(world, &joints->centred, true);
    pack_set(world, &joints->others, false);
    ARRAY_ASSIGN(joints->packed, joints->linkages.items, joints->linkages.count);
    joints->plan = world->scratch->linkages->plan;
}

static void run_kernel(const SoftJoints *joints, void (*kernel)(JointRun, const KernelStep *)) {
    kernel(joints->centred.run, &joints->step);
    kernel(joints->others.run, &joints->step);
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

static void load_impulses(const SoftJointSet *set, const Slice *slice) {
    for (const SoftJoint *joint = set->joints.items;
         joint && joint < set->joints.items + set->joints.count; joint++) {
        for (const Row *row = joint->first_row; row; row = row_next(row)) {
            ELEMENT(joint, rows[row->index].impulse) =
                joint->link->force[row->index] * slice->carried_step;
            ELEMENT(joint, rows[row->index].limit) = most_force(row, joint->link) * slice->substep;
        }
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

void soft_joints_start(World *world, SoftJoints *joints, const Slice *slice) {
    if (joints->plan != world->scratch->linkages->plan ||
        !indices_equal(&joints->packed, &joints->linkages)) {
        pack(world, joints);
    }
    joints->step = kernel_step(world, slice);
    load_impulses(&joints->centred, slice);
    load_impulses(&joints->others, slice);
    for (size_t i = 0; i < joints->others.joints.count; i++) {
        load_geometry(world, &joints->others.joints.items[i]);
    }
    run_kernel(joints, kernels_in_use()->solver->start_joints);
}

void soft_joints_pull(const SoftJoints *joints) {
    run_kernel(joints, kernels_in_use()->solver->pull_joints);
}

static LinkLoad load_of(const SoftJoint *joint, double inv_step) {
    double forces[MOST_LINK_ROWS] = {0};
    for (const Row *row = joint->first_row; row; row = row_next(row)) {
        forces[row->index] = ELEMENT(joint, rows[row->index].impulse) * inv_step;
    }
    return joint_load(joint->link, forces);
}

static double overload_of(const SoftJoint *joint, double inv_step) {
    const LinkState *const link = joint->link;
    return link_can_break(link) && !link->broken ? link_overload(link, load_of(joint, inv_step))
                                                 : 0;
}

static void note_loads(const SoftJointSet *set, double inv_step) {
    for (const SoftJoint *joint = set->joints.items;
         joint && joint < set->joints.items + set->joints.count; joint++) {
        link_note_load(joint->link, load_of(joint, inv_step));
    }
}

/* Of a linkage's links that are overloaded in one substep, only the worst breaks, since that may
 * relieve the others. The next pass takes back the broken link's last impulse. */
static void break_links(const World *world, const SoftJoints *joints) {
    const SoftJointSet *const sets[2] = {&joints->centred, &joints->others};
    size_t next[2] = {0, 0};
    for (size_t i = 0; i < joints->linkages.count; i++) {
        const Linkage *const linkage = linkage_at(world, joints->linkages.items[i]);
        const Row *const end = linkage_rows(world, linkage) + linkage->row_count;
        const SoftJoint *weakest = NULL;
        double worst = 1;
        for (int kind = 0; kind < 2; kind++) {
            const SoftJoint *const all = sets[kind]->joints.items;
            for (; next[kind] < sets[kind]->joints.count && all[next[kind]].first_row < end;
                 next[kind]++) {
                const double overload = overload_of(&all[next[kind]], joints->step.inv_step);
                weakest = overload > worst ? &all[next[kind]] : weakest;
                worst = max_of(overload, worst);
            }
        }
        for (const Row *row = weakest ? weakest->first_row : NULL; row; row = row_next(row)) {
            weakest->link->broken = true;
            ELEMENT(weakest, rows[row->index].limit) = 0;
        }
    }
}

static void count_impulses(const SoftJointSet *set) {
    for (const SoftJoint *joint = set->joints.items;
         joint && joint < set->joints.items + set->joints.count; joint++) {
        for (const Row *row = joint->first_row; row; row = row_next(row)) {
            joint->link->impulse[row->index] += ELEMENT(joint, rows[row->index].impulse);
        }
    }
}

void soft_joints_relax(const World *world, const SoftJoints *joints) {
    run_kernel(joints, kernels_in_use()->solver->relax_joints);
    if (joints->has_names) {
        count_impulses(&joints->centred);
        count_impulses(&joints->others);
    }
    if (world->gauges_links) {
        note_loads(&joints->centred, joints->step.inv_step);
        note_loads(&joints->others, joints->step.inv_step);
    }
    if (joints->breakable) {
        break_links(world, joints);
    }
}

static void store_forces(const SoftJointSet *set, const Slice *slice) {
    for (const SoftJoint *joint = set->joints.items;
         joint && joint < set->joints.items + set->joints.count; joint++) {
        for (const Row *row = joint->first_row; row; row = row_next(row)) {
            double *const force = &joint->link->force[row->index];
            *force = slice_force(slice, *force, ELEMENT(joint, rows[row->index].impulse));
        }
    }
}

void soft_joints_finish(const SoftJoints *joints, const Slice *slice) {
    store_forces(&joints->centred, slice);
    store_forces(&joints->others, slice);
}
