#include "tree.h"

#include <stdlib.h>

#include "partition.h"
#include "physics/tuning.h"
#include "physics/two.h"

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

static void rebuild(Tree *tree, const World *world) {
    Spot *const spots = memory_resize(NULL, world->proxies.count, sizeof *spots);
    size_t count = 0;
    for (Slot slot = 1; slot < slot_count(world); slot++) {
        const Box box = world->proxies.items[slot].bounds;
        if (box.low.x <= box.high.x) {
            spots[count++] = (Spot){{box.low.x + box.high.x, box.low.y + box.high.y}, slot};
        }
    }
    arrange(spots, count);
    clear(tree, count);
    for (size_t i = 0; i < count; i++) {
        add_leaf(tree, spots[i].id, world->proxies.items[spots[i].id].bounds);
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
        const Two gap_x = *(const Two *)&node->low_x[i] - box.high.x;
        const Two gap_y = *(const Two *)&node->low_y[i] - box.high.y;
        const Two back_x = box.low.x - *(const Two *)&node->high_x[i];
        const Two back_y = box.low.y - *(const Two *)&node->high_y[i];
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
void tree_search(Tree *tree, const World *world, Box box, IndexList *found) {
    if (tree->visits_left <= 0) {
        rebuild(tree, world);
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
