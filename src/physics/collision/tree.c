#include "tree.h"

#include <stdlib.h>

#include "partition.h"

typedef int64_t TwoFlags __attribute__((vector_size(16)));

void tree_free(Tree *tree) {
    FREE_ALL(tree->nodes.items, tree->slot_of_leaf.items, tree->leaf_of_slot.items);
}

static Box entry_at(const Tree *tree, int level, size_t entry) {
    const TreeNode *const node = &tree->nodes.items[tree->level_start[level] + entry / TREE_FANOUT];
    const size_t i = entry % TREE_FANOUT;
    return (Box){{node->low_x[i], node->low_y[i]}, {node->high_x[i], node->high_y[i]}};
}

static void set_entry(TreeNode *nodes, size_t entry, Box box) {
    TreeNode *const node = &nodes[entry / TREE_FANOUT];
    const size_t i = entry % TREE_FANOUT;
    node->low_x[i] = box.low.x;
    node->low_y[i] = box.low.y;
    node->high_x[i] = box.high.x;
    node->high_y[i] = box.high.y;
}

/* Branches only ever grow; rebuilding tightens them. */
static void set_leaf(Tree *tree, size_t entry, Box box) {
    set_entry(tree->nodes.items, entry, box);
    for (int level = 1; level < tree->level_count; level++) {
        entry /= TREE_FANOUT;
        const Box old = entry_at(tree, level, entry);
        if (box_holds(old, box)) {
            return;
        }
        set_entry(&tree->nodes.items[tree->level_start[level]], entry, box_union(old, box));
    }
}

static void add_leaf(Tree *tree, Slot slot, Box box) {
    while (tree->leaf_of_slot.count <= (size_t)slot) {
        ARRAY_PUSH(tree->leaf_of_slot, END_OF_LIST);
    }
    tree->leaf_of_slot.items[slot] = (int32_t)tree->slot_of_leaf.count;
    set_leaf(tree, tree->slot_of_leaf.count, box);
    ARRAY_PUSH(tree->slot_of_leaf, slot);
}

static void clear(Tree *tree, size_t leaves) {
    tree->leaf_room = leaves + leaves / 8 + SPARE_LEAVES;
    tree->visits_left = (int64_t)tree->leaf_room * VISITS_PER_LEAF;
    tree->slot_of_leaf.count = tree->leaf_of_slot.count = tree->nodes.count = 0;
    tree->level_count = 0;
    for (size_t width = tree->leaf_room; width > 1;) {
        width = (width + TREE_FANOUT - 1) / TREE_FANOUT;
        tree->level_start[tree->level_count++] = tree->nodes.count;
        tree->nodes.count += width;
    }
    ARRAY_RESERVE(tree->nodes, tree->nodes.count);
    for (size_t entry = 0; entry < tree->nodes.count * TREE_FANOUT; entry++) {
        set_entry(tree->nodes.items, entry, EMPTY_BOX);
    }
}

/* Splitting at powers of two puts the splits where nodes begin. */
static void arrange(Spot *spots, size_t count) {
    if (count <= TREE_FANOUT) {
        return;
    }
    size_t rank = TREE_FANOUT;
    while (2 * rank < count) {
        rank *= 2;
    }
    partition_spots(spots, count, rank);
    arrange(spots, rank);
    arrange(spots + rank, count - rank);
}

static Box box_at(BoxArray boxes, Slot slot) {
    return *(const Box *)((const char *)boxes.first + (size_t)slot * boxes.stride);
}

static void rebuild(Tree *tree, BoxArray boxes) {
    Spot *const spots = memory_resize(NULL, (size_t)boxes.count, sizeof *spots);
    size_t count = 0;
    for (Slot slot = 1; slot < boxes.count; slot++) {
        const Box box = box_at(boxes, slot);
        if (box.low.x <= box.high.x) {
            spots[count++] = (Spot){{box.low.x + box.high.x, box.low.y + box.high.y}, slot};
        }
    }
    arrange(spots, count);
    clear(tree, count);
    for (size_t i = 0; i < count; i++) {
        add_leaf(tree, spots[i].id, box_at(boxes, spots[i].id));
    }
    free(spots);
}

void tree_update(Tree *tree, Slot slot, Box bounds) {
    if (tree->visits_left <= 0) {
        return;
    }
    if ((size_t)slot < tree->leaf_of_slot.count && tree->leaf_of_slot.items[slot] != END_OF_LIST) {
        set_leaf(tree, (size_t)tree->leaf_of_slot.items[slot], bounds);
    } else if (tree->slot_of_leaf.count < tree->leaf_room) {
        add_leaf(tree, slot, bounds);
    } else {
        tree->visits_left = 0;
    }
}

void tree_renumber(Tree *tree, Renumbering renumbering) {
    const size_t count = tree->leaf_of_slot.count;
    size_t kept = (size_t)renumbering.first < count ? (size_t)renumbering.first : count;
    for (size_t slot = kept; slot < count; slot++) {
        const int32_t leaf = tree->leaf_of_slot.items[slot];
        const Slot moved = new_slot(renumbering, (Slot)slot);
        if (moved != END_OF_LIST) {
            tree->leaf_of_slot.items[kept++] = leaf;
        }
        if (leaf != END_OF_LIST) {
            tree->slot_of_leaf.items[leaf] = moved;
        }
        if (leaf != END_OF_LIST && moved == END_OF_LIST) {
            set_entry(tree->nodes.items, (size_t)leaf, EMPTY_BOX);
        }
    }
    tree->leaf_of_slot.count = kept;
}

/* Appends those of a node's entries that overlap the box, without a branch. */
static inline int32_t *descend(const TreeNode *node, int32_t first_entry, Box box, int32_t *out) {
    for (int i = 0; i < TREE_FANOUT; i += 2) {
        const Two gap_x = READ_TWO(node->low_x[i]) - box.high.x;
        const Two gap_y = READ_TWO(node->low_y[i]) - box.high.y;
        const Two back_x = box.low.x - READ_TWO(node->high_x[i]);
        const Two back_y = box.low.y - READ_TWO(node->high_y[i]);
        /* All four are negative in an overlap, so their sign bits tell. */
        const TwoFlags hit =
            (TwoFlags)gap_x & (TwoFlags)gap_y & (TwoFlags)back_x & (TwoFlags)back_y;
        *out = first_entry + i;
        out += hit[0] < 0;
        *out = first_entry + i + 1;
        out += hit[1] < 0;
    }
    return out;
}

/* Breadth first, with `found` as the queue: the next level's entries go after this level's. */
void tree_search(Tree *tree, BoxArray boxes, Box box, IndexList *found) {
    if (tree->visits_left <= 0) {
        rebuild(tree, boxes);
    }
    int32_t *const queue = ARRAY_RESERVE(*found, (tree->nodes.count + 1) * TREE_FANOUT);
    const int32_t *next = queue;
    int32_t *end = queue;
    *end++ = 0;
    for (int level = tree->level_count - 1; level >= 0; level--) {
        const TreeNode *const nodes = &tree->nodes.items[tree->level_start[level]];
        for (const int32_t *const level_end = end; next < level_end; next++) {
            end = descend(&nodes[*next], *next * TREE_FANOUT, box, end);
        }
    }
    tree->visits_left -= next - queue;
    for (found->count = 0; next < end; next++) {
        queue[found->count++] = tree->slot_of_leaf.items[*next];
    }
}

/* Narrows `range` to the distances at which one coordinate of a ray is between two values. */
static void clip(Range *range, double origin, double direction, double low, double high) {
    if (direction == 0) {
        range->low = origin < low || origin > high ? HUGE_VAL : range->low;
        return;
    }
    range->low = max_of(range->low, ((direction > 0 ? low : high) - origin) / direction);
    range->high = min_of(range->high, ((direction > 0 ? high : low) - origin) / direction);
}

static double distance_to_box(Ray ray, Box box) {
    Range range = {0, HUGE_VAL};
    clip(&range, ray.origin.x, ray.direction.x, box.low.x, box.high.x);
    clip(&range, ray.origin.y, ray.direction.y, box.low.y, box.high.y);
    return range.low <= range.high ? range.low : HUGE_VAL;
}

typedef struct {
    Tree *tree;
    Ray ray;
    RayTest *test;
    const World *world;
    double nearest;
} Cast;

/* Takes the nearest entry first, so that a hit there rules out most of the others. */
static void cast_into(Cast *cast, int level, size_t node) {
    double distances[TREE_FANOUT];
    cast->tree->visits_left--;
    for (size_t i = 0; i < TREE_FANOUT; i++) {
        distances[i] =
            distance_to_box(cast->ray, entry_at(cast->tree, level, node * TREE_FANOUT + i));
    }
    for (;;) {
        size_t next = 0;
        for (size_t i = 1; i < TREE_FANOUT; i++) {
            next = distances[i] < distances[next] ? i : next;
        }
        if (distances[next] >= cast->nearest) {
            return;
        }
        distances[next] = HUGE_VAL;
        const size_t entry = node * TREE_FANOUT + next;
        if (level > 0) {
            cast_into(cast, level - 1, entry);
        } else {
            const Slot slot = cast->tree->slot_of_leaf.items[entry];
            cast->nearest = min_of(cast->nearest, cast->test(cast->world, slot, cast->ray));
        }
    }
}

double tree_cast(Tree *tree, BoxArray boxes, Ray ray, RayTest *test, const World *world) {
    if (tree->visits_left <= 0) {
        rebuild(tree, boxes);
    }
    Cast cast = {tree, ray, test, world, HUGE_VAL};
    cast_into(&cast, tree->level_count - 1, 0);
    return cast.nearest;
}
