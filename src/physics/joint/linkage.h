/* The inside of the joint solver. */
#ifndef PHYSICS_JOINT_LINKAGE_H
#define PHYSICS_JOINT_LINKAGE_H

#include "physics/matrix/envelope.h"
#include "physics/matrix/jacobian.h"
#include "physics/simd/colouring.h"

/* What a row measures between its link's ends. */
typedef enum {
    MEASURE_DISTANCE,
    MEASURE_X,
    MEASURE_Y,
    MEASURE_ALONG, /* a slider's axis, which turns with b */
    MEASURE_ACROSS,
    MEASURE_TURN, /* in radians */
} Measure;

/* What it asks of that. */
typedef enum {
    LAW_EQUAL,   /* to be its `length` */
    LAW_AT_MOST, /* likewise: a rope, or an end of a range */
    LAW_SPEED,   /* to change at that rate: a motor */
} Law;

/* One equation of a joint. */
typedef struct {
    Slot a, b;
    Jacobian jacobian;
    double mass;
    double give;      /* the speed at which a unit impulse makes it yield */
    double goal;      /* the length, offset or turn that this substep is to end with */
    double excess;    /* an error too large to put right with impulses, and so part of the goal */
    double impulse;   /* of the half of the substep that is being solved */
    double low, high; /* its bounds */
    double most;      /* that its motor or its strength allows, either way */
    double carried;   /* the whole impulse that the substep starts from */
    double first_half;
    double last_total;
    double length; /* a motor's: its speed */
    double sway;   /* times the impulse and the substep, the tension of tuning.h */
    int32_t link;
    BatchSlot batch_slot; /* in a net */
    int32_t equation;     /* in an assembly; that of a distance is followed by one across it */
    uint8_t measure, law;
    uint8_t index; /* its place among its link's rows */
    bool negated;  /* its measure is, which makes an upper bound a lower one */
    bool centred;  /* it holds both bodies by their centres */
    bool fixed;    /* at a bound, and so left out of the matrix */
} Row;

typedef struct {
    int32_t first_row, row_count;
    int32_t first_member, member_count; /* its dynamic bodies */
    int32_t first_batch, batch_count;   /* of a net */
    int32_t assembly;                   /* while it is implicit */
    double strain;                      /* as a Load has it, once the slice is over */
    bool exact;                         /* otherwise it is a net */
    bool bounded;                       /* some impulse has bounds */
    bool breakable;                     /* some link is */
    bool turns;                         /* a net with more than rods and ropes between centres */
    bool factored;                      /* the matrix is that of the rows as they are */
    bool active;                        /* in this slice, like all that follow */
    bool implicit;                      /* see assembly.h */
    bool swept;                         /* RATTLE found no answer */
    bool overloaded;                    /* it bore on an assembly */
} Linkage;

typedef struct {
    double degrees;
    Rotation rotation;
} KnownRotation;

typedef struct Joints {
    ARRAY_OF(Linkage) linkages;
    ARRAY_OF(Row) rows;
    ARRAY_OF(EnvelopeRow) envelope; /* by row, with columns counted within the linkage */
    ARRAY_OF(double) matrix;
    ARRAY_OF(double) steps; /* by row */
    IndexList members;
    ARRAY_OF(Spatial) before;             /* by member */
    IndexList linkage_of;                 /* by slot, as far as it goes; END_OF_LIST for none */
    ARRAY_OF(KnownRotation) rotations;    /* by slot: each is asked for many times */
    ARRAY_OF(Spatial) trial;              /* by slot: all zeros between uses */
    IndexList active;                     /* linkages */
    ARRAY_OF(struct Assembly) assemblies; /* the first `assembly_count` are in use */
    int32_t assembly_count;
    IndexList assembly_of, node_of; /* by slot; an entry counts only if what it names agrees */
    RowBatch *net_batches;
    void *net_block;
    KernelStep net_step;
    double substep, give;
    double weight; /* of the whole region, if it has assemblies */
} Joints;

void nets_plan(World *world);
/* In the order of a slice. The first and the last take over and hand back each row's `carried`. */
void net_start(World *world, const Linkage *linkage);
void net_pull(World *world, const Linkage *linkage);
void net_relax(World *world, const Linkage *linkage);
void net_finish(World *world, const Linkage *linkage);
double net_impulse(const World *world, const Linkage *linkage, const Row *row);
/* Takes over the row's `carried` and its bounds. */
void net_bound(World *world, const Linkage *linkage, const Row *row);

/* NULL for a body that has no joint, or is not dynamic. */
static inline Linkage *linkage_of(const Joints *joints, Slot slot) {
    if ((size_t)slot >= joints->linkage_of.count || joints->linkage_of.items[slot] == END_OF_LIST) {
        return NULL;
    }
    return &joints->linkages.items[joints->linkage_of.items[slot]];
}

static inline Row *linkage_rows(const Joints *joints, const Linkage *linkage) {
    return joints->rows.items + linkage->first_row;
}

static inline const Slot *linkage_members(const Joints *joints, const Linkage *linkage) {
    return joints->members.items + linkage->first_member;
}

#endif
