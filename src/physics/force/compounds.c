#include "compounds.h"

#include "ticklab/base/sets.h"

static int compare_members(const void *left, const void *right) {
    const Welded *const a = left;
    const Welded *const b = right;
    return a->compound != b->compound ? ORDER_OF(a->compound, b->compound)
                                      : ORDER_OF(a->slot, b->slot);
}

static Slot unless_fixed(const World *world, Slot slot) {
    return collider_is_dynamic(&world->colliders.items[slot]) ? slot : GROUND;
}

Slot *compounds_find(const World *world, WeldTest *counts) {
    Slot *const firsts = sets_create(slot_count(world));
    for (size_t i = 0; i < world->links.count; i++) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_WELD && counts(world, link)) {
            sets_join(firsts, unless_fixed(world, link->a), unless_fixed(world, link->b));
        }
    }
    for (Slot slot = 0; slot < slot_count(world); slot++) {
        firsts[slot] = sets_find(firsts, slot);
    }
    return firsts;
}

/* A weld that can break has to feel what it bears. */
static bool is_unbreakable(const World *world __attribute__((unused)), const LinkState *weld) {
    return weld->strength == 0;
}

void compounds_plan(Compounds *compounds, const World *world) {
    compounds->count = 0;
    if (world->weld_count == 0) {
        return;
    }
    Slot *const firsts = compounds_find(world, is_unbreakable);
    bool *const has_others = memory_alloc(world->bodies.count, sizeof *has_others);
    /* Backwards, so that a first member comes after the others. */
    for (Slot slot = slot_count(world) - 1; slot > GROUND; slot--) {
        if (firsts[slot] != slot || has_others[slot]) {
            has_others[firsts[slot]] = true;
            ARRAY_PUSH(*compounds, (Welded){firsts[slot], slot});
        }
    }
    ARRAY_SORT(*compounds, compare_members);
    FREE_ALL(firsts, has_others);
}

static Vec2 centre_of_mass(const World *world, const Welded *members, size_t count,
                           const Spatial *place, double *mass) {
    Vec2 moment = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const double own = 1 / world->colliders.items[members[i].slot].inv_mass;
        moment = vec_add_scaled(moment, spatial_linear(place[members[i].slot]), own);
        *mass += own;
    }
    return vec_scale(moment, 1 / *mass);
}

static void share(const World *world, const Welded *members, size_t count, const Spatial *place,
                  Spatial *field) {
    double mass = 0;
    const Vec2 centre = centre_of_mass(world, members, count, place, &mass);
    Vec2 force = {0, 0};
    double torque = 0;
    double inertia = 0;
    for (size_t i = 0; i < count; i++) {
        const Slot slot = members[i].slot;
        const Collider *const collider = &world->colliders.items[slot];
        const Vec2 arm = vec_sub(spatial_linear(place[slot]), centre);
        const Vec2 own_force = vec_scale(spatial_linear(field[slot]), 1 / collider->inv_mass);
        const double own_inertia = inverse_or_zero(collider->inv_inertia);
        force = vec_add(force, own_force);
        torque += vec_cross(arm, own_force) + field[slot].angle * own_inertia;
        inertia += own_inertia + vec_dot(arm, arm) / collider->inv_mass;
    }
    const Spatial whole =
        spatial_of(vec_scale(force, 1 / mass), inertia > 0 ? torque / inertia : 0);
    for (size_t i = 0; i < count; i++) {
        const Slot slot = members[i].slot;
        field[slot] = spatial_of(velocity_at(whole, vec_sub(spatial_linear(place[slot]), centre)),
                                 world->colliders.items[slot].inv_inertia > 0 ? whole.angle : 0);
    }
}

void compounds_share(const Compounds *compounds, const World *world, const Spatial *place,
                     Spatial *field) {
    for (size_t first = 0, count = 0; first < compounds->count; first += count) {
        const Welded *const members = &compounds->items[first];
        count = 1;
        while (members->compound != GROUND && first + count < compounds->count &&
               members[count].compound == members->compound) {
            count++;
        }
        if (members->compound == GROUND) {
            field[members->slot] = (Spatial){0};
        } else {
            share(world, members, count, place, field);
        }
    }
}
