/* A sparse symmetric matrix of 3 x 3 blocks, and its factorization as L D L^T.
 *
 * The matrix is a graph: each vertex is a body with a diagonal block, and each edge joins two
 * bodies that share a constraint. Vertices with few neighbours are eliminated first (minimum
 * degree), so a chain or a tree takes time in proportion to its size. */
#ifndef PHYSICS_DIRECT_SPARSE_H
#define PHYSICS_DIRECT_SPARSE_H

#include "physics/state.h"

typedef struct {
    int32_t a, b;
} Edge;

/* The lower triangle of a diagonal block, for x, y and the angle. */
typedef struct {
    double xx, yy, ax, ay, yx, aa;
} DiagonalBlock;

/* A block below the diagonal, stored by columns. The columns belong to the vertex that is
 * eliminated earlier, and the rows to the other. */
typedef struct {
    Vec2 linear[3];
    double angle[3];
} Block;

/* All zeros is empty. A vertex's rank is its position in the order of elimination. */
typedef struct {
    ARRAY_OF(Edge) edges; /* set by the caller before sparse_order */
    IndexList rank_of;    /* by vertex */
    IndexList starts;     /* by rank: its column's first block. One more entry ends the last */
    IndexList rows;       /* by block: a rank, ascending within each column */
    ARRAY_OF(DiagonalBlock) diagonal; /* by rank */
    ARRAY_OF(Block) blocks;
    ARRAY_OF(Spatial) values;     /* by rank: the right-hand side, and then the solution */
    ARRAY_OF(Edge) ordered_edges; /* those for which the order was found */
    int64_t cost;                 /* of factoring, in products of blocks */
} SparseMatrix;

void sparse_free(SparseMatrix *matrix);
/* Finds the order of elimination. Returns false if factoring would cost more than `most_cost`. */
bool sparse_order(SparseMatrix *matrix, int32_t vertex_count, int64_t most_cost);
/* Factors the matrix in place. It must be positive definite. */
void sparse_factor(const SparseMatrix *shared);
/* Turns `values` from a right-hand side into the solution. */
void sparse_solve(const SparseMatrix *shared);

/* The index of the block between two ranks. It must exist, and `column` must be the lower. */
static inline int32_t sparse_block(const SparseMatrix *matrix, int32_t row, int32_t column) {
    int32_t block = matrix->starts.items[column];
    while (matrix->rows.items[block] != row) {
        block++;
    }
    return block;
}

#endif
