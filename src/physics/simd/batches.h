/* The kernels are the inner loops that use vector instructions; this is what they work on. They
 * have one source, template.h, which is compiled for each instruction set and does the same
 * operations in the same order on all. */
#ifndef PHYSICS_SIMD_BATCHES_H
#define PHYSICS_SIMD_BATCHES_H

#include "physics/scratch.h"

/* A quad is the four doubles of a Spatial, or half a batch. */
enum { BATCH_WIDTH = 8, QUAD = 4, CACHE_LINE = 64 };

typedef double BatchColumn[BATCH_WIDTH];

/* One point of each of a batch's contacts. */
typedef struct {
    BatchColumn lever_a, lever_b;
    BatchColumn gap;      /* negative in an overlap */
    BatchColumn gap_base; /* the gap minus the part that follows from the bodies' places */
    BatchColumn impulse;
    BatchColumn mass;
} BatchPoint;

/* A slot times the size of a Spatial, which saves the kernels a multiplication for each. */
typedef uint32_t SpatialOffset;

/* A batch holds BATCH_WIDTH constraints, its elements, with one column for each value. They share
 * no dynamic body, and so are solved side by side. An unused element has the ground at both
 * ends. */
typedef struct {
    SpatialOffset a[BATCH_WIDTH], b[BATCH_WIDTH];
    BatchColumn inv_mass_a, inv_mass_b, inv_inertia_a, inv_inertia_b;
} BatchBodies;

/* A batch of contacts. The `start` kernel fills in what follows from the bodies. Until then,
 * `least_speed` is 0 for a tangled pair and otherwise 1, and the impulses hold the remembered
 * friction, force and torque. */
typedef struct {
    int32_t pair[BATCH_WIDTH];    /* END_OF_LIST in an unused element */
    uint32_t serial[BATCH_WIDTH]; /* how many contacts were packed before it */
    BatchColumn size;             /* of the pair */
    BatchBodies bodies;
    BatchColumn normal_x, normal_y;
    union {
        BatchColumn least_speed; /* minus the fastest that an overlap is pushed apart */
        BatchColumn strain;      /* once the slice is over */
    };
    /* Both points lie on one tangent, so one friction impulse serves. */
    BatchColumn friction, slide_lever_a, slide_lever_b, slide_mass, slide_impulse;
    BatchPoint points[2];
    /* How an impulse at one point moves the other, and the second's mass if the first holds. */
    BatchColumn coupling, joint_mass;
} Batch;

/* A batch of contacts with one point is stored without its end. */
static inline size_t batch_bytes(bool two_points) {
    return two_points ? sizeof(Batch) : offsetof(Batch, points[1]);
}

static inline Batch *batch_at(Batch *first, size_t index, bool two_points) {
    return (Batch *)((char *)first + index * batch_bytes(two_points));
}

/* Batches are visited in an order that the processor cannot foresee. Once there are too many for
 * its near caches, it pays to prefetch them. */
static inline bool batches_outgrow_cache(size_t count, bool two_points) {
    return count * batch_bytes(two_points) > NEAR_CACHE_BYTES;
}

HOT void batch_prefetch(const Batch *batch, bool two_points) {
#pragma GCC unroll 32
    for (size_t offset = offsetof(Batch, bodies); offset < batch_bytes(two_points);
         offset += CACHE_LINE) {
        __builtin_prefetch((const char *)batch + offset);
    }
}

/* Prefetches one of BATCH_WIDTH parts of a batch that will soon be written. */
HOT void batch_prefetch_part(const Batch *batch, size_t part, bool two_points) {
    const size_t bytes = batch_bytes(two_points) / BATCH_WIDTH;
#pragma GCC unroll 4
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)batch + part * bytes + offset, 1);
    }
}

typedef struct {
    Batch *batches;
    /* The order of solving, in twos that are independent of each other. The second of two may be
     * END_OF_LIST. */
    const int32_t *order;
    size_t count;
    bool two_points;
} BatchRun;

typedef struct {
    Spatial *vel;
    const Spatial *place, *traits;
    double inv_step;           /* one over the substep */
    double carried_step, leak; /* of the slice */
    double kept;               /* the share of an impulse that does not leak */
} KernelStep;

typedef struct {
    BatchColumn measure; /* of a motor, the speed that it is set to */
    BatchColumn low, high;
    BatchColumn mass, impulse;
    BatchColumn limit; /* of the impulse: 0 for a row that the link does not have */
} BatchRow;

/* A batch of soft joints. */
typedef struct {
    BatchBodies bodies;
    BatchColumn axis_x, axis_y;
    BatchColumn given_x, given_y; /* the impulse that b has had from the link in this substep */
    BatchRow rows[MOST_LINK_ROWS];
    BatchColumn given_a, given_b;       /* the torques of that impulse */
    BatchColumn lever_a[2], lever_b[2]; /* along the axis, and across it */
    /* As the slice started: the arms, a slider's axis, the angles of the places, and link_turn. */
    BatchColumn offset_a[2], offset_b[2], rail[2], angle_a, angle_b, turn;
    BatchColumn slides, spans; /* 1 if the axis is a slider's, or from end to end. Else it is x */
    /* Whether any element has one of those axes, a motor, or a row that holds its turn. */
    _Alignas(sizeof(BatchColumn)) bool has_axes;
    bool has_motors, holds_turns;
} JointBatch;

/* A batch of rods and ropes between centres is stored without all that follows its first row. */
static inline size_t joint_batch_bytes(bool centred) {
    return centred ? offsetof(JointBatch, rows[1]) : sizeof(JointBatch);
}

static inline JointBatch *joint_batch_at(JointBatch *first, size_t index, bool centred) {
    return (JointBatch *)((char *)first + index * joint_batch_bytes(centred));
}

typedef struct {
    JointBatch *batches;
    size_t count;
    bool centred;
} JointRun;

typedef struct {
    BatchColumn x, y, cos, sin, half_x, half_y;
} HullColumns;

/* Pairs of boxes, and what becomes their manifolds. */
typedef struct {
    HullColumns hulls[2];
    BatchColumn slop;
    BatchColumn normal_x, normal_y, distance, slide_lever_a, slide_lever_b;
    BatchColumn width; /* between the two points */
    BatchColumn gap[2], lever_a[2], lever_b[2];
} BoxBatch;

/* Point masses as columns, each with QUAD zeros after its end. */
typedef struct {
    double *x, *y, *mass;
    double *pull_x, *pull_y; /* acceleration over G */
    size_t count, first_dynamic;
    double softening; /* squared */
} Masses;

typedef struct {
    /* Works out the masses and gap bases, and applies the impulses that the batches start with. */
    void (*start)(BatchRun run, const KernelStep *step);
    /* Before bodies move: stops gaps from closing too far, and pushes overlaps apart. */
    void (*push)(BatchRun run, const KernelStep *step);
    /* After they have moved: updates the gaps, and takes the speed of that push away again. */
    void (*relax)(BatchRun run, const KernelStep *step);
    /* These three do the same for soft joints. */
    void (*start_joints)(JointRun run, const KernelStep *step);
    void (*pull_joints)(JointRun run, const KernelStep *step);
    void (*relax_joints)(JointRun run, const KernelStep *step);
} SolverKernels;

typedef struct {
    const char *name;
    const SolverKernels *solver;
    /* Gives each mover a substep of its acceleration. With `again`, the contacts' impulses of the
     * substep before are given too, as the solver's first guess. */
    void (*accelerate)(Scratch *scratch, double h, bool again);
    /* Moves the movers, and marks those that leave their motion margins as off course. */
    void (*move)(Scratch *scratch, double h, double elapsed);
    /* Finds the manifolds of `count` pairs of boxes. The rest of the last quad must be set too. */
    void (*collide_boxes)(BoxBatch *batches, size_t count);
    /* Writes the pull on each dynamic mass. */
    void (*sum_pulls)(const Masses *masses);
    /* The sum of m m / r over the pairs with a dynamic mass in them. */
    double (*sum_binding)(const Masses *masses);
} Kernels;

extern const Kernels portable_kernels;
#ifdef __x86_64__
extern const Kernels avx2_kernels, avx512_kernels;
extern const SolverKernels avx512_solver_kernels;
#endif

static inline KernelStep kernel_step(const World *world, const Slice *slice) {
    return (KernelStep){world->scratch->vel,  world->scratch->place, world->scratch->traits,
                        1 / slice->substep,   slice->carried_step,   slice->leak,
                        1 / (1 + slice->leak)};
}

static inline Slot slot_at(SpatialOffset offset) {
    return (Slot)(offset / sizeof(Spatial));
}

HOT void batch_set_bodies(BatchBodies *bodies, size_t elem, Slot a, Slot b) {
    bodies->a[elem] = (SpatialOffset)a * sizeof(Spatial);
    bodies->b[elem] = (SpatialOffset)b * sizeof(Spatial);
}

/* The first cache line in a block that was made CACHE_LINE bytes longer for it. */
static inline void *cache_aligned(void *block) {
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
}

/* kernels.c */

/* The sets that this processor can run, slowest first; NULL past the last. */
const Kernels *kernels_available(size_t index);
/* The fastest, unless another has been forced. */
const Kernels *kernels_in_use(void);
/* For tests, which show that the choice changes no result. NULL ends the forcing. */
void kernels_force(const Kernels *kernels);

#endif
