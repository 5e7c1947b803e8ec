/* Adding and removing bodies. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

#include "physics/collision/broad.h"
#include "physics/collision/collision.h"
#include "physics/query/cache.h"
#include "regions.h"
#include "shape.h"

static double mass_of(const ColdData *cold, BodyType type, double extent) {
    if (cold->mass > 0 || type == BODY_STATIC) {
        return cold->mass;
    }
    return clamp(extent > 0 ? cold->density * extent : 1, LEAST_MASS, MOST_MASS);
}

void body_note_velocity(World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    const bool moving = !vec_is_zero(body->vel) || body->spin != 0;
    const bool awake = body->type == BODY_DYNAMIC || (body->type == BODY_KINEMATIC && moving);
    if (awake != world->colliders.items[slot].awake) {
        world->colliders.items[slot].awake = awake;
        body_note_change(world, slot);
    }
}

void body_take_type(World *world, Slot slot, BodyType type) {
    Body *const body = &world->bodies.items[slot];
    Collider *const collider = &world->colliders.items[slot];
    const ShapeMeasures measures = shape_measure(&body->shape);
    scenery_note_change(world, slot);
    body->type = type;
    body->reach = measures.arm + measures.radius;
    body->mass = mass_of(&world->cold_data.items[slot], type, measures.extent);
    if (type == BODY_STATIC) {
        body->vel = (Vec2){0, 0};
        body->spin = 0;
    }
    const bool dynamic = type == BODY_DYNAMIC;
    const bool bare_line = collider->corner_count == 2 && measures.radius == 0;
    const double mass = clamp(body->mass, LEAST_MASS, MOST_MASS);
    collider->inv_mass = dynamic ? 1 / mass : 0;
    collider->inv_inertia =
        dynamic && measures.gyration > 0 ? 1 / max_of(mass * measures.gyration, LEAST_MASS) : 0;
    collider->may_be_direct = dynamic;
    collider->arm = measures.arm;
    collider->radius = dynamic && bare_line ? LINE_SKIN * 2 * measures.arm : measures.radius;
    collider->size = dynamic ? measures.size : HUGE_VAL;
    collider->collides = body->reach > 0;
    collider->needs_bounds = collider->collides;
    body_note_velocity(world, slot);
    regions_admit(world, slot);
    body_note_change(world, slot);
}

static Collider collider_for(World *world, const BodyDef *def) {
    Corner outline[MAX_POLYGON_POINTS];
    const int32_t count = shape_outline(&def->shape, outline);
    const Collider collider = {.bounce = def->bounce,
                               .sqrt_friction = sqrt(def->friction),
                               .first_corner = (int32_t)world->corners.count,
                               .corner_count = (uint8_t)count,
                               .is_box = def->shape.kind == SHAPE_BOX && count == 4,
                               .was_pressed = true};
    for (int32_t i = 0; i < count; i++) {
        ARRAY_PUSH(world->corners, outline[i]);
    }
    return collider;
}

BodyIndex world_add_body(World *world, const BodyDef *def) {
    if (world_body_count(world) - world->removed_count >= MAX_BODIES) {
        world->status.condition = WORLD_TOO_MANY_BODIES;
        return NO_BODY;
    }
    const Slot slot = slot_count(world);
    ARRAY_PUSH(world->bodies, (Body){.type = def->type,
                                     .pose = def->pose,
                                     .vel = def->vel,
                                     .spin = def->spin,
                                     .prev = def->pose,
                                     .name = def->name,
                                     .shape = def->shape,
                                     .look = def->look});
    ARRAY_PUSH(world->colliders, collider_for(world, def));
    ARRAY_PUSH(world->cold_data, (ColdData){.mass = def->mass,
                                            .density = def->density,
                                            .life = def->life,
                                            .group = def->group,
                                            .force = def->force,
                                            .rest = def->pose});
    ARRAY_PUSH(world->proxies, (Proxy){EMPTY_BOX, END_OF_LIST, END_OF_LIST, NO_REGION});
    body_take_type(world, slot, def->type);
    directory_add(world, slot);
    world->has_forces |= !vec_is_zero(def->force);
    world->has_groups |= def->group != NULL;
    return slot - 1;
}

static void move_body(World *world, Slot from, Slot to, size_t *corner_count) {
    Collider collider = world->colliders.items[from];
    if (collider.corner_count > 0) {
        memmove(&world->corners.items[*corner_count], &world->corners.items[collider.first_corner],
                collider.corner_count * sizeof(Corner));
    }
    collider.first_corner = (int32_t)*corner_count;
    *corner_count += collider.corner_count;
    world->colliders.items[to] = collider;
    if (from != to) {
        world->bodies.items[to] = world->bodies.items[from];
        world->cold_data.items[to] = world->cold_data.items[from];
        world->proxies.items[to] = world->proxies.items[from];
    }
}

/* Closes the gaps, and writes the new slots into `moved`. */
static void compact_bodies(World *world, Slot first, Slot *moved) {
    Slot count = first;
    size_t corner_count = (size_t)world->colliders.items[first].first_corner;
    for (Slot slot = first; slot < slot_count(world); slot++) {
        moved[slot - first] = world->cold_data.items[slot].removed ? END_OF_LIST : count;
        if (moved[slot - first] != END_OF_LIST) {
            move_body(world, slot, count++, &corner_count);
        }
    }
    world->bodies.count = world->colliders.count = world->cold_data.count = world->proxies.count =
        (size_t)count;
    world->corners.count = corner_count;
}

void world_remove_body(World *world, BodyIndex body) {
    ColdData *const cold = &world->cold_data.items[body + 1];
    sleep_wake_around(world, body + 1);
    scenery_note_change(world, body + 1);
    world->first_removed =
        world->removed_count == 0 ? body + 1 : int_min(world->first_removed, body + 1);
    cold->life = 0;
    world->removed_count++;
    cold->removed = true;
}

/* Only the bodies after the first removed one are renumbered. An emitter's are the newest, so
 * removing those is cheap. */
void world_sweep(World *world) {
    if (world->has_removed_links) {
        links_break(world);
    }
    if (world->removed_count == 0) {
        return;
    }
    const Slot first = world->first_removed;
    bool any_linked = false;
    bool any_asleep = false;
    for (Slot slot = first; slot < slot_count(world); slot++) {
        any_linked |= world->proxies.items[slot].first_link != END_OF_LIST;
        any_asleep |= world->bodies.items[slot].asleep;
    }
    Slot *const moved = memory_alloc((size_t)(slot_count(world) - first), sizeof *moved);
    const Renumbering renumbering = {first, moved};
    const int32_t first_pair = pairs_unlist(world, first);
    directory_remove(world, first);
    compact_bodies(world, first, moved);
    directory_add(world, first);
    pairs_renumber(world, first_pair, renumbering);
    bodies_note_changes_from(world, first);
    for (Slot slot = 1; slot < slot_count(world) && any_asleep; slot++) {
        ColdData *const cold = &world->cold_data.items[slot];
        cold->next_sleeper = new_slot(renumbering, cold->next_sleeper);
    }
    const Slot grabbed = new_slot(renumbering, world->grab.body + 1);
    world->grab.body = grabbed == END_OF_LIST ? NO_BODY : grabbed - 1;
    if (any_linked) {
        links_renumber(world, renumbering);
    }
    if (world->scratch) {
        broad_renumber(world->scratch->broad, renumbering);
        regions_unlist(world, first, first_pair);
    }
    world->first_mortal = int_min(world->first_mortal, first);
    world->removed_count = 0;
    cache_note_bulk_change(world);
    free(moved);
}

void bodies_age(World *world, double dt) {
    for (Slot slot = world->first_mortal; slot < slot_count(world); slot++) {
        double *const life = &world->cold_data.items[slot].life;
        world->first_mortal += slot == world->first_mortal && !(*life > 0);
        if (*life > 0 && *life - dt <= TIME_ROUNDING) {
            world_remove_body(world, slot - 1);
        } else if (*life > 0) {
            *life -= dt;
        }
    }
    world_sweep(world);
}
