#include "attraction.h"

#include <string.h>

#include "barnes_hut.h"

enum { MASS_COLUMNS = 5 };

void attraction_free(Attraction *attraction) {
    FREE_ALL(attraction->values.items, attraction->slots.items);
}

static void list_masses(IndexList *slots, const World *world, bool dynamic) {
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Body *const body = &world->bodies.items[slot];
        if (body->mass > 0 && (body->type == BODY_DYNAMIC) == dynamic) {
            ARRAY_PUSH(*slots, slot);
        }
    }
}

static void lay_out(Attraction *attraction, const World *world) {
    attraction->slots.count = 0;
    list_masses(&attraction->slots, world, false);
    const size_t first_dynamic = attraction->slots.count;
    list_masses(&attraction->slots, world, true);

    Masses *const masses = &attraction->masses;
    const size_t count = attraction->slots.count;
    const double softening = world->def.softening * world->def.softening;
    if (masses->x && count == masses->count && first_dynamic == masses->first_dynamic &&
        softening == masses->softening) {
        return;
    }
    const size_t stride = count + QUAD;
    double *const values = ARRAY_RESERVE(attraction->values, MASS_COLUMNS * stride);
    memset(values, 0, MASS_COLUMNS * stride * sizeof *values);
    *masses = (Masses){values,
                       values + stride,
                       values + 2 * stride,
                       values + 3 * stride,
                       values + 4 * stride,
                       count,
                       first_dynamic,
                       softening};
    attraction->summed = false;
}

static void set_mass(Attraction *attraction, size_t i, Vec2 pos, double mass) {
    const Masses *const masses = &attraction->masses;
    if (masses->x[i] != pos.x || masses->y[i] != pos.y || masses->mass[i] != mass) {
        attraction->summed = false;
    }
    masses->x[i] = pos.x;
    masses->y[i] = pos.y;
    masses->mass[i] = mass;
}

void attraction_apply(Attraction *attraction, const World *world, const Spatial *place,
                      Spatial *field) {
    lay_out(attraction, world);
    const Masses *const masses = &attraction->masses;
    const Slot *const slots = attraction->slots.items;
    for (size_t i = 0; i < masses->count; i++) {
        set_mass(attraction, i, spatial_linear(place[slots[i]]),
                 world->bodies.items[slots[i]].mass);
    }
    /* Verlet's second sum of one tick serves as the first of the next. */
    if (!attraction->summed) {
        if (masses->count <= MOST_EXACT_ATTRACTORS) {
            kernels_in_use()->sum_pulls(masses);
        } else {
            barnes_hut_sum_pulls(masses);
        }
        attraction->summed = true;
    }
    for (size_t i = masses->first_dynamic; i < masses->count; i++) {
        field[slots[i]].x += world->def.attraction * masses->pull_x[i];
        field[slots[i]].y += world->def.attraction * masses->pull_y[i];
    }
}

double attraction_energy(const World *world) {
    if (world->def.attraction == 0) {
        return 0;
    }
    Attraction attraction = {0};
    lay_out(&attraction, world);
    const Masses *const masses = &attraction.masses;
    for (size_t i = 0; i < masses->count; i++) {
        const Body *const body = &world->bodies.items[attraction.slots.items[i]];
        set_mass(&attraction, i, body->pose.pos, body->mass);
    }
    const double binding = masses->count <= MOST_EXACT_ATTRACTORS
                               ? kernels_in_use()->sum_binding(masses)
                               : barnes_hut_sum_binding(masses);
    attraction_free(&attraction);
    return -world->def.attraction * binding;
}
