/* An impact that the direct solver resolves, together with all that takes part in it: the joints of
 * the bodies, what they are pressed against, and what else strikes them at the same moment.
 *
 * A body that lands squarely on two supports is the simplest case. One after the other, the first
 * impact would turn the body and, with friction, send it sideways. */
#include "internal.h"

#include "physics/collision/collision.h"
#include "physics/collision/roles.h"
#include "physics/islands.h"

/* The state of the search for what takes part in an impact. */
typedef struct {
    Cluster *cluster;
    World *world;
    const Pair *first;
    double time, inv_step;
    double speed, bounce; /* of the first impact */
    bool pinches;
    bool held;    /* see is_held */
    bool alone;   /* only the first pair and the joints take part */
    int impacts;  /* other pairs that strike at this moment */
    bool refused; /* the search has found a reason not to solve them together */
} Gathering;

void cluster_free(Cluster *cluster) {
    assembly_free(&cluster->assembly);
    free(cluster->touches.items);
}

/* A linkage in a crowd takes no part, since impacts are many there and no one of them matters. */
static bool includes_joints(const World *world, Slot slot) {
    const Linkage *const linkage = linkage_of(world, slot);
    return linkage && world->colliders.items[slot].may_be_direct && !linkage->is_net &&
           linkage->member_count < LONG_LINKAGE;
}

/* Whether the direct solver holds the body. Its next step would undo an impact that moved this body
 * alone. */
static bool is_held(const World *world, Slot slot) {
    return linkage_of(world, slot) ? includes_joints(world, slot)
                                   : world->scratch->body_steps[slot].direct;
}

/* Adding one body of a linkage adds all of its bodies and joints. */
static void add_body(Gathering *gathering, Slot slot) {
    Assembly *const assembly = &gathering->cluster->assembly;
    const size_t count = assembly->dynamic.count;
    if (!collider_is_dynamic(&gathering->world->colliders.items[slot])) {
        return;
    }
    assembly_add_body(assembly, gathering->world, slot);
    if (assembly->dynamic.count > count && includes_joints(gathering->world, slot)) {
        assembly_add_linkage(assembly, gathering->world, linkage_of(gathering->world, slot));
    }
}

static void add_touch(Gathering *gathering, const Pair *pair, const Manifold *manifold) {
    add_body(gathering, pair->a);
    add_body(gathering, pair->b);
    ARRAY_PUSH(gathering->cluster->touches, (Touch){*manifold, pair});
}

static bool touches(const Manifold *manifold, double slop) {
    return (manifold->count > 0 && manifold->points[0].gap <= slop) ||
           (manifold->count > 1 && manifold->points[1].gap <= slop);
}

/* Adds the pair if it touches, with two exceptions. Impacts that differ in bounce are resolved one
 * by one, since solving them together could add energy. A resting pair that can bounce gets its
 * impact afterwards. Neither applies to a pinch, whose light body would then rattle to and fro. */
static void consider(Gathering *gathering, const Pair *pair) {
    World *const world = gathering->world;
    const double slop = SLOP * pair_size(world, pair);
    if (pair->role != PAIR_CONTACT &&
        sweep_rules_out(world, pair, gathering->time, gathering->inv_step)) {
        return;
    }
    Moment moment;
    sweep_moment(&moment, world, pair, gathering->time, gathering->inv_step);
    *island_effort(world, dynamic_end(world, pair->a, pair->b)) -= EFFORT_OF_A_STRIDE;
    if (!touches(&moment.manifold, slop)) {
        return;
    }
    const double approach = moment_approach(&moment, slop);
    const bool is_impact = approach > FAINT_IMPACT * gathering->speed;
    if (is_impact) {
        touch_note_hit(world, pair);
        gathering->impacts++;
        gathering->refused |=
            !gathering->pinches &&
            rule_on_impact(world, pair, moment.manifold.normal, approach).bounce !=
                gathering->bounce;
    }
    if (is_impact || gathering->pinches || pair_bounce(world, pair) == 0) {
        add_touch(gathering, pair, &moment.manifold);
    }
}

/* Whether this body's pairs have all been considered, when the search is at the body with index
 * `now`. */
static bool is_done(const Gathering *gathering, Slot slot, size_t now) {
    const size_t index = (size_t)gathering->world->scratch->node_of.items[slot];
    return index < now && gathering->cluster->assembly.dynamic.items[index] == slot;
}

/* Breadth first through dynamic bodies. */
static void gather(Gathering *gathering) {
    const World *const world = gathering->world;
    const System *const system = &gathering->cluster->assembly.system;
    const IndexList *const slots = &gathering->cluster->assembly.dynamic;
    const size_t most_bodies =
        system->equations.count > 0 ? slots->count + MOST_NEIGHBOURS : MOST_RESPONDING;
    for (size_t next = 0; next < slots->count && !gathering->refused; next++) {
        const Slot slot = slots->items[next];
        gathering->refused =
            world->scratch->body_steps[slot].stopped ||
            (system->equations.count > 0 && !world->colliders.items[slot].may_be_direct);
        for (int32_t i = world->proxies.items[slot].first_pair;
             i != END_OF_LIST && !gathering->refused; i = pair_next(&world->pairs.items[i], slot)) {
            const Pair *const pair = &world->pairs.items[i];
            if (pair != gathering->first && !is_done(gathering, pair_other(pair, slot), next)) {
                consider(gathering, pair);
            }
            gathering->refused |= slots->count > most_bodies ||
                                  gathering->cluster->touches.count > MOST_CLUSTER_PAIRS;
        }
    }
}

/* Whether it is just two impacts through the bodies' centres, in line or at right angles. Those
 * give the same result one after the other. Each has two equations: its push and its friction. */
static bool is_separable(const System *system) {
    const Equation *const equations = system->equations.items;
    if (system->equations.count != 4) {
        return false;
    }
    for (int i = 0; i < 4; i += 2) {
        if (((size_t)equations[i].a < system->dynamic_count &&
             equations[i].jacobian.lever_a != 0) ||
            ((size_t)equations[i].b < system->dynamic_count &&
             equations[i].jacobian.lever_b != 0)) {
            return false;
        }
    }
    const Vec2 first = equations[0].jacobian.axis;
    const Vec2 second = equations[2].jacobian.axis;
    return fabs(vec_dot(first, second) * vec_cross(first, second)) <= NORMAL_ROUNDING;
}

/* Builds the cluster's assembly. Returns whether it is worth solving, and can be solved. */
static bool build(Gathering *gathering, const Pair *pair, const Moment *moment, double touch) {
    World *const world = gathering->world;
    Cluster *const cluster = gathering->cluster;
    Assembly *const assembly = &cluster->assembly;
    assembly_clear(assembly);
    cluster->touches.count = 0;
    gathering->refused = false;
    gathering->impacts = 0;
    add_touch(gathering, pair, &moment->manifold);
    if (!gathering->alone) {
        gather(gathering);
    }
    const bool jointed = assembly->rows.count > 0;
    if (gathering->refused || assembly->dynamic.count > MOST_RESPONDING ||
        (gathering->impacts == 0 && !jointed &&
         (!gathering->held || cluster->touches.count == 1))) {
        return false;
    }
    for (size_t i = 0; i < cluster->touches.count; i++) {
        const Touch *const other = &cluster->touches.items[i];
        assembly_add_contact(assembly, world, other->pair, &other->manifold,
                             i == 0 ? touch : SLOP * pair_size(world, other->pair));
    }
    return assembly_order(assembly, world, CLUSTER_COST) &&
           (gathering->held || !is_separable(&assembly->system));
}

/* Each solve starts from the impulses of the last, which makes the springs rigid in the end: the
 * method of multipliers. */
static void converge(System *system, double tolerance) {
    const int32_t last = system->rounds + MOST_CLUSTER_ROUNDS;
    for (bool moving = true; moving && system->rounds < last;) {
        system_solve(system, ROUND_EXACT);
        moving = false;
        for (size_t i = 0; i < system->equations.count; i++) {
            Equation *const equation = &system->equations.items[i];
            const double error = equation->kind == EQUATION_RANGE && equation->side < 0
                                     ? equation->speed - equation->most
                                     : equation->speed - equation->least;
            moving |= equation->weight > 0 && fabs(error) > tolerance;
            equation->base = equation->impulse;
        }
    }
}

/* As in bounce.c: goes beyond the stop by the share `bounce`. Only friction is left to find. */
static void mirror(Assembly *assembly, double bounce) {
    System *const system = &assembly->system;
    for (Node *node = system->nodes.items; node < system->nodes.items + system->dynamic_count;
         node++) {
        node->free = node->vel =
            spatial_add_scaled(node->vel, spatial_sub(node->vel, node->free), bounce);
    }
    double pressure = 0;
    for (size_t i = 0; i < system->equations.count; i++) {
        Equation *const equation = &system->equations.items[i];
        equation->speed = equation_speed(system, equation);
        if (i < assembly->rows.count) {
            /* What the mirror has left of a joint's speed stays, or it would lose energy. */
            equation->least = equation->kind == EQUATION_EXACT ? equation->speed : equation->least;
        } else if (equation->kind == EQUATION_RANGE) {
            pressure += max_of(equation->impulse, 0) * (1 + bounce);
            equation_disable(equation);
        } else {
            equation->limit = equation->friction * pressure;
            pressure = 0;
        }
    }
    system->factored = false;
}

static void set_friction(Assembly *assembly, bool acts) {
    for (size_t i = 0; i < assembly->contacts.count; i++) {
        const AssemblyContact *const contact = &assembly->contacts.items[i];
        assembly->system.equations.items[contact->first_equation + contact->point_count].points =
            (uint8_t)(acts ? contact->point_count : 0);
    }
}

static void start_system(const Gathering *gathering) {
    Assembly *const assembly = &gathering->cluster->assembly;
    System *const system = &assembly->system;
    const Scratch *const scratch = gathering->world->scratch;
    for (size_t i = 0; i < system->nodes.count; i++) {
        Node *const node = &system->nodes.items[i];
        const Slot slot = assembly->bodies.items[i].slot;
        node->free = node->vel =
            velocity_before(scratch, slot, gathering->time, gathering->inv_step);
        assembly->bodies.items[i].now =
            placement_at(gathering->world, slot,
                         place_before(scratch, slot, gathering->time, gathering->inv_step));
    }
    assembly_measure(assembly);
    assembly_set_jacobians(assembly);
    assembly_hold_rows(assembly, gathering->inv_step);
    assembly_stiffen(assembly, RIGID_JOINT,
                     assembly->rows.count > 0 ? RIGID_CONTACT : CLUSTER_STIFFNESS);
}

/* With a bounce, friction waits until it is known which points bear the impact. Returns false if
 * the impact has broken a link. It must then be solved again without that link. */
static bool solve(const Gathering *gathering) {
    Assembly *const assembly = &gathering->cluster->assembly;
    const bool is_rigid_at_once = assembly->rows.count > 0 && gathering->bounce == 0;
    const double tolerance = is_rigid_at_once ? HUGE_VAL : CLUSTER_TOLERANCE * gathering->speed;
    start_system(gathering);
    set_friction(assembly, gathering->bounce == 0);
    system_start(&assembly->system, 0);
    converge(&assembly->system, tolerance);
    /* An impulse counts as a force that lasts for one substep. */
    const double force_factor = (1 + gathering->bounce) / LONGEST_SUBSTEP;
    if (gathering->world->breakable_count > 0 &&
        assembly_break_weakest(assembly, false, force_factor)) {
        /* The solvers of this slice would still hold the bodies by that link. */
        gathering->world->scratch->cut_short = true;
        return false;
    }
    assembly_count_impulses(assembly, 1 + gathering->bounce);
    if (assembly->is_gauged) {
        assembly_gauge_links(assembly, false, force_factor);
    }
    if (gathering->bounce > 0) {
        mirror(assembly, gathering->bounce);
        system_start(&assembly->system, 0);
        converge(&assembly->system, tolerance);
        assembly_count_impulses(assembly, 1);
    }
    return true;
}

/* Whether the pair has only just met. Pairs that overlap always seem to meet at the same moment,
 * since their impacts are all due at once. */
static bool is_fresh_impact(const World *world, const Pair *pair, const Moment *moment,
                            double speed) {
    return moment->manifold.distance >= -FRESH_DEPTH * pair_size(world, pair) &&
           speed > bounce_threshold(world, pair, moment->manifold.normal);
}

/* Writes the changes in velocity. It also marks the bodies, so that their next impacts in this
 * slice can be clusters too. */
static void fill_response(ImpactResponse *response, const Gathering *gathering) {
    const Scratch *const scratch = gathering->world->scratch;
    const Assembly *const assembly = &gathering->cluster->assembly;
    response->count = (int)assembly->system.dynamic_count;
    for (int i = 0; i < response->count; i++) {
        const Slot slot = response->slots[i] = assembly->bodies.items[i].slot;
        const Spatial before = velocity_before(scratch, slot, gathering->time, gathering->inv_step);
        response->changes[i] =
            spatial_motion(spatial_sub(assembly->system.nodes.items[i].vel, before));
        if (gathering->impacts > 0) {
            scratch->body_steps[slot].lands = true;
            scratch->body_steps[slot].pinched |= gathering->pinches;
        }
    }
}

bool cluster_resolve(Cluster *cluster, ImpactResponse *response, World *world, const Pair *pair,
                     const Moment *moment, double touch, double bounce, bool tied,
                     double inv_step) {
    const bool held = is_held(world, pair->a) || is_held(world, pair->b);
    if (!held && !tied &&
        !(lands_squarely(world->scratch, pair) && is_pinched(world->scratch, pair))) {
        return false;
    }
    const double speed = moment_approach(moment, touch);
    const bool pinches = pair_is_lopsided(world, pair) || is_pinched(world->scratch, pair);
    if (!touches(&moment->manifold, touch) ||
        (!held && !is_fresh_impact(world, pair, moment, speed) &&
         !(pinches && lands_squarely(world->scratch, pair)))) {
        return false;
    }
    Gathering gathering = {.cluster = cluster,
                           .world = world,
                           .first = pair,
                           .time = response->time,
                           .inv_step = inv_step,
                           .speed = speed,
                           .bounce = bounce,
                           .pinches = pinches,
                           .held = held};
    for (bool is_solved = false; !is_solved;) {
        gathering.alone = false;
        if (!build(&gathering, pair, moment, touch)) {
            gathering.alone = true;
            if (!held || !build(&gathering, pair, moment, touch)) {
                return false;
            }
        }
        const System *const system = &cluster->assembly.system;
        is_solved = solve(&gathering);
        *island_effort(world, dynamic_end(world, pair->a, pair->b)) -=
            system->rounds * (system->matrix.cost + (int64_t)system->equations.count) *
            EFFORT_OF_A_STRIDE;
    }
    fill_response(response, &gathering);
    return true;
}
