/* Impacts that strike one body at one moment, as when it lands squarely on two supports.
 *
 * One after the other, the first would turn the body and, with friction, send it sideways. So they
 * are solved as one system, together with whatever those bodies are pressed against. */
#include "internal.h"

#include "physics/collision/collision.h"
#include "physics/collision/roles.h"
#include "physics/islands.h"
#include "physics/matrix/system.h"

typedef struct {
    Cluster *cluster;
    World *world;
    double time, inv_step;
    double speed, bounce; /* of the first blow */
    bool pinches;
    int blows, pairs;
    bool refused;
} Gathering;

void cluster_free(Cluster *cluster) {
    system_free(&cluster->system);
    free(cluster->node_of.items);
}

static int32_t node_for(Gathering *gathering, Slot slot, Spatial vel) {
    System *const system = &gathering->cluster->system;
    const int32_t node = system_node(system, gathering->world, &gathering->cluster->node_of, slot);
    system->nodes.items[node].free = system->nodes.items[node].vel = spatial_motion(vel);
    return node;
}

static void add_touch(Gathering *gathering, const Pair *pair, const Moment *moment) {
    System *const system = &gathering->cluster->system;
    const double size = pair_size(gathering->world, pair);
    const int32_t a = node_for(gathering, pair->a, moment->vel_a);
    const int32_t b = node_for(gathering, pair->b, moment->vel_b);
    int points = 0;
    for (int i = 0; i < moment->manifold.count; i++) {
        if (moment->manifold.points[i].gap <= SLOP * size) {
            system_add_point(system, a, b, &moment->manifold, i);
            points++;
        }
    }
    system_add_friction(system, &moment->manifold, points, pair_friction(gathering->world, pair),
                        size);
    gathering->pairs++;
}

static bool touches(const Manifold *manifold, double slop) {
    return (manifold->count > 0 && manifold->points[0].gap <= slop) ||
           (manifold->count > 1 && manifold->points[1].gap <= slop);
}

/* Adds the pair if it touches. The cluster is refused if its blows differ in bounce, which could
 * add energy. A resting pair that can bounce is left out, and passes the blow on afterwards. A
 * pinch is excepted from both, since in turn its light body would rattle to and fro. */
static void consider(Gathering *gathering, const Pair *pair) {
    World *const world = gathering->world;
    const double slop = SLOP * pair_size(world, pair);
    Moment moment;
    sweep_moment(&moment, world, pair, gathering->time, gathering->inv_step);
    *island_effort(world, dynamic_end(world, pair->a, pair->b)) -= EFFORT_OF_A_STRIDE;
    if (!touches(&moment.manifold, slop)) {
        return;
    }
    const double approach = moment_approach(&moment, slop);
    const bool is_blow = approach > FAINT_BLOW * gathering->speed;
    if (is_blow) {
        touch_note_hit(world, pair);
        gathering->blows++;
        gathering->refused |=
            !gathering->pinches &&
            rule_on_impact(world, pair, moment.manifold.normal, approach).bounce !=
                gathering->bounce;
    }
    if (is_blow || gathering->pinches || pair_bounce(world, pair) == 0) {
        add_touch(gathering, pair, &moment);
    }
}

/* Whether the pairs of this body have all been considered, when it is the turn of node `now`. */
static bool is_done(const Cluster *cluster, Slot slot, size_t now) {
    const size_t node =
        (size_t)slot < cluster->node_of.count ? (size_t)cluster->node_of.items[slot] : now;
    return node < now && cluster->system.nodes.items[node].slot == slot &&
           cluster->system.nodes.items[node].mass > 0;
}

/* Breadth first through dynamic bodies. A linkage can share only a single impact, so a body of one
 * refuses the cluster. */
static void gather(Gathering *gathering) {
    const World *const world = gathering->world;
    const System *const system = &gathering->cluster->system;
    for (size_t next = 0; next < system->nodes.count && !gathering->refused; next++) {
        const Slot slot = system->nodes.items[next].slot;
        if (system->nodes.items[next].mass == 0) {
            continue;
        }
        gathering->refused =
            joints_can_pass_on(world, slot) || world->scratch->body_steps[slot].stopped;
        for (int32_t i = world->proxies.items[slot].first_pair;
             i != END_OF_LIST && !gathering->refused; i = pair_next(&world->pairs.items[i], slot)) {
            const Pair *const pair = &world->pairs.items[i];
            if (!is_done(gathering->cluster, pair_other(pair, slot), next)) {
                consider(gathering, pair);
            }
            gathering->refused |=
                system->nodes.count > MOST_RESPONDING || gathering->pairs > MOST_CLUSTER_PAIRS;
        }
    }
}

/* Whether it is just two blows through the bodies' centres, in line or at right angles. Those give
 * the same result one after the other. Each has two equations: its push and its friction. */
static bool is_separable(const System *system) {
    const Equation *const equations = system->equations.items;
    if (system->equations.count != 4) {
        return false;
    }
    for (int i = 0; i < 4; i += 2) {
        if ((system->nodes.items[equations[i].a].mass > 0 && equations[i].jacobian.lever_a != 0) ||
            (system->nodes.items[equations[i].b].mass > 0 && equations[i].jacobian.lever_b != 0)) {
            return false;
        }
    }
    const Vec2 first = equations[0].jacobian.axis;
    const Vec2 second = equations[2].jacobian.axis;
    return fabs(vec_dot(first, second) * vec_cross(first, second)) <= NORMAL_ROUNDING;
}

/* Each round starts from the impulses of the last, which makes the springs rigid in the end: the
 * method of multipliers. Returns how many it took. */
static int converge(System *system, double tolerance) {
    for (int round = 0; round < MOST_CLUSTER_ROUNDS; round++) {
        bool settled = system_solve(system);
        for (size_t i = 0; i < system->equations.count; i++) {
            system->equations.items[i].base = system->equations.items[i].impulse;
        }
        for (size_t i = 0; i < system->nodes.count; i++) {
            const Spatial step = system->nodes.items[i].step;
            settled = settled && fabs(step.x) + fabs(step.y) <= tolerance;
        }
        if (settled) {
            return round + 1;
        }
    }
    system_settle(system);
    return MOST_CLUSTER_ROUNDS;
}

/* As in bounce.c: goes on beyond the stop by the share `bounce`, and leaves only friction to find.
 */
static void mirror(System *system, double bounce) {
    for (Node *node = system->nodes.items; node < system->nodes.items + system->nodes.count;
         node++) {
        node->free = node->vel =
            spatial_add_scaled(node->vel, spatial_sub(node->vel, node->free), bounce);
    }
    double pressure = 0;
    for (Equation *equation = system->equations.items;
         equation < system->equations.items + system->equations.count; equation++) {
        equation->error = equation_speed(system, equation);
        if (equation->kind == EQUATION_PUSH) {
            pressure += equation->impulse * (1 + bounce);
            equation->kind = EQUATION_STIFFEN;
            equation->weight = 0;
        } else {
            equation->limit = equation->friction * pressure;
            pressure = 0;
        }
    }
}

static void set_friction(System *system, EquationKind kind) {
    for (size_t i = 0; i < system->equations.count; i++) {
        Equation *const equation = &system->equations.items[i];
        equation->kind = equation->points > 0 ? (uint8_t)kind : equation->kind;
    }
}

/* Friction waits, with a limit of 0, until it is known which points bear the blow. Returns the
 * rounds. */
static int solve(System *system, double bounce, double tolerance) {
    system_stiffen(system, CLUSTER_STIFFNESS);
    for (size_t i = 0; i < system->equations.count; i++) {
        Equation *const equation = &system->equations.items[i];
        equation->error = equation_speed(system, equation);
        equation->active = true;
    }
    set_friction(system, EQUATION_LIMITED);
    const int rounds = converge(system, tolerance);
    if (bounce > 0) {
        mirror(system, bounce);
    } else {
        set_friction(system, EQUATION_FRICTION);
    }
    return rounds + converge(system, tolerance);
}

/* Pairs that lie in each other tie all the time, since their impacts are all due at once. */
static bool is_fresh_blow(const World *world, const Pair *pair, const Moment *moment,
                          double speed) {
    return moment->manifold.distance >= -FRESH_DEPTH * pair_size(world, pair) &&
           speed > bounce_threshold(world, pair, moment->manifold.normal);
}

/* It also marks the bodies, so that their next impacts in this slice can be clusters too. */
static void fill_response(ImpactResponse *response, const Gathering *gathering) {
    const Scratch *const scratch = gathering->world->scratch;
    const System *const system = &gathering->cluster->system;
    response->count = (int)system->nodes.count;
    for (int i = 0; i < response->count; i++) {
        const Node *const node = &system->nodes.items[i];
        const Spatial before =
            velocity_before(scratch, node->slot, gathering->time, gathering->inv_step);
        response->slots[i] = node->slot;
        response->changes[i] = spatial_sub(node->vel, spatial_motion(before));
        if (node->mass > 0) {
            scratch->body_steps[node->slot].lands = true;
            scratch->body_steps[node->slot].pinched |= gathering->pinches;
        }
    }
}

bool cluster_resolve(Cluster *cluster, ImpactResponse *response, World *world, int32_t pair_index,
                     const Moment *moment, double bounce, double inv_step) {
    const Pair *const pair = &world->pairs.items[pair_index];
    const double slop = SLOP * pair_size(world, pair);
    const double speed = moment_approach(moment, slop);
    const bool pinches = pair_is_lopsided(world, pair) || is_pinched(world->scratch, pair);
    if (!is_fresh_blow(world, pair, moment, speed) &&
        !(pinches && lands_squarely(world->scratch, pair))) {
        return false;
    }
    System *const system = &cluster->system;
    Gathering gathering = {.cluster = cluster,
                           .world = world,
                           .time = response->time,
                           .inv_step = inv_step,
                           .speed = speed,
                           .bounce = bounce,
                           .pinches = pinches};
    system_clear(system);
    node_for(&gathering, pair->a, moment->vel_a);
    node_for(&gathering, pair->b, moment->vel_b);
    gather(&gathering);
    if (gathering.refused || gathering.blows < 2 || is_separable(system) ||
        !system_order(system, CLUSTER_STEPS)) {
        return false;
    }
    const int64_t rounds = solve(system, bounce, CLUSTER_TOLERANCE * gathering.speed);
    *island_effort(world, dynamic_end(world, pair->a, pair->b)) -=
        rounds * (int64_t)(system->matrix.count + EFFORT_OF_A_STRIDE * system->equations.count);
    fill_response(response, &gathering);
    return true;
}
