/* The impulses of one impact. */
#include "internal.h"

enum { SLIDE = 2, DIRECTION_COUNT = 3 };

/* An impact has up to three unknowns: an impulse at each point, and one of friction. */
typedef struct {
    Spatial on_a[DIRECTION_COUNT], on_b[DIRECTION_COUNT]; /* a unit impulse, with its torque */
    double mobility[DIRECTION_COUNT][DIRECTION_COUNT];    /* the speed of one, from another */
    double speed[DIRECTION_COUNT];
    double impulse[DIRECTION_COUNT];
    int point_count;
} Impact;

static double spatial_dot(Spatial a, Spatial b) {
    return a.x * b.x + a.y * b.y + a.angle * b.angle;
}

static Spatial over_mass(const Collider *collider, Spatial impulse) {
    return spatial_of(vec_scale(spatial_linear(impulse), collider->inv_mass),
                      impulse.angle * collider->inv_inertia);
}

static void set_direction(Impact *impact, int index, const Moment *moment, Vec2 axis,
                          double lever_a, double lever_b) {
    impact->on_a[index] = spatial_of(vec_scale(axis, -1), -lever_a);
    impact->on_b[index] = spatial_of(axis, lever_b);
    impact->speed[index] = spatial_dot(impact->on_a[index], moment->vel_a) +
                           spatial_dot(impact->on_b[index], moment->vel_b);
    impact->impulse[index] = 0;
}

static void set_directions(Impact *impact, const Moment *moment, double touch) {
    const Manifold *const manifold = &moment->manifold;
    impact->point_count = 0;
    for (int i = 0; i < manifold->count; i++) {
        if (manifold->points[i].gap <= touch) {
            set_direction(impact, impact->point_count++, moment, manifold->normal,
                          manifold->points[i].lever_a, manifold->points[i].lever_b);
        }
    }
    for (int i = impact->point_count; i < SLIDE; i++) {
        set_direction(impact, i, moment, (Vec2){0, 0}, 0, 0);
    }
    set_direction(impact, SLIDE, moment, vec_perp(manifold->normal), manifold->slide_lever_a,
                  manifold->slide_lever_b);
}

static void measure_mobility(Impact *impact, const Collider *a, const Collider *b) {
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        const Spatial on_a = over_mass(a, impact->on_a[i]);
        const Spatial on_b = over_mass(b, impact->on_b[i]);
        for (int j = 0; j <= i; j++) {
            impact->mobility[i][j] = impact->mobility[j][i] =
                spatial_dot(impact->on_a[j], on_a) + spatial_dot(impact->on_b[j], on_b);
        }
    }
}

static void set_impulse(Impact *impact, int index, double impulse) {
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        impact->speed[i] += impact->mobility[i][index] * (impulse - impact->impulse[index]);
    }
    impact->impulse[index] = impulse;
}

static double impulse_to_stop(const Impact *impact, int index) {
    const double mobility = impact->mobility[index][index];
    return impact->impulse[index] - (mobility > 0 ? impact->speed[index] / mobility : 0);
}

/* Stops the approach at both points at once, as solve_normal does in simd/template_contacts.h. */
static void stop_approach(Impact *impact) {
    if (impact->point_count == 2) {
        const double share = impact->mobility[0][1] / impact->mobility[0][0];
        const double joint_mobility = impact->mobility[1][1] - share * impact->mobility[0][1];
        if (joint_mobility > LEAST_BLOCK_MOBILITY * impact->mobility[1][1]) {
            const double joint_speed = impact->speed[1] - share * impact->speed[0];
            set_impulse(impact, 1, max_of(impact->impulse[1] - joint_speed / joint_mobility, 0));
        }
    }
    for (int i = 0; i < impact->point_count; i++) {
        set_impulse(impact, i, max_of(impulse_to_stop(impact, i), 0));
    }
}

static void apply_friction(Impact *impact, double friction) {
    const double limit = friction * (impact->impulse[0] + impact->impulse[1]);
    set_impulse(impact, SLIDE, clamp(impulse_to_stop(impact, SLIDE), -limit, limit));
}

/* Stopping the approach projects the velocities, in the measure of kinetic energy, so going on by
 * as much again reflects them and keeps that energy. Friction then only takes some away. */
static void solve(Impact *impact, double bounce, double friction) {
    stop_approach(impact);
    for (int i = 0; i < impact->point_count; i++) {
        set_impulse(impact, i, impact->impulse[i] * (1 + bounce));
    }
    apply_friction(impact, friction);
    const bool coupled = impact->mobility[0][SLIDE] != 0 || impact->point_count == 2;
    for (int round = 0; round < STICKING_ROUNDS && bounce == 0 && friction > 0 && coupled;
         round++) {
        stop_approach(impact);
        apply_friction(impact, friction);
    }
}

void bounce_resolve(ImpactResponse *response, const World *world, const Pair *pair,
                    const Moment *moment, double touch, double bounce) {
    Impact impact;
    set_directions(&impact, moment, touch);
    const Collider *const a = &world->colliders.items[pair->a];
    const Collider *const b = &world->colliders.items[pair->b];
    measure_mobility(&impact, a, b);
    solve(&impact, bounce, pair_friction(world, pair));
    Spatial on_a = {0};
    Spatial on_b = {0};
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        on_a = spatial_add_scaled(on_a, impact.on_a[i], impact.impulse[i]);
        on_b = spatial_add_scaled(on_b, impact.on_b[i], impact.impulse[i]);
    }
    response->count = 2;
    response->slots[0] = pair->a;
    response->slots[1] = pair->b;
    response->changes[0] = over_mass(a, on_a);
    response->changes[1] = over_mass(b, on_b);
}
