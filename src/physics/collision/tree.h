/* A bounding volume tree, which finds the bodies whose bounds overlap a box. Updates make its boxes
 * looser. Its shape affects only the speed, so it is rebuilt whenever searches have cost as much as
 * building it. */
#ifndef PHYSICS_COLLISION_TREE_H
#define PHYSICS_COLLISION_TREE_H

#include "physics/state.h"

enum { TREE_FANOUT = 4, TREE_MOST_LEVELS = 12 };

typedef struct {
    double low_x[TREE_FANOUT], low_y[TREE_FANOUT], high_x[TREE_FANOUT], high_y[TREE_FANOUT];
} TreeNode;

/* Complete and implicit: node n of a level holds the boxes of nodes 4n to 4n + 3 of the level
 * below, and those of level 0 hold the leaves. All zeros is a tree that has yet to be built. */
typedef struct {
    ARRAY_OF(TreeNode) nodes;
    size_t level_start[TREE_MOST_LEVELS];
    int level_count;
    IndexList slot_of_leaf;
    IndexList leaf_of_slot; /* END_OF_LIST for a body that has none */
    size_t leaf_room;
    int64_t visits_left; /* before it is rebuilt */
} Tree;

/* The bodies' boxes by slot, from which a tree is rebuilt. They lie `stride` bytes apart. */
typedef struct {
    const Box *first;
    size_t stride;
    Slot count;
} BoxArray;

typedef struct {
    Vec2 origin, direction; /* a unit vector */
} Ray;

/* The distance along the ray to that body, or infinity. */
typedef double RayTest(const World *world, Slot slot, Ray ray);

void tree_free(Tree *tree);
/* Takes note of a body's new bounds. */
void tree_update(Tree *tree, Slot slot, Box bounds);
void tree_renumber(Tree *tree, Renumbering renumbering);
/* Fills `found` with the slots whose bounds overlap `box`, in no set order. */
void tree_search(Tree *tree, BoxArray boxes, Box box, IndexList *found);
/* The least distance that `test` gives for the bodies whose bounds the ray passes through. */
double tree_cast(Tree *tree, BoxArray boxes, Ray ray, RayTest *test, const World *world);

#endif
