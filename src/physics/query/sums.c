/* A world's energy and momentum. */
#include "cache.h"
#include "physics/force/attraction.h"

enum { SUM_FANOUT = 8 };

static void add_sums(Sums *sums, const Sums *more) {
    sums->kinetic += more->kinetic;
    sums->rotational += more->rotational;
    sums->gravity += more->gravity;
    sums->momentum.linear = vec_add(sums->momentum.linear, more->momentum.linear);
    sums->momentum.angular += more->momentum.angular;
}

static void add_body(Sums *sums, const World *world, Slot slot) {
    const Body *const body = &world->bodies.items[slot];
    if (body->type == BODY_DYNAMIC) {
        const double inertia = inverse_or_zero(world->colliders.items[slot].inv_inertia);
        const double spin = body->spin * RADIANS_PER_DEGREE;
        const double angular = body->mass * vec_cross(body->pose.pos, body->vel) +
                               inertia * body->spin * RADIANS_PER_DEGREE;
        add_sums(sums, &(Sums){body->mass * vec_dot(body->vel, body->vel) / 2,
                               inertia * spin * spin / 2,
                               -body->mass * vec_dot(world->def.gravity, body->pose.pos),
                               {vec_scale(body->vel, body->mass), angular}});
    }
}

/* A level of the tree: a range of its nodes, or the bodies, which are below the lowest nodes. */
typedef struct {
    size_t first, count;
    bool is_bodies;
} Level;

static Level level_of_bodies(const World *world) {
    return (Level){0, (size_t)world_body_count(world), true};
}

static size_t count_above(size_t count) {
    return count > 0 ? (count - 1) / SUM_FANOUT + 1 : 1;
}

static Level level_above(Level below) {
    return (Level){below.is_bodies ? 0 : below.first + below.count, count_above(below.count),
                   false};
}

static bool is_top(Level level) {
    return !level.is_bodies && level.count == 1;
}

static void add_up_children(const SumTree *tree, const World *world, Level below, size_t node) {
    Sums sums = {0};
    for (size_t i = node * SUM_FANOUT; i < (node + 1) * SUM_FANOUT && i < below.count; i++) {
        if (below.is_bodies) {
            add_body(&sums, world, (Slot)i + 1);
        } else {
            add_sums(&sums, &tree->nodes.items[below.first + i]);
        }
    }
    tree->nodes.items[level_above(below).first + node] = sums;
}

static void build(SumTree *tree, const World *world) {
    Level level = level_of_bodies(world);
    ARRAY_RESERVE(tree->nodes, 2 * count_above(level.count));
    for (; !is_top(level); level = level_above(level)) {
        for (size_t node = 0; node < count_above(level.count); node++) {
            add_up_children(tree, world, level, node);
        }
    }
    tree->nodes.count = level.first + 1;
}

static void update_above(const SumTree *tree, const World *world, BodyIndex body) {
    size_t node = (size_t)body;
    for (Level level = level_of_bodies(world); !is_top(level); level = level_above(level)) {
        node /= SUM_FANOUT;
        add_up_children(tree, world, level, node);
    }
}

static Sums total_of(const World *world) {
    SumTree *const tree = &world->cache->sums;
    const IndexList changed = tree->changed.list;
    if (!tree->is_built || changed.count > tree->nodes.count / 4 + 1 ||
        tree->body_count != world_body_count(world)) {
        build(tree, world);
    } else {
        for (size_t i = 0; i < changed.count; i++) {
            update_above(tree, world, changed.items[i] - 1);
        }
    }
    slot_set_clear(&tree->changed);
    tree->is_built = true;
    tree->body_count = world_body_count(world);
    return tree->nodes.items[tree->nodes.count - 1];
}

static double spring_energy(const World *world) {
    double energy = 0;
    for (size_t i = 0; i < world->links.count && world->spring_count > 0; i++) {
        const LinkState *const link = &world->links.items[i];
        if (link->kind == LINK_SPRING) {
            const Vec2 a = to_world(world, link->a, link->point_a);
            const Vec2 b = to_world(world, link->b, link->point_b);
            const double stretch = vec_distance(a, b) - link->length;
            energy += link->stiffness * stretch * stretch / 2;
        }
    }
    return energy;
}

Energy world_energy(const World *world) {
    SumTree *const tree = &world->cache->sums;
    if (!tree->has_potentials) {
        tree->springs = spring_energy(world);
        tree->attraction = attraction_energy(world);
        tree->has_potentials = true;
    }
    const Sums sums = total_of(world);
    Energy energy = {sums.kinetic,  sums.rotational,  sums.gravity,
                     tree->springs, tree->attraction, 0};
    energy.total =
        energy.kinetic + energy.rotational + energy.gravity + energy.springs + energy.attraction;
    return energy;
}

double world_kinetic_energy(const World *world) {
    const Sums sums = total_of(world);
    return sums.kinetic + sums.rotational;
}

Momentum world_momentum(const World *world) {
    return total_of(world).momentum;
}
