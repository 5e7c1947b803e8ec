/* The forces that an integrator steps: gravity, drag, springs, attraction and the rules'. */
#ifndef PHYSICS_FORCE_FORCES_H
#define PHYSICS_FORCE_FORCES_H

#include "attraction.h"
#include "physics/direct/assembly.h"
#include "physics/scratch.h"

typedef ARRAY_OF(Spatial) SpatialList;

/* The lists are by slot. */
typedef struct Forces {
    SpatialList field; /* accelerations by all but gravity and drag */
    SpatialList mean_vel, mean_accel, stage_place, stage_vel; /* of RK4 */
    Attraction attraction;
    SpatialList kicks; /* the corrections that end a tick */
    Assembly assembly; /* the memory in which project_kicks works */
} Forces;

void forces_destroy(Forces *forces);
/* The magnitude of a spring's force, between steps. */
double forces_spring_tension(const World *world, const LinkState *spring);

static inline bool forces_have_field(const World *world) {
    return world->spring_count > 0 || world->def.attraction != 0 || world->has_forces;
}

/* Finds the field for bodies at these places and velocities, given by slot. */
void forces_evaluate(World *world, const Spatial *place, const Spatial *vel);

/* A body's acceleration at this velocity, in the field last evaluated. */
static inline Spatial forces_on(const World *world, Slot slot, Spatial vel) {
    if (!collider_is_dynamic(&world->colliders.items[slot])) {
        return (Spatial){0};
    }
    const WorldDef *const def = &world->def;
    const Spatial accel =
        spatial_of(vec_add_scaled(def->gravity, spatial_linear(vel), -def->drag), 0);
    return forces_have_field(world)
               ? spatial_add_scaled(accel, world->scratch->forces->field.items[slot], 1)
               : accel;
}

/* integrate.c */

/* Loads each awake body's place, velocity and acceleration. */
void integrate_begin(World *world, double dt);
/* Writes the results into the bodies, or sets the status for one that has blown up. */
void integrate_end(World *world, double dt);

#endif
