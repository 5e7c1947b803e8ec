#include "barnes_hut.h"

#include "physics/collision/partition.h"

typedef struct {
    Vec2 centre;
    double mass;
    double near_squared; /* from within this squared distance, its parts are summed one by one */
    size_t first, count; /* its spots */
    size_t after;        /* the next node that is not a part of it */
} MassNode;

typedef struct {
    const Masses *masses;
    Spot *spots;
    ARRAY_OF(MassNode) nodes;
} MassTree;

typedef struct {
    Vec2 pull;
    double potential;
} Influence;

static Vec2 position_of(const Spot *spot) {
    return (Vec2){spot->at[0], spot->at[1]};
}

static MassNode summarize(const MassTree *tree, size_t first, size_t count) {
    MassNode node = {.first = first, .count = count};
    const Spot *const spots = tree->spots + first;
    bool coincide = true;
    for (size_t i = 0; i < count; i++) {
        const double mass = tree->masses->mass[spots[i].id];
        node.mass += mass;
        node.centre = vec_add_scaled(node.centre, position_of(&spots[i]), mass);
        coincide = coincide && vec_equal(position_of(&spots[i]), position_of(spots));
    }
    /* A rounded mean would give masses that coincide a radius, and each would visit all others. */
    node.centre = coincide ? position_of(spots) : vec_scale(node.centre, 1 / node.mass);
    for (size_t i = 0; i < count; i++) {
        const Vec2 offset = vec_sub(position_of(&spots[i]), node.centre);
        node.near_squared = max_of(node.near_squared, DISTANT * DISTANT * vec_dot(offset, offset));
    }
    return node;
}

static void grow(MassTree *tree, size_t first, size_t count) {
    const size_t index = tree->nodes.count;
    ARRAY_PUSH(tree->nodes, summarize(tree, first, count));
    if (count > LEAF_MASSES && tree->nodes.items[index].near_squared > 0) {
        partition_spots(tree->spots + first, count, count / 2);
        grow(tree, first, count / 2);
        grow(tree, first + count / 2, count - count / 2);
    }
    tree->nodes.items[index].after = tree->nodes.count;
}

static MassTree tree_over(const Masses *masses) {
    MassTree tree = {.masses = masses, .spots = memory_alloc(masses->count, sizeof(Spot))};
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

/* The influence of all other masses on the one at the given spot. */
static Influence influence_on(const MassTree *tree, size_t spot) {
    const Masses *const masses = tree->masses;
    const Vec2 here = position_of(&tree->spots[spot]);
    Influence influence = {{0, 0}, 0};
    for (size_t index = 0; index < tree->nodes.count;) {
        const MassNode *const node = &tree->nodes.items[index++];
        const Vec2 offset = vec_sub(node->centre, here);
        if (vec_dot(offset, offset) >= node->near_squared) {
            const bool inside = spot >= node->first && spot < node->first + node->count;
            const double own = inside ? masses->mass[tree->spots[spot].id] : 0;
            add_mass(&influence, offset, node->mass - own, masses->softening);
            index = node->after;
        } else if (node->after == index) {
            for (size_t i = node->first; i < node->first + node->count; i++) {
                const Spot *const other = &tree->spots[i];
                add_mass(&influence, vec_sub(position_of(other), here),
                         i == spot ? 0 : masses->mass[other->id], masses->softening);
            }
        }
    }
    return influence;
}

void barnes_hut_sum_pulls(const Masses *masses) {
    const MassTree tree = tree_over(masses);
    for (size_t spot = 0; spot < masses->count; spot++) {
        const Vec2 pull = influence_on(&tree, spot).pull;
        masses->pull_x[tree.spots[spot].id] = pull.x;
        masses->pull_y[tree.spots[spot].id] = pull.y;
    }
    FREE_ALL(tree.spots, tree.nodes.items);
}

static double binding_of_every_pair(const Masses *masses) {
    const MassTree tree = tree_over(masses);
    double binding = 0;
    for (size_t spot = 0; spot < masses->count; spot++) {
        binding += masses->mass[tree.spots[spot].id] * influence_on(&tree, spot).potential / 2;
    }
    FREE_ALL(tree.spots, tree.nodes.items);
    return binding;
}

double barnes_hut_sum_binding(const Masses *masses) {
    Masses fixed = *masses;
    fixed.count = masses->first_dynamic;
    return binding_of_every_pair(masses) - (fixed.count > 0 ? binding_of_every_pair(&fixed) : 0);
}
