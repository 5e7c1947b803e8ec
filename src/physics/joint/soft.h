/* Joints in the soft solver: stiff damped springs, solved in batches in turn with the contacts. */
#ifndef PHYSICS_JOINT_SOFT_H
#define PHYSICS_JOINT_SOFT_H

#include "linkages.h"
#include "physics/simd/colouring.h"

typedef struct {
    const Row *first_row;
    LinkState *link;
    JointBatch *batch;
    BatchPosition position; /* within that */
} SoftJoint;

/* The rods and ropes between centres, which need less work, or all other joints. */
typedef struct {
    ARRAY_OF(SoftJoint) joints;
    ARRAY_OF(char) block;
    IndexList order;
    JointRun run;
} SoftJointSet;

/* Those of one region. All zeros is empty. */
typedef struct SoftJoints {
    IndexList linkages; /* set by the caller in each slice */
    IndexList packed;   /* those that the batches were made for */
    uint64_t plan;      /* Linkages.plan at that time */
    SoftJointSet centred, others;
    bool breakable, has_names; /* a link can break; one has a name, and so is measured */
    KernelStep step;
} SoftJoints;

void soft_joints_free(SoftJoints *joints);
/* `pull` and `relax` come before and after the bodies move, in each substep of a slice. */
void soft_joints_start(World *world, SoftJoints *joints, const Slice *slice);
void soft_joints_pull(const SoftJoints *joints);
void soft_joints_relax(const World *world, const SoftJoints *joints);
void soft_joints_finish(const SoftJoints *joints, const Slice *slice);

#endif
