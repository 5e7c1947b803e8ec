/* The inside of the joint solver. */
#ifndef PHYSICS_JOINT_LINKAGE_H
#define PHYSICS_JOINT_LINKAGE_H

#include "physics/matrix/envelope.h"
#include "physics/matrix/jacobian.h"
#include "physics/simd/colouring.h"

typedef enum { ROW_ROD, ROW_ROPE, ROW_PIN_X, ROW_PIN_Y, ROW_MOTOR } RowKind;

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
    double carried;   /* the whole impulse that the substep starts from */
    double first_half;
    double last_total;
    double length; /* a motor's: its speed, in radians a second */
    double sway;   /* times the impulse and the substep, the tension of tuning.h */
    int32_t link;
    BatchSlot batch_slot; /* in a net */
    uint8_t kind, index;  /* `index` is its place among its link's rows */
    bool centred;         /* it holds both bodies by their centres */
    bool fixed;           /* at a bound, and so left out of the matrix */
} Row;

typedef struct {
    int32_t first_row, row_count;
    int32_t first_member, member_count; /* its dynamic bodies */
    int32_t first_batch, batch_count;   /* of a net */
    double strain;                      /* as a Load has it, once the slice is over */
    bool exact;                         /* otherwise it is a net */
    bool bounded;                       /* it has ropes or motors */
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

/* What a solve changes: the velocities, or the places by a substep's worth of each impulse. */
typedef enum { FIT_PLACES, FIT_VELOCITIES } Fit;

/* Finds the row's Jacobian and mass where the bodies now are, and returns its error. */
double row_aim(World *world, Row *row);

void nets_plan(World *world);
/* In the order of a slice. The first and the last take over and hand back each row's `carried`. */
void net_start(World *world, const Linkage *linkage);
void net_pull(World *world, const Linkage *linkage);
void net_relax(World *world, const Linkage *linkage);
void net_finish(World *world, const Linkage *linkage);

/* One sweep over the rows. */
void linkage_sweep(World *world, const Linkage *linkage, Fit fit);
/* Returns false if it did not get there. */
bool linkage_solve(World *world, Linkage *linkage, Fit fit);
/* Moves the bodies, without changing their velocities, so as to shrink each row's excess. */
void linkage_mend(World *world, Linkage *linkage);
/* Takes out of `vel`, which is by slot, whatever the joints do not allow. Returns the work that
 * the impulses for that do on the bodies as they move at `time`. */
double linkage_project(World *world, Linkage *linkage, Spatial *vel, double time);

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

/* A rod's or a rope's length, or a pin's offset, given the span between its ends; and its axis. */
static inline double row_extent(const Row *row, Vec2 span, Vec2 *axis) {
    *axis = row->kind == ROW_PIN_Y ? (Vec2){0, 1} : (Vec2){1, 0};
    if (row->kind > ROW_ROPE) {
        return vec_dot(span, *axis);
    }
    const double length = vec_length(span);
    *axis = length > 0 ? vec_scale(span, 1 / length) : *axis;
    return length;
}

/* As much of an impulse as can be given ahead of a substep of `h` without shaking the bodies. */
static inline double row_safe_to_carry(const Row *row, double impulse, double h) {
    const double tension = fabs(impulse) * row->sway * h;
    return tension > MOST_CARRIED_TENSION ? impulse * (MOST_CARRIED_TENSION / tension) : impulse;
}

static inline void row_apply(const World *world, const Row *row, Jacobian jacobian, double impulse,
                             Spatial *target) {
    const Collider *const a = &world->colliders.items[row->a];
    const Collider *const b = &world->colliders.items[row->b];
    const double on_a = impulse * a->inv_mass;
    const double on_b = impulse * b->inv_mass;
    target[row->a].x -= jacobian.axis.x * on_a;
    target[row->a].y -= jacobian.axis.y * on_a;
    target[row->b].x += jacobian.axis.x * on_b;
    target[row->b].y += jacobian.axis.y * on_b;
    if (!row->centred) {
        target[row->a].angle -= jacobian.lever_a * a->inv_inertia * impulse;
        target[row->b].angle += jacobian.lever_b * b->inv_inertia * impulse;
    }
}

/* From a body's centre to a point of its own frame, as it now lies. */
Vec2 joint_turned(World *world, Slot slot, Vec2 point);

static inline Vec2 joint_offset(World *world, Slot slot, Vec2 point) {
    return slot == GROUND || vec_is_zero(point) ? point : joint_turned(world, slot, point);
}

/* From a's end of the joint to b's. */
static inline Vec2 row_span(World *world, const Row *row, Vec2 offsets[2]) {
    const Spatial *const place = world->scratch->place;
    const Vec2 centres = vec_sub(spatial_linear(place[row->b]), spatial_linear(place[row->a]));
    if (row->centred) {
        offsets[0] = offsets[1] = (Vec2){0, 0};
        return centres;
    }
    offsets[0] = joint_offset(world, row->a, world->links.items[row->link].point_a);
    offsets[1] = joint_offset(world, row->b, world->links.items[row->link].point_b);
    return vec_add(centres, vec_sub(offsets[1], offsets[0]));
}

#endif
