/* Makes the scratch memory, and keeps it in step with the world. */
#include "internal.h"

#include <stdlib.h>

#include "islands.h"
#include "physics/collision/broad.h"
#include "physics/collision/collision.h"
#include "physics/collision/filter.h"
#include "physics/contact/contacts.h"
#include "physics/contact/packing.h"
#include "physics/force/forces.h"
#include "physics/impact/impacts.h"
#include "physics/joint/linkages.h"
#include "physics/simd/batches.h"
#include "regions.h"
#include "solvers.h"

static Scratch *scratch_create(void) {
    Scratch *const scratch = memory_alloc(1, sizeof *scratch);
    scratch->forces = memory_alloc(1, sizeof(Forces));
    scratch->islands = memory_alloc(1, sizeof(Islands));
    scratch->broad = broad_create();
    scratch->filter = memory_alloc(1, sizeof(Filter));
    scratch->packing = packing_create();
    scratch->contacts = contacts_create();
    scratch->impacts = impacts_create();
    scratch->linkages = memory_alloc(1, sizeof(Linkages));
    scratch->solvers = solvers_create();
    scratch->joint_colouring = memory_alloc(1, sizeof(Colouring));
    return scratch;
}

void scratch_destroy(Scratch *scratch) {
    if (!scratch) {
        return;
    }
    forces_destroy(scratch->forces);
    islands_destroy(scratch->islands);
    broad_destroy(scratch->broad);
    filter_free(scratch->filter);
    packing_destroy(scratch->packing);
    contacts_destroy(scratch->contacts);
    impacts_destroy(scratch->impacts);
    linkages_destroy(scratch->linkages);
    solvers_destroy(scratch->solvers);
    colouring_free(scratch->joint_colouring);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        free(scratch->near[kind].items);
    }
    for (size_t i = 0; i < scratch->region_steps.count; i++) {
        const RegionStep *const step = &scratch->region_steps.items[i];
        FREE_ALL(step->movers.items, step->live.items, step->slots.items, step->pairs.items);
    }
    FREE_ALL(scratch->awake.items, scratch->region_steps.items, scratch->demands.items,
             scratch->seams.items, scratch->first_meetings.items, scratch->landings.items,
             scratch->watched.items, scratch->off_course.items, scratch->strays.items,
             scratch->node_of.items, scratch->changed.items, scratch->changed_scenery.items,
             scratch->filter, scratch->joint_colouring, scratch->block, scratch);
}

static void make_room(World *world) {
    Scratch *const scratch = world->scratch;
    const size_t slots = world->bodies.count;
    ARRAY_EXTEND(scratch->first_meetings, slots);
    ARRAY_EXTEND(scratch->node_of, slots);
    regions_make_steps(world);
    if (slots <= scratch->capacity) {
        return;
    }
    scratch->capacity = (slots + slots / 4 + 1) / 2 * 2; /* even, to keep to whole cache lines */
    free(scratch->block);
    const size_t bytes = scratch->capacity * (3 * sizeof(Spatial) + sizeof(BodyStep));
    scratch->block = memory_alloc(1, bytes + CACHE_LINE);
    scratch->place = cache_aligned(scratch->block);
    scratch->vel = scratch->place + scratch->capacity;
    scratch->traits = scratch->vel + scratch->capacity;
    scratch->body_steps = (BodyStep *)(scratch->traits + scratch->capacity);
    bodies_note_changes_from(world, GROUND);
}

/* Loads a body as if it were at rest. integrate_begin loads the motion of an awake body in every
 * tick. */
static void load_body(World *world, Slot slot) {
    Scratch *const scratch = world->scratch;
    const Collider *const collider = &world->colliders.items[slot];
    const Pose pose = world->bodies.items[slot].pose;
    const Spatial place = {pose.pos.x, pose.pos.y, 0, {collider_reach(collider)}};
    scratch->traits[slot] = traits_of(collider);
    scratch->place[slot] = place;
    scratch->vel[slot] = (Spatial){0};
    scratch->body_steps[slot] = (BodyStep){.origin = spatial_motion(place)};
    if (!collider->awake && needs_rotation(world, slot)) {
        scratch->body_steps[slot].rotation = rotation_from_degrees(pose.angle);
    }
}

/* Bounds come last, since they may wake bodies, which makes the list longer. */
static void load_changed_bodies(World *world) {
    IndexList *const changed = &world->scratch->changed;
    sort_indices(changed->items, changed->count);
    for (size_t i = 0; i < changed->count; i++) {
        load_body(world, changed->items[i]);
    }
    islands_forget(world);
    broad_add_resting(world);
    regions_list_changed(world);
    for (size_t i = 0; i < changed->count; i++) {
        world->colliders.items[changed->items[i]].needs &= NEEDS_SETTLING;
    }
    ARRAY_KEEP_IF(*changed, i, world->colliders.items[changed->items[i]].needs);
}

void scratch_prepare(World *world) {
    if (!world->scratch) {
        world->scratch = scratch_create();
        world->joints_changed = true;
    }
    if (world->joints_changed) {
        linkages_find(world);
        filter_update(world->scratch->filter, world);
        islands_forget(world);
        world->joints_changed = false;
    }
    make_room(world);
    if (world->scratch->changed.count > 0 || world->scratch->listed_slots != INT32_MAX) {
        load_changed_bodies(world);
    }
    seams_update(world);
}
