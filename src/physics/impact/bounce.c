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

/* Fills the response with what these impulses do. */
static void respond(ImpactResponse *response, World *world, Spatial on_a, Spatial on_b,
                    bool through_joints) {
    response->count = 2;
    response->work = 0;
    response->changes[0] = over_mass(&world->colliders.items[response->slots[0]], on_a);
    response->changes[1] = over_mass(&world->colliders.items[response->slots[1]], on_b);
    if (through_joints) {
        joints_pass_on(world, response);
    }
}

static void measure_mobility(Impact *impact, ImpactResponse *response, World *world,
                             bool through_joints) {
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        const bool used = i < impact->point_count || i == SLIDE;
        respond(response, world, impact->on_a[i], impact->on_b[i], through_joints && used);
        impact->speed[i] += response->work;
        for (int j = 0; j < DIRECTION_COUNT; j++) {
            impact->mobility[j][i] = spatial_dot(impact->on_a[j], response->changes[0]) +
                                     spatial_dot(impact->on_b[j], response->changes[1]);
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
static void compress(Impact *impact) {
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

static void rub(Impact *impact, double friction) {
    const double limit = friction * (impact->impulse[0] + impact->impulse[1]);
    set_impulse(impact, SLIDE, clamp(impulse_to_stop(impact, SLIDE), -limit, limit));
}

/* Stopping the approach projects the velocities, in the measure of kinetic energy, so going on by
 * as much again reflects them and keeps that energy. Friction then only takes some away. */
static void solve(Impact *impact, double bounce, double friction) {
    compress(impact);
    for (int i = 0; i < impact->point_count; i++) {
        set_impulse(impact, i, impact->impulse[i] * (1 + bounce));
    }
    rub(impact, friction);
    const bool coupled = impact->mobility[0][SLIDE] != 0 || impact->point_count == 2;
    for (int round = 0; round < STICKING_ROUNDS && bounce == 0 && friction > 0 && coupled;
         round++) {
        compress(impact);
        rub(impact, friction);
    }
}

void bounce_resolve(ImpactResponse *response, World *world, const Pair *pair, const Moment *moment,
                    double touch, double bounce) {
    Impact impact;
    set_directions(&impact, moment, touch);
    response->slots[0] = pair->a;
    response->slots[1] = pair->b;
    bool through_joints = joints_can_pass_on(world, pair->a) || joints_can_pass_on(world, pair->b);
    measure_mobility(&impact, response, world, through_joints);
    /* Where the joints leave no way to yield, it is they that must give. */
    const double inv_masses =
        world->colliders.items[pair->a].inv_mass + world->colliders.items[pair->b].inv_mass;
    if (through_joints &&
        min_of(impact.mobility[0][0],
               impact.mobility[impact.point_count == 2][impact.point_count == 2]) <
            LEAST_JOINTED_MOBILITY * inv_masses) {
        through_joints = false;
        set_directions(&impact, moment, touch);
        measure_mobility(&impact, response, world, false);
    }
    solve(&impact, bounce, pair_friction(world, pair));
    Spatial on_a = {0};
    Spatial on_b = {0};
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        on_a = spatial_add_scaled(on_a, impact.on_a[i], impact.impulse[i]);
        on_b = spatial_add_scaled(on_b, impact.on_b[i], impact.impulse[i]);
    }
    respond(response, world, on_a, on_b, through_joints);
}
