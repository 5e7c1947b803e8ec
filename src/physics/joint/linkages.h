/* Linkages: the sets of dynamic bodies that joints connect. A joint is any link but a spring. */
#ifndef PHYSICS_JOINT_LINKAGES_H
#define PHYSICS_JOINT_LINKAGES_H

#include "rows.h"

typedef struct {
    int32_t first_row, row_count;
    int32_t first_member, member_count; /* its dynamic bodies; the first has the lowest slot */
    int32_t anchors;                    /* joints to what is not dynamic */
    double unevenness;                  /* its mass over that of its lightest member */
    bool is_net;                        /* it has too many loops for the direct solver */
    bool breakable; /* a link can break, or the world measures all links as if they could */
    bool has_stops; /* a link has a range, or is a rope */
} Linkage;

/* All zeros is empty. */
typedef struct Linkages {
    ARRAY_OF(Linkage) all;
    ARRAY_OF(Row) rows;
    IndexList members;
    IndexList linkage_of; /* by slot, as far as it goes; END_OF_LIST for none */
    uint64_t version;     /* counts the calls of linkages_find */
} Linkages;

void linkages_destroy(Linkages *linkages);
/* Finds all linkages. Call it again when the links change, or which bodies are dynamic. */
void linkages_find(World *world);

/* NULL for a body that has no joint, or is not dynamic. */
static inline const Linkage *linkage_of(const World *world, Slot slot) {
    const Linkages *const linkages = world->scratch->linkages;
    if ((size_t)slot >= linkages->linkage_of.count ||
        linkages->linkage_of.items[slot] == END_OF_LIST) {
        return NULL;
    }
    return &linkages->all.items[linkages->linkage_of.items[slot]];
}

static inline const Linkage *linkage_at(const World *world, int32_t index) {
    return &world->scratch->linkages->all.items[index];
}

static inline const Row *linkage_rows(const World *world, const Linkage *linkage) {
    return world->scratch->linkages->rows.items + linkage->first_row;
}

static inline const Slot *linkage_members(const World *world, const Linkage *linkage) {
    return world->scratch->linkages->members.items + linkage->first_member;
}

/* The linkage whose first member it is, or NULL. A loop over slots thus finds each linkage once. */
static inline const Linkage *linkage_led_by(const World *world, Slot slot) {
    const Linkage *const linkage = linkage_of(world, slot);
    return linkage && linkage_members(world, linkage)[0] == slot ? linkage : NULL;
}

/* The worst values among a linkage's rows, from their last forces. */
typedef struct {
    double swaying, opening; /* force times `sway`, and times `give` */
} LinkageLoad;

LinkageLoad linkage_load(const World *world, const Linkage *linkage);

/* The most that factoring may cost for so many bodies; see direct/sparse.h. */
static inline int64_t affordable_cost(size_t bodies) {
    return DIRECT_COST + DIRECT_COST_PER_BODY * (int64_t)bodies;
}

#endif
