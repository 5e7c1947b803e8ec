/* Joints in the soft solver: stiff damped springs, solved in batches in turn with the contacts. */
#ifndef PHYSICS_JOINT_SOFT_H
#define PHYSICS_JOINT_SOFT_H

#include "linkages.h"
#include "physics/simd/colouring.h"

typedef struct {
    const Row *row;
    LinkState *link;
    BatchPosition position;
} SoftRow;

/* The rods and ropes between centres, which the kernels measure themselves, or all other rows. */
typedef struct {
    ARRAY_OF(SoftRow) rows;
    void *block;
    RowBatch *batches; /* in the order of solving */
    size_t batch_count;
} SoftRowSet;

/* Those of one region. All zeros is empty. */
typedef struct SoftJoints {
    IndexList linkages; /* set by the caller in each slice */
    IndexList packed;   /* those that the batches were made for */
    uint64_t plan;      /* Linkages.plan at that time */
    SoftRowSet centred, others;
    IndexList turning, placed; /* the slots of `others`: those whose rotation matters, and all */
    bool breakable;
    KernelStep step;
    double substep;
} SoftJoints;

void soft_joints_free(SoftJoints *joints);
/* In the order of a slice: once, before the first push; then before and after each move; and once.
 */
void soft_joints_start(World *world, SoftJoints *joints, const Slice *slice);
void soft_joints_pull(const SoftJoints *joints);
void soft_joints_relax(World *world, SoftJoints *joints);
void soft_joints_finish(World *world, const SoftJoints *joints, const Slice *slice);

#endif
