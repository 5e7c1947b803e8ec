#include "clusters.h"

#include "physics/collision/partition.h"

typedef struct {
    Vec2 centre;
    double mass;
    double near_squared; /* it is opened from within this distance */
    size_t first, count; /* its spots */
    size_t after;        /* the next cluster that is not a part of it */
} Cluster;

typedef struct {
    const Masses *masses;
    Spot *spots;
    ARRAY_OF(Cluster) clusters;
} ClusterTree;

typedef struct {
    Vec2 pull;
    double potential;
} Influence;

static Vec2 position_of(const Spot *spot) {
    return (Vec2){spot->at[0], spot->at[1]};
}

static Cluster summarize(const ClusterTree *tree, size_t first, size_t count) {
    Cluster cluster = {.first = first, .count = count};
    const Spot *const spots = tree->spots + first;
    for (size_t i = 0; i < count; i++) {
        const double mass = tree->masses->mass[spots[i].id];
        cluster.mass += mass;
        cluster.centre = vec_add_scaled(cluster.centre, position_of(&spots[i]), mass);
    }
    cluster.centre = vec_scale(cluster.centre, 1 / cluster.mass);
    for (size_t i = 0; i < count; i++) {
        const Vec2 offset = vec_sub(position_of(&spots[i]), cluster.centre);
        cluster.near_squared =
            max_of(cluster.near_squared, DISTANT * DISTANT * vec_dot(offset, offset));
    }
    return cluster;
}

static void grow(ClusterTree *tree, size_t first, size_t count) {
    const size_t index = tree->clusters.count;
    ARRAY_PUSH(tree->clusters, summarize(tree, first, count));
    if (count > LEAF_MASSES && tree->clusters.items[index].near_squared > 0) {
        partition_spots(tree->spots + first, count, count / 2);
        grow(tree, first, count / 2);
        grow(tree, first + count / 2, count - count / 2);
    }
    tree->clusters.items[index].after = tree->clusters.count;
}

static ClusterTree tree_over(const Masses *masses) {
    ClusterTree tree = {.masses = masses, .spots = memory_alloc(masses->count, sizeof(Spot))};
    for (size_t i = 0; i < masses->count; i++) {
        tree.spots[i] = (Spot){
            {clamp(masses->x[i], -FARTHEST, FARTHEST), clamp(masses->y[i], -FARTHEST, FARTHEST)},
            (int32_t)i};
    }
    grow(&tree, 0, masses->count);
    return tree;
}

static void add_mass(Influence *influence, Vec2 offset, double mass, double softening) {
    const double squared = vec_dot(offset, offset) + softening;
    if (squared > 0) {
        const double inverse = 1 / sqrt(squared);
        influence->potential += mass * inverse;
        influence->pull =
            vec_add_scaled(influence->pull, offset, mass * inverse * inverse * inverse);
    }
}

/* Of all the other masses, on the one at the given spot. */
static Influence influence_on(const ClusterTree *tree, size_t spot) {
    const Masses *const masses = tree->masses;
    const Vec2 here = position_of(&tree->spots[spot]);
    Influence influence = {{0, 0}, 0};
    for (size_t index = 0; index < tree->clusters.count;) {
        const Cluster *const cluster = &tree->clusters.items[index++];
        const Vec2 offset = vec_sub(cluster->centre, here);
        if (vec_dot(offset, offset) >= cluster->near_squared) {
            const bool inside = spot >= cluster->first && spot < cluster->first + cluster->count;
            const double own = inside ? masses->mass[tree->spots[spot].id] : 0;
            add_mass(&influence, offset, cluster->mass - own, masses->softening);
            index = cluster->after;
        } else if (cluster->after == index) {
            for (size_t i = cluster->first; i < cluster->first + cluster->count; i++) {
                const Spot *const other = &tree->spots[i];
                add_mass(&influence, vec_sub(position_of(other), here),
                         i == spot ? 0 : masses->mass[other->id], masses->softening);
            }
        }
    }
    return influence;
}

void clusters_sum_pulls(const Masses *masses) {
    const ClusterTree tree = tree_over(masses);
    Vec2 pull = {0, 0};
    for (size_t spot = 0; spot < masses->count; spot++) {
        /* Masses that coincide are pulled alike. Each would otherwise visit all the others. */
        const Spot *const here = &tree.spots[spot];
        if (spot == 0 || !vec_equal(position_of(here), position_of(here - 1))) {
            pull = influence_on(&tree, spot).pull;
        }
        masses->pull_x[here->id] = pull.x;
        masses->pull_y[here->id] = pull.y;
    }
    FREE_ALL(tree.spots, tree.clusters.items);
}

static double binding_of_every_pair(const Masses *masses) {
    const ClusterTree tree = tree_over(masses);
    double binding = 0;
    for (size_t spot = 0; spot < masses->count; spot++) {
        binding += masses->mass[tree.spots[spot].id] * influence_on(&tree, spot).potential / 2;
    }
    FREE_ALL(tree.spots, tree.clusters.items);
    return binding;
}

double clusters_sum_binding(const Masses *masses) {
    Masses fixed = *masses;
    fixed.count = masses->first_dynamic;
    return binding_of_every_pair(masses) - (fixed.count > 0 ? binding_of_every_pair(&fixed) : 0);
}
