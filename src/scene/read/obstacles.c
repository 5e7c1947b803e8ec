/* Obstacles are kept in a few balanced trees of bounding boxes. A tree is a range of an array, with
 * its root in the middle and a subtree on either side. New bodies form a new tree, which takes in
 * the earlier trees that are not much larger. So a body is sorted only O(log n) times. */
#include "obstacles.h"

#include "scene/geometry.h"

/* Holds every point whose clearance is below `reach`, once it is widened by `growth` x `reach`. */
typedef struct {
    Vec2 low, high;
    double growth;
} Bounds;

typedef struct ObstacleNode {
    Bounds own, subtree;
    size_t body;
} Node;

/* body_clearance measures from the lines of a polygon's edges, so it stays low for some way past a
 * sharp corner. The margins cover rounding errors. */
static Bounds bounds_of(const BodyDef *body) {
    const Vec2 pos = body->pose.pos;
    const double reach = body_reach(body);
    const double margin = 1e-12 * (reach + fabs(pos.x) + fabs(pos.y));
    const Vec2 half = vec_add(body_half_extent(body), (Vec2){margin, margin});
    const double sharpness =
        body->shape.kind == SHAPE_POLYGON ? reach / fabs(body_clearance(body, pos)) : 1;
    return (Bounds){vec_sub(pos, half), vec_add(pos, half), 1.5 * sharpness};
}

static Bounds joined(Bounds a, Bounds b) {
    return (Bounds){{min_of(a.low.x, b.low.x), min_of(a.low.y, b.low.y)},
                    {max_of(a.high.x, b.high.x), max_of(a.high.y, b.high.y)},
                    max_of(a.growth, b.growth)};
}

static bool holds(const Bounds *bounds, Vec2 point, double reach) {
    const double extra = bounds->growth * reach;
    return point.x >= bounds->low.x - extra && point.x <= bounds->high.x + extra &&
           point.y >= bounds->low.y - extra && point.y <= bounds->high.y + extra;
}

static double place_of(const Node *node, bool along_x) {
    return along_x ? node->own.low.x + node->own.high.x : node->own.low.y + node->own.high.y;
}

/* Quickselect: puts the median in the middle, with lower places before it and higher ones after. */
static void split_at_median(Node *nodes, ptrdiff_t count, bool along_x) {
    const ptrdiff_t middle = count / 2;
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        const double pivot = place_of(&nodes[middle], along_x);
        ptrdiff_t up = first;
        ptrdiff_t down = last;
        while (up <= down) {
            if (place_of(&nodes[up], along_x) < pivot) {
                up++;
            } else if (place_of(&nodes[down], along_x) > pivot) {
                down--;
            } else {
                const Node kept = nodes[up];
                nodes[up++] = nodes[down];
                nodes[down--] = kept;
            }
        }
        first = down < middle ? up : first;
        last = up > middle ? down : last;
    }
}

static void build(Node *nodes, size_t count) {
    if (count == 0) {
        return;
    }
    Bounds all = nodes[0].own;
    Range xs = EMPTY_RANGE;
    Range ys = EMPTY_RANGE;
    for (size_t i = 0; i < count; i++) {
        all = joined(all, nodes[i].own);
        xs = range_widened(xs, place_of(&nodes[i], true));
        ys = range_widened(ys, place_of(&nodes[i], false));
    }
    split_at_median(nodes, (ptrdiff_t)count, xs.high - xs.low > ys.high - ys.low);
    const size_t middle = count / 2;
    nodes[middle].subtree = all;
    build(nodes, middle);
    build(nodes + middle + 1, count - middle - 1);
}

static void take_in_waiting(Obstacles *obstacles) {
    size_t start = obstacles->nodes.count;
    while (obstacles->waiting.count > 0) {
        const size_t body = obstacles->waiting.items[--obstacles->waiting.count];
        ARRAY_PUSH(obstacles->nodes,
                   (Node){bounds_of(&obstacles->bodies->items[body]), .body = body});
    }
    const size_t end = obstacles->nodes.count;
    while (obstacles->tree_starts.count > 0 &&
           start - obstacles->tree_starts.items[obstacles->tree_starts.count - 1] <
               2 * (end - start)) {
        start = obstacles->tree_starts.items[--obstacles->tree_starts.count];
    }
    ARRAY_PUSH(obstacles->tree_starts, start);
    build(obstacles->nodes.items + start, end - start);
}

void obstacles_add(Obstacles *obstacles, size_t first, size_t count) {
    for (size_t body = first; body < first + count; body++) {
        if (obstacles->bodies->items[body].shape.kind != SHAPE_PARTICLE) {
            ARRAY_PUSH(obstacles->waiting, body);
        }
    }
}

void obstacles_free(Obstacles *obstacles) {
    FREE_ALL(obstacles->waiting.items, obstacles->nodes.items, obstacles->tree_starts.items);
}

typedef struct {
    const BodyDef *bodies;
    Vec2 point;
    double reach;
    ObstacleTest *test;
    const void *context;
} Search;

static bool finds_any(const Search *search, const Node *nodes, size_t count) {
    const size_t middle = count / 2;
    if (count == 0 || !holds(&nodes[middle].subtree, search->point, search->reach)) {
        return false;
    }
    const BodyDef *const body = &search->bodies[nodes[middle].body];
    return (holds(&nodes[middle].own, search->point, search->reach) &&
            body_clearance(body, search->point) < search->reach &&
            search->test(body, search->context)) ||
           finds_any(search, nodes, middle) ||
           finds_any(search, nodes + middle + 1, count - middle - 1);
}

bool obstacles_any_near(Obstacles *obstacles, Vec2 point, double reach, ObstacleTest *test,
                        const void *context) {
    if (obstacles->waiting.count > 0) {
        take_in_waiting(obstacles);
    }
    const Search search = {obstacles->bodies->items, point, reach, test, context};
    bool found = false;
    size_t end = obstacles->nodes.count;
    for (size_t tree = obstacles->tree_starts.count; tree > 0 && !found; tree--) {
        const size_t start = obstacles->tree_starts.items[tree - 1];
        found = finds_any(&search, obstacles->nodes.items + start, end - start);
        end = start;
    }
    return found;
}
