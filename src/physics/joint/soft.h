/* Joints in the soft solver: stiff damped springs, solved in batches in turn with the contacts. */
#ifndef PHYSICS_JOINT_SOFT_H
#define PHYSICS_JOINT_SOFT_H

#include "linkages.h"
#include "physics/simd/colouring.h"

typedef struct {
    const Row *first_row;
    LinkState *link;
    JointBatch *batch;
    BatchPosition position; /* within that batch */
} SoftJoint;

/* The batches of the centred joints (see Row), or of all others. */
typedef struct {
    ARRAY_OF(char) block;
    IndexList order;
    JointRun run;
} JointBatches;

/* The soft joints of one region. All zeros is empty. */
typedef struct {
    IndexList linkages;         /* set by the caller in each slice */
    IndexList packed;           /* the linkages that the batches were made for */
    uint64_t version;           /* Linkages.version at that time */
    ARRAY_OF(SoftJoint) joints; /* linkage by linkage */
    JointBatches centred, others;
    bool breakable, has_names; /* a link can break; one has a name, and so is measured */
    KernelStep step;
} SoftJoints;

void soft_joints_free(SoftJoints *soft);
/* `pull` and `relax` come before and after the bodies move, in each substep of a slice. */
void soft_joints_start(World *world, SoftJoints *soft, const Slice *slice);
void soft_joints_pull(const SoftJoints *soft);
void soft_joints_relax(const World *world, const SoftJoints *soft);
void soft_joints_finish(const SoftJoints *soft, const Slice *slice);

#endif
