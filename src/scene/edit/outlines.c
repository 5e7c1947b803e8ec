/* Edits to the outlines of polygons and segments.
 *
 * The engine keeps a body about its centre of mass, which is seldom a round number. So an edit
 * rounds the numbers that a file would state, a segment's ends or a polygon's corners, and derives
 * the centre from those as the parser does. */
#include "editor.h"
#include "scene/geometry.h"
#include "ticklab/base/trig.h"

void body_round_place(BodyDef *body, double grain) {
    Shape *const shape = &body->shape;
    PointList corners;
    if (shape->kind == SHAPE_POLYGON && polygon_from_first_corner(shape, &corners)) {
        body->pose.pos =
            polygon_centre(body, point_rounded(pose_place(body->pose, shape->points[0]), grain));
        return;
    }
    const Vec2 from = point_rounded(vec_sub(body->pose.pos, shape->half), grain);
    const Vec2 to = point_rounded(vec_add(body->pose.pos, shape->half), grain);
    if (shape->kind == SHAPE_SEGMENT && !vec_equal(from, to)) {
        body->pose.pos = vec_scale(vec_add(from, to), 0.5);
        shape->half = vec_scale(vec_sub(to, from), 0.5);
    } else {
        body->pose.pos = point_rounded(body->pose.pos, grain);
    }
}

static Vec2 stretched(Vec2 point, const BodyDef *from, const BodyDef *to) {
    if (from->shape.kind == SHAPE_BOX) {
        return (Vec2){point.x / from->shape.half.x * to->shape.half.x,
                      point.y / from->shape.half.y * to->shape.half.y};
    }
    return body_reach(from) > 0 ? vec_scale(point, body_reach(to) / body_reach(from)) : point;
}

void edit_reshape(Editor *editor, int32_t body, const Shape *shape, double grain) {
    Scene *const scene = editor->scene;
    BodyDef *const def = &scene->bodies.items[body];
    const BodyDef old = *def;
    def->shape = *shape;
    if (shape->kind == SHAPE_POLYGON || shape->kind == SHAPE_SEGMENT) {
        body_round_place(def, grain);
    }
    for (size_t i = 0; i < 2 * scene->links.count; i++) {
        LinkEnd *const end = i % 2 ? &scene->links.items[i / 2].b : &scene->links.items[i / 2].a;
        if (!end_is_fixed(*end) && end->body.hint == body) {
            end->point = point_rounded(stretched(end->point, &old, def), grain);
        }
    }
    editor_note_change(editor);
}

/* A polygon from points in any order. */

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

bool edit_make_polygon(Editor *editor, const PointList *points, double grain, BodyDef *body) {
    PointList hull = convex_hull(*points);
    const Vec2 first = hull.points[0];
    for (int i = 0; i < hull.count; i++) {
        hull.points[i] = point_rounded(vec_sub(hull.points[i], first), grain);
    }
    Diagnostics unused = {0};
    Vec2 centroid;
    const bool good = polygon_normalise(&(ValueContext){"", NO_PLACE, &unused}, &hull, &centroid) &&
                      editor_may_keep(editor, (size_t)hull.count * sizeof(Vec2));
    diagnostics_free(&unused);
    if (good) {
        body->shape.points =
            arena_copy(&editor->scene->arena, hull.points, (size_t)hull.count, sizeof(Vec2));
        body->shape.point_count = hull.count;
        body->pose.pos = vec_add(first, centroid);
        body_round_place(body, grain);
    }
    return good;
}
