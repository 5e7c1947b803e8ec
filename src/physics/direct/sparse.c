#include "sparse.h"

#include "physics/scratch.h"

void sparse_free(SparseMatrix *matrix) {
    FREE_ALL(matrix->edges.items, matrix->rank_of.items, matrix->starts.items, matrix->rows.items,
             matrix->diagonal.items, matrix->blocks.items, matrix->values.items,
             matrix->ordered_edges.items);
}

typedef struct {
    int32_t first_arc, degree;
} Vertex;

/* One direction of an edge, in its vertex's list. */
typedef struct {
    int32_t to, next;
} Arc;

/* The graph of the vertices that are left. Arcs to the others stay in the lists, and are skipped.
 */
typedef struct {
    Vertex *vertices;
    ARRAY_OF(Arc) arcs;
    IndexList queue;
} Graph;

enum { NO_RANK = -1 };

static void add_arc(Graph *graph, int32_t from, int32_t to) {
    ARRAY_PUSH(graph->arcs, (Arc){to, graph->vertices[from].first_arc});
    graph->vertices[from].first_arc = (int32_t)graph->arcs.count - 1;
    graph->vertices[from].degree++;
}

static void connect(Graph *graph, int32_t a, int32_t b) {
    const int32_t from = graph->vertices[a].degree < graph->vertices[b].degree ? a : b;
    for (int32_t i = graph->vertices[from].first_arc; i != END_OF_LIST;
         i = graph->arcs.items[i].next) {
        if (graph->arcs.items[i].to == (a ^ b ^ from)) {
            return;
        }
    }
    add_arc(graph, a, b);
    add_arc(graph, b, a);
}

/* Its neighbours become its column, and neighbours of each other. */
static void eliminate(SparseMatrix *matrix, Graph *graph, int32_t vertex) {
    const size_t first = matrix->rows.count;
    matrix->rank_of.items[vertex] = (int32_t)matrix->starts.count - 1;
    for (int32_t i = graph->vertices[vertex].first_arc; i != END_OF_LIST;
         i = graph->arcs.items[i].next) {
        const int32_t other = graph->arcs.items[i].to;
        if (matrix->rank_of.items[other] == NO_RANK) {
            for (size_t j = first; j < matrix->rows.count; j++) {
                connect(graph, matrix->rows.items[j], other);
            }
            graph->vertices[other].degree--;
            ARRAY_PUSH(matrix->rows, other);
            ARRAY_PUSH(graph->queue, other);
            matrix->cost += (int64_t)(matrix->rows.count - first);
        }
    }
    ARRAY_PUSH(matrix->starts, (int32_t)matrix->rows.count);
}

/* Eliminates vertices for as long as any has at most `degree` neighbours. */
static void eliminate_up_to(SparseMatrix *matrix, Graph *graph, int32_t degree, int64_t most_cost) {
    graph->queue.count = 0;
    for (int32_t vertex = 0; vertex < (int32_t)matrix->rank_of.count; vertex++) {
        if (graph->vertices[vertex].degree <= degree) {
            ARRAY_PUSH(graph->queue, vertex);
        }
    }
    for (size_t i = 0; i < graph->queue.count && matrix->cost <= most_cost; i++) {
        const int32_t vertex = graph->queue.items[i];
        if (matrix->rank_of.items[vertex] == NO_RANK && graph->vertices[vertex].degree <= degree) {
            eliminate(matrix, graph, vertex);
        }
    }
}

static void find_order(SparseMatrix *matrix, size_t count, int64_t most_cost) {
    Graph graph = {.vertices = memory_resize(NULL, count, sizeof(Vertex))};
    ARRAY_RESERVE(matrix->rank_of, count);
    matrix->rank_of.count = count;
    for (size_t i = 0; i < count; i++) {
        graph.vertices[i] = (Vertex){END_OF_LIST, 0};
        matrix->rank_of.items[i] = NO_RANK;
    }
    for (size_t i = 0; i < matrix->edges.count; i++) {
        connect(&graph, matrix->edges.items[i].a, matrix->edges.items[i].b);
    }
    matrix->starts.count = matrix->rows.count = 0;
    matrix->cost = 0;
    ARRAY_PUSH(matrix->starts, 0);
    for (int32_t degree = 1; matrix->starts.count <= count && matrix->cost <= most_cost; degree++) {
        eliminate_up_to(matrix, &graph, degree, most_cost);
    }
    FREE_ALL(graph.vertices, graph.arcs.items, graph.queue.items);
}

static bool has_order(const SparseMatrix *matrix, size_t count) {
    return matrix->rank_of.count == count && matrix->starts.count == count + 1 &&
           matrix->ordered_edges.count == matrix->edges.count &&
           (matrix->edges.count == 0 || memcmp(matrix->edges.items, matrix->ordered_edges.items,
                                               matrix->edges.count * sizeof(Edge)) == 0);
}

bool sparse_order(SparseMatrix *matrix, int32_t vertex_count, int64_t most_cost) {
    const size_t count = (size_t)vertex_count;
    if (has_order(matrix, count)) {
        return matrix->cost <= most_cost;
    }
    find_order(matrix, count, most_cost);
    if (matrix->cost > most_cost) {
        matrix->starts.count = 0;
        return false;
    }
    for (size_t i = 0; i < matrix->rows.count; i++) {
        matrix->rows.items[i] = matrix->rank_of.items[matrix->rows.items[i]];
    }
    for (size_t rank = 0; rank < count; rank++) {
        const int32_t *const start = &matrix->starts.items[rank];
        if (start[1] > start[0]) {
            sort_indices(matrix->rows.items + start[0], (size_t)(start[1] - start[0]));
        }
    }
    ARRAY_ASSIGN(matrix->ordered_edges, matrix->edges.items, matrix->edges.count);
    ARRAY_RESERVE(matrix->diagonal, count + 1);
    ARRAY_RESERVE(matrix->values, count + 1);
    ARRAY_RESERVE(matrix->blocks, matrix->rows.count + 1);
    return true;
}

/* Rounding must not make a pivot vanish or change its sign. */
HOT double inverse_pivot(double pivot, double entry) {
    return 1 / max_of(pivot, DBL_EPSILON * fabs(entry) + DBL_MIN);
}

/* The result has the inverse of D on its diagonal, and L below it. */
HOT DiagonalBlock factor_diagonal(DiagonalBlock d) {
    DiagonalBlock f = {.xx = inverse_pivot(d.xx, d.xx)};
    f.yx = d.yx * f.xx;
    f.ax = d.ax * f.xx;
    f.yy = inverse_pivot(d.yy - f.yx * d.yx, d.yy);
    const double ay = d.ay - f.ax * d.yx;
    f.ay = ay * f.yy;
    f.aa = inverse_pivot((d.aa - f.ax * d.ax) - f.ay * ay, d.aa);
    return f;
}

/* Forward substitution within a factored diagonal block. */
HOT Triple substitute(const DiagonalBlock *f, const double values[3]) {
    const double y = values[1] - f->yx * values[0];
    return (Triple){{values[0], y, (values[2] - f->ax * values[0]) - f->ay * y}};
}

HOT double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Turns a block into its part of L, and takes its products with the column's earlier blocks, and
 * with itself, from the rest of the matrix. */
HOT void factor_block(SparseMatrix *matrix, const DiagonalBlock *f, int32_t first, int32_t index) {
    Block *const blocks = matrix->blocks.items;
    const int32_t row = matrix->rows.items[index];
    Triple y[3];
    Block l;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        y[i] = substitute(f, blocks[index].at[i]);
        blocks[index].at[i][0] = l.at[i][0] = y[i].at[0] * f->xx;
        blocks[index].at[i][1] = l.at[i][1] = y[i].at[1] * f->yy;
        blocks[index].at[i][2] = l.at[i][2] = y[i].at[2] * f->aa;
    }
    DiagonalBlock *const d = &matrix->diagonal.items[row];
    d->xx -= dot(y[0].at, l.at[0]);
    d->yx -= dot(y[1].at, l.at[0]);
    d->yy -= dot(y[1].at, l.at[1]);
    d->ax -= dot(y[2].at, l.at[0]);
    d->ay -= dot(y[2].at, l.at[1]);
    d->aa -= dot(y[2].at, l.at[2]);
    for (int32_t earlier = first; earlier < index; earlier++) {
        Block *const target = &blocks[sparse_block(matrix, row, matrix->rows.items[earlier])];
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            target->at[i / 3][i % 3] -= dot(y[i / 3].at, blocks[earlier].at[i % 3]);
        }
    }
}

void sparse_factor(SparseMatrix *matrix) {
    const int32_t *const starts = matrix->starts.items;
    for (size_t rank = 0; rank < matrix->rank_of.count; rank++) {
        const DiagonalBlock f = factor_diagonal(matrix->diagonal.items[rank]);
        matrix->diagonal.items[rank] = f;
        for (int32_t index = starts[rank]; index < starts[rank + 1]; index++) {
            factor_block(matrix, &f, starts[rank], index);
        }
    }
}

void sparse_solve(SparseMatrix *matrix) {
    const int32_t *const starts = matrix->starts.items;
    Triple *const values = matrix->values.items;
    for (size_t rank = 0; rank < matrix->rank_of.count; rank++) {
        const DiagonalBlock *const f = &matrix->diagonal.items[rank];
        const Triple y = substitute(f, values[rank].at);
        values[rank] = (Triple){{y.at[0] * f->xx, y.at[1] * f->yy, y.at[2] * f->aa}};
        for (int32_t index = starts[rank]; index < starts[rank + 1]; index++) {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                values[matrix->rows.items[index]].at[i] -=
                    dot(matrix->blocks.items[index].at[i], y.at);
            }
        }
    }
    for (size_t rank = matrix->rank_of.count; rank-- > 0;) {
        const DiagonalBlock *const f = &matrix->diagonal.items[rank];
        Triple x = values[rank];
        for (int32_t index = starts[rank]; index < starts[rank + 1]; index++) {
            const Block *const l = &matrix->blocks.items[index];
            const double *const later = values[matrix->rows.items[index]].at;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                x.at[i] -= l->at[2][i] * later[2] + l->at[1][i] * later[1] + l->at[0][i] * later[0];
            }
        }
        x.at[1] -= f->ay * x.at[2];
        x.at[0] -= f->ax * x.at[2] + f->yx * x.at[1];
        values[rank] = x;
    }
}
