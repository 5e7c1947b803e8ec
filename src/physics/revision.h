/* What sets the revisions of the engine apart. No other file asks for a world's revision. */
#ifndef PHYSICS_REVISION_H
#define PHYSICS_REVISION_H

#include "state.h"

/* Otherwise the whole world is one region, and shares the budgets of one island. */
static inline bool revision_has_islands(const World *world) {
    return world->def.revision >= 2;
}

/* Otherwise bodies may lie in one another for ever, however long that takes to step. */
static inline bool revision_limits_overlap(const World *world) {
    return world->def.revision >= 2;
}

/* Otherwise each static piece is met by itself, and a body may catch on its end. */
static inline bool revision_has_seams(const World *world) {
    return world->def.revision >= 2;
}

/* Otherwise RATTLE steps every linkage that is no net, and sweeps over it once where that fails. */
static inline bool revision_has_assemblies(const World *world) {
    return world->def.revision >= 2;
}

/* Otherwise impacts at one moment are resolved one after the other. */
static inline bool revision_has_clusters(const World *world) {
    return world->def.revision >= 2;
}

#endif
