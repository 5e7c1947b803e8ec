#include "sparse.h"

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

/* The graph of the vertices that are left. Arcs to the others stay, and are skipped. */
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

/* Eliminates a vertex. Its remaining neighbours become its column's rows, and neighbours of each
 * other (the fill-in). */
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
    ARRAY_RESERVE(graph.arcs, 2 * matrix->edges.count + 1);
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
    /* The second pivot comes from a determinant, so that it need not wait for the first. */
    DiagonalBlock f = {.xx = inverse_pivot(d.xx, d.xx),
                       .yy = d.xx * inverse_pivot(d.xx * d.yy - d.yx * d.yx, d.xx * d.yy)};
    f.yx = d.yx * f.xx;
    f.ax = d.ax * f.xx;
    const double ay = d.ay - f.ax * d.yx;
    f.ay = ay * f.yy;
    f.aa = inverse_pivot((d.aa - f.ax * d.ax) - f.ay * ay, d.aa);
    return f;
}

/* Three numbers, for x, y and the angle. */
typedef struct {
    Two linear;
    double angle;
} Column;

HOT Column column_of(const Block *block, int index) {
    return (Column){READ_TWO(block->linear[index]), block->angle[index]};
}

HOT void set_column(Block *block, int index, Column column) {
    TWO(block->linear[index]) = column.linear;
    block->angle[index] = column.angle;
}

HOT Column scaled(Column column, double factor) {
    return (Column){column.linear * factor, column.angle * factor};
}

HOT Column minus(Column a, Column b) {
    return (Column){a.linear - b.linear, a.angle - b.angle};
}

/* A block's columns times three numbers. */
HOT Column product(const Column columns[3], double x, double y, double angle) {
    return (Column){columns[0].linear * x + columns[1].linear * y + columns[2].linear * angle,
                    columns[0].angle * x + columns[1].angle * y + columns[2].angle * angle};
}

/* Turns a block into its part of L, and takes its products with the column's earlier blocks, and
 * with itself, from the rest of the matrix. */
HOT void factor_block(const SparseMatrix *matrix, DiagonalBlock f, int32_t first, int32_t index) {
    Block *const block = &matrix->blocks.items[index];
    const int32_t row = matrix->rows.items[index];
    DiagonalBlock *const d = &matrix->diagonal.items[row];
    Column y[3] = {column_of(block, 0)};
    y[1] = minus(column_of(block, 1), scaled(y[0], f.yx));
    y[2] = minus(minus(column_of(block, 2), scaled(y[0], f.ax)), scaled(y[1], f.ay));
    const Column l[3] = {scaled(y[0], f.xx), scaled(y[1], f.yy), scaled(y[2], f.aa)};
    set_column(block, 0, l[0]);
    set_column(block, 1, l[1]);
    set_column(block, 2, l[2]);
    const Column last = product(y, l[0].angle, l[1].angle, l[2].angle);
    TWO(d->xx) -= y[0].linear * l[0].linear + y[1].linear * l[1].linear + y[2].linear * l[2].linear;
    TWO(d->ax) -= last.linear;
    d->yx -= y[0].linear[1] * l[0].linear[0] + y[1].linear[1] * l[1].linear[0] +
             y[2].linear[1] * l[2].linear[0];
    d->aa -= last.angle;
    for (int32_t earlier = first; earlier < index; earlier++) {
        const Block o = matrix->blocks.items[earlier];
        Block *const target =
            &matrix->blocks.items[sparse_block(matrix, row, matrix->rows.items[earlier])];
        set_column(
            target, 0,
            minus(column_of(target, 0), product(y, o.linear[0].x, o.linear[1].x, o.linear[2].x)));
        set_column(
            target, 1,
            minus(column_of(target, 1), product(y, o.linear[0].y, o.linear[1].y, o.linear[2].y)));
        set_column(target, 2,
                   minus(column_of(target, 2), product(y, o.angle[0], o.angle[1], o.angle[2])));
    }
}

/* Factoring and solving work on a local copy of the matrix's pointers, so that the compiler need
 * not load them again after each store. */
void sparse_factor(const SparseMatrix *shared) {
    const SparseMatrix matrix = *shared;
    const int32_t *const starts = matrix.starts.items;
    for (size_t rank = 0; rank < matrix.rank_of.count; rank++) {
        const DiagonalBlock f = factor_diagonal(matrix.diagonal.items[rank]);
        const int32_t first = starts[rank];
        const int32_t end = starts[rank + 1];
        matrix.diagonal.items[rank] = f;
        for (int32_t index = first; index < end; index++) {
            factor_block(&matrix, f, first, index);
        }
    }
}

HOT double dot(Column a, const Spatial *b) {
    const Two linear = a.linear * READ_TWO(b->x);
    return (linear[0] + linear[1]) + a.angle * b->angle;
}

void sparse_solve(const SparseMatrix *shared) {
    const SparseMatrix matrix = *shared;
    const int32_t *const starts = matrix.starts.items;
    Spatial *const values = matrix.values.items;
    for (size_t rank = 0; rank < matrix.rank_of.count; rank++) {
        const DiagonalBlock *const f = &matrix.diagonal.items[rank];
        const double x = values[rank].x;
        const double y = values[rank].y - f->yx * x;
        const double angle = (values[rank].angle - f->ax * x) - f->ay * y;
        TWO(values[rank].x) = (Two){x, y} * READ_TWO(f->xx);
        values[rank].angle = angle * f->aa;
        for (int32_t index = starts[rank], end = starts[rank + 1]; index < end; index++) {
            const Block *const l = &matrix.blocks.items[index];
            const Column change =
                product((Column[]){column_of(l, 0), column_of(l, 1), column_of(l, 2)}, x, y, angle);
            Spatial *const later = &values[matrix.rows.items[index]];
            TWO(later->x) -= change.linear;
            later->angle -= change.angle;
        }
    }
    for (size_t rank = matrix.rank_of.count; rank-- > 0;) {
        const DiagonalBlock *const f = &matrix.diagonal.items[rank];
        double x = values[rank].x;
        double y = values[rank].y;
        double angle = values[rank].angle;
        for (int32_t index = starts[rank], end = starts[rank + 1]; index < end; index++) {
            const Block *const l = &matrix.blocks.items[index];
            const Spatial *const later = &values[matrix.rows.items[index]];
            x -= dot(column_of(l, 0), later);
            y -= dot(column_of(l, 1), later);
            angle -= dot(column_of(l, 2), later);
        }
        y -= f->ay * angle;
        TWO(values[rank].x) = (Two){x - (f->ax * angle + f->yx * y), y};
        values[rank].angle = angle;
    }
}
