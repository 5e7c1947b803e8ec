/* Numbers a system's unknowns so that its matrix is narrow: reverse Cuthill-McKee. */
#include "system.h"

#include <string.h>

/* Which movable nodes share an equation. All of it lies in the system's `work`. */
typedef struct {
    int32_t *starts, *neighbours; /* a node's run from its start to the next one's */
    int32_t *seen;                /* by node: the last walk that met it */
    int32_t *order;
    int32_t walk;
} Graph;

static bool couples(const System *system, const Equation *equation) {
    return system->nodes.items[equation->a].mass > 0 && system->nodes.items[equation->b].mass > 0;
}

static Graph graph_of(System *system) {
    const size_t nodes = system->nodes.count;
    const Equation *const equations = system->equations.items;
    int32_t *const work = ARRAY_RESERVE(system->work, 3 * nodes + 1 + 2 * system->equations.count);
    memset(work, 0, (2 * nodes + 1) * sizeof *work);
    const Graph graph = {work, work + 3 * nodes + 1, work + nodes + 1, work + 2 * nodes + 1, 0};
    for (const Equation *equation = equations; equation < equations + system->equations.count;
         equation++) {
        graph.starts[equation->a] += couples(system, equation);
        graph.starts[equation->b] += couples(system, equation);
    }
    for (size_t i = 0; i < nodes; i++) {
        graph.starts[i + 1] += graph.starts[i];
    }
    for (const Equation *equation = equations; equation < equations + system->equations.count;
         equation++) {
        if (couples(system, equation)) {
            graph.neighbours[--graph.starts[equation->a]] = equation->b;
            graph.neighbours[--graph.starts[equation->b]] = equation->a;
        }
    }
    return graph;
}

/* Breadth first. Writes the order from `first` on, and returns where it ends. */
static int32_t walk_from(Graph *graph, int32_t start, int32_t first) {
    int32_t end = first;
    graph->order[end++] = start;
    graph->seen[start] = ++graph->walk;
    for (int32_t next = first; next < end; next++) {
        const int32_t node = graph->order[next];
        for (int32_t i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
            if (graph->seen[graph->neighbours[i]] != graph->walk) {
                graph->seen[graph->neighbours[i]] = graph->walk;
                graph->order[end++] = graph->neighbours[i];
            }
        }
    }
    return end;
}

/* Each part is walked twice, the second time from the far end that the first has found. Returns how
 * many nodes can move. */
static int32_t number_unknowns(System *system, Graph *graph) {
    Node *const nodes = system->nodes.items;
    int32_t count = 0;
    for (int32_t i = 0; i < (int32_t)system->nodes.count; i++) {
        nodes[i].first_unknown = IMMOVABLE;
        if (nodes[i].mass > 0 && graph->seen[i] == 0) {
            count = walk_from(graph, graph->order[walk_from(graph, i, count) - 1], count);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        nodes[graph->order[i]].first_unknown = 3 * (count - 1 - i);
    }
    return count;
}

static int32_t first_column(const System *system, const Graph *graph, int32_t node) {
    int32_t first = system->nodes.items[node].first_unknown;
    for (int32_t i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
        const int32_t other = system->nodes.items[graph->neighbours[i]].first_unknown;
        first = other < first ? other : first;
    }
    return first;
}

/* To factor the next row. One wide row, such as a wheel's among its chain's, costs little. */
static double steps_for_row(const System *system, int32_t first) {
    int64_t steps = 0;
    for (int32_t column = first; column < (int32_t)system->rows.count; column++) {
        const int32_t other = system->rows.items[column].first;
        steps += 1 + column - (other > first ? other : first);
    }
    return (double)steps;
}

bool system_order(System *system, double most_steps) {
    Graph graph = graph_of(system);
    double steps = 0;
    system->rows.count = system->matrix.count = 0;
    for (int32_t i = number_unknowns(system, &graph); i-- > 0 && steps <= most_steps;) {
        const int32_t first = first_column(system, &graph, graph.order[i]);
        for (int part = 0; part < 3; part++) {
            const size_t width = system->rows.count - (size_t)first;
            steps += steps_for_row(system, first);
            system->matrix.count += width + 1;
            ARRAY_PUSH(system->rows, (EnvelopeRow){first, (int32_t)system->matrix.count - 1});
        }
    }
    if (steps > most_steps) {
        return false;
    }
    ARRAY_RESERVE(system->matrix, system->matrix.count);
    ARRAY_RESERVE(system->values, system->rows.count);
    return true;
}
