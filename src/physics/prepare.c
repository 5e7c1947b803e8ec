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
    filter_destroy(scratch->filter);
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
    FREE_ALL(scratch->awake.items, scratch->region_steps.items, scratch->loads.items,
             scratch->seams.items, scratch->first_meetings.items, scratch->landings.items,
             scratch->watched.items, scratch->off_course.items, scratch->strays.items,
             scratch->node_of.items, scratch->joint_colouring, scratch->block, scratch);
}

static void make_room(Scratch *scratch, size_t slots) {
    ARRAY_EXTEND(scratch->first_meetings, slots);
    ARRAY_EXTEND(scratch->node_of, slots);
    if (slots <= scratch->capacity) {
        return;
    }
    scratch->capacity = slots + slots / 4;
    free(scratch->block);
    const size_t bytes = scratch->capacity * (3 * sizeof(Spatial) + sizeof(BodyStep));
    scratch->block = memory_alloc(1, bytes + CACHE_LINE);
    scratch->place = cache_aligned(scratch->block);
    scratch->vel = scratch->place + scratch->capacity;
    scratch->traits = scratch->vel + scratch->capacity;
    scratch->body_steps = (BodyStep *)(scratch->traits + scratch->capacity);
}

/* Those that are awake are loaded at the start of every tick. */
static void load_resting_bodies(World *world) {
    Scratch *const scratch = world->scratch;
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        const Collider *const collider = &world->colliders.items[slot];
        scratch->traits[slot] = traits_of(collider);
        if (collider->awake) {
            continue;
        }
        const Pose pose = world->bodies.items[slot].pose;
        const Spatial place = {pose.pos.x, pose.pos.y, 0, {collider->arm + collider->radius}};
        scratch->place[slot] = place;
        scratch->vel[slot] = (Spatial){0};
        scratch->body_steps[slot] = (BodyStep){.origin = place};
        if (needs_rotation(world, slot)) {
            scratch->body_steps[slot].rotation = rotation_from_degrees(pose.angle);
        }
    }
}

void scratch_prepare(World *world) {
    if (!world->scratch) {
        world->scratch = scratch_create();
    }
    if (world->stale & STALE_JOINTS) {
        linkages_find(world);
        filter_plan(world);
        compounds_plan(&world->scratch->forces->compounds, world);
    }
    if (world->stale & STALE_BODIES) {
        make_room(world->scratch, world->bodies.count);
        load_resting_bodies(world);
        islands_forget(world);
        regions_make_steps(world);
        broad_add_resting(world);
        regions_list_all(world);
    }
    if (world->stale & STALE_SEAMS) {
        seams_find(world);
    }
    world->stale = 0;
}
