/* A polygon from points in any order. */
#include "editor.h"
#include "scene/placing/geometry.h"

static int compare_points(const void *left, const void *right) {
    const Vec2 *const a = left;
    const Vec2 *const b = right;
    return a->x != b->x ? ORDER_OF(a->x, b->x) : ORDER_OF(a->y, b->y);
}

/* Andrew's monotone chain: the lower side from left to right, and then the upper one back. */
static PointList convex_hull(PointList sorted) {
    qsort(sorted.points, (size_t)sorted.count, sizeof(Vec2), compare_points);
    PointList hull = {.count = 0};
    for (int side = 0; side < 2 && sorted.count > 0; side++) {
        const int start = hull.count;
        for (int i = 0; i < sorted.count; i++) {
            const Vec2 next = sorted.points[side == 0 ? i : sorted.count - 1 - i];
            while (hull.count >= start + 2 &&
                   vec_cross(vec_sub(hull.points[hull.count - 1], hull.points[hull.count - 2]),
                             vec_sub(next, hull.points[hull.count - 1])) <= 0) {
                hull.count--;
            }
            hull.points[hull.count++] = next;
        }
        hull.count--;
    }
    return hull;
}

_Static_assert(2 * MAX_POLYGON_POINTS <= MAX_TYPED_POINTS, "both sides of a hull fit a list");

bool edit_make_polygon(Editor *editor, const PointList *points, BodyDef *body) {
    PointList hull = convex_hull(*points);
    Diagnostics unused = {0};
    Vec2 centroid;
    const bool good = polygon_normalise(&(ValueContext){"", NO_PLACE, &unused}, &hull, &centroid) &&
                      editor_may_keep(editor, (size_t)hull.count * sizeof(Vec2));
    diagnostics_free(&unused);
    if (good) {
        body->shape.points =
            arena_copy(&editor->scene->arena, hull.points, (size_t)hull.count, sizeof(Vec2));
        body->shape.point_count = hull.count;
        body->pose.pos = vec_add(body->pose.pos, centroid);
    }
    return good;
}
