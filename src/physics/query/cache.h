/* What the queries keep between calls: a tree of the bodies' boxes, and sums over the bodies. Each
 * is brought up to date when it is next asked for, for those bodies alone that have changed. An
 * answer never depends on what was kept, so a copy of a world starts with an empty cache. */
#ifndef PHYSICS_QUERY_CACHE_H
#define PHYSICS_QUERY_CACHE_H

#include "physics/collision/filter.h"
#include "physics/collision/narrow.h"
#include "physics/collision/tree.h"
#include "ticklab/base/trig.h"

/* A set of slots, in no order. */
typedef struct {
    IndexList list;
    ARRAY_OF(bool) has; /* by slot */
} SlotSet;

/* The broad phase cannot serve: it has no particles, and its bounds hold only during a step. */
typedef struct {
    bool is_built;
    bool has_stepped; /* since the boxes of the awake bodies were last checked */
    SlotSet moved;
    ARRAY_OF(Box) boxes; /* by slot; each holds its body and the gap that counts as a touch */
    Tree tree;
    IndexList found;
} BodyTree;

typedef struct {
    double kinetic, rotational, gravity;
    Momentum momentum;
} Sums;

/* Each node is the sum of SUM_FANOUT nodes of the level below, or at the lowest of that many
 * bodies. The order of the additions is fixed, so their rounding is too. */
typedef struct {
    bool is_built;
    int32_t body_count; /* when it was built */
    SlotSet changed;
    ARRAY_OF(Sums) nodes; /* level after level; the last is the total */
    bool has_potentials;
    double springs, attraction;
} SumTree;

typedef struct QueryCache {
    BodyTree bodies;
    SumTree sums;
    Filter filter;
    bool has_filter;
} QueryCache;

void cache_destroy(QueryCache *cache);
/* The whole world has been replaced. */
void cache_forget(QueryCache *cache);
/* A body is new, or has a new slot, pose or type. */
void cache_note_move(const World *world, Slot slot);
void cache_note_velocity(const World *world, Slot slot);
/* The links have changed, or a linked body has changed its type. */
void cache_note_links(const World *world);
/* After a step, a removal of bodies or a change of settings. */
void cache_note_bulk_change(const World *world);

void slot_set_clear(SlotSet *set);

/* The tree, up to date. */
BodyTree *cache_body_tree(const World *world);
/* The size that the body's tolerances would follow if it were dynamic. */
double size_if_dynamic(const World *world, Slot slot);

/* Where the body is between steps. */
static inline Hull hull_of_body(const World *world, Slot slot) {
    const Pose pose = world->bodies.items[slot].pose;
    return hull_of(world, slot, pose.pos, rotation_from_degrees(pose.angle));
}

static inline BoxArray boxes_of_tree(const BodyTree *tree) {
    return (BoxArray){tree->boxes.items, sizeof(Box), (Slot)tree->boxes.count};
}

#endif
