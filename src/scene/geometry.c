/* Checks and centres polygons, and measures bodies so that they can be placed. */
#include "geometry.h"

#include <string.h>

#include "ticklab/base/trig.h"

/* The sine of a turn so slight that its corner is taken to lie on an edge. */
#define STRAIGHT 1e-9

enum { RECENTRINGS = 4, NEWTON_STEPS = 5 };

static Vec2 corner(const PointList *list, int index) {
    return list->points[(index + list->count) % list->count];
}

static bool is_redundant(const PointList *list, int index, double shortest_edge) {
    const Vec2 in = vec_sub(corner(list, index), corner(list, index - 1));
    const Vec2 out = vec_sub(corner(list, index + 1), corner(list, index));
    if (vec_length(in) <= shortest_edge) {
        return true;
    }
    return vec_dot(in, out) > 0 &&
           fabs(vec_cross(in, out)) <= STRAIGHT * vec_length(in) * vec_length(out);
}

/* Drops repeated points, and those on a straight edge. The test has a tolerance, because a program
 * that closes an outline may miss its first point by a rounding error. */
static void drop_redundant_points(PointList *list) {
    double span = 0;
    for (int i = 1; i < list->count; i++) {
        span = max_of(span, vec_distance(list->points[i], list->points[0]));
    }
    for (int i = list->count - 1; i >= 0 && list->count > 1; i--) {
        if (is_redundant(list, i, STRAIGHT * span)) {
            list->count--;
            memmove(&list->points[i], &list->points[i + 1],
                    (size_t)(list->count - i) * sizeof *list->points);
            i = list->count;
        }
    }
}

typedef struct {
    double area; /* negative if clockwise */
    double span; /* from the first corner to the farthest */
    Vec2 centroid;
} PolygonMeasures;

/* A fan of triangles from the first corner, so that a far origin costs no digits. */
static PolygonMeasures measure(const PointList *list) {
    PolygonMeasures measures = {0};
    Vec2 moment = {0, 0};
    for (int i = 1; i < list->count; i++) {
        const Vec2 a = vec_sub(corner(list, i), list->points[0]);
        const Vec2 b = vec_sub(corner(list, i + 1), list->points[0]);
        const double area = vec_cross(a, b) / 2;
        measures.area += area;
        measures.span = max_of(measures.span, vec_length(a));
        moment = vec_add_scaled(moment, vec_add(a, b), area);
    }
    if (measures.area != 0) {
        const Vec2 offset = {moment.x / (3 * measures.area), moment.y / (3 * measures.area)};
        measures.centroid = vec_add(list->points[0], offset);
    }
    return measures;
}

static void reverse(PointList *list) {
    for (int i = 1, j = list->count - 1; i < j; i++, j--) {
        const Vec2 kept = list->points[i];
        list->points[i] = list->points[j];
        list->points[j] = kept;
    }
}

/* Testing every corner against every edge also catches a star, which turns one way throughout. */
static bool is_convex(const PointList *list) {
    for (int i = 0; i < list->count; i++) {
        const Vec2 edge = vec_sub(corner(list, i + 1), corner(list, i));
        for (int j = 2; j < list->count; j++) {
            if (vec_cross(edge, vec_sub(corner(list, i + j), corner(list, i))) <= 0) {
                return false;
            }
        }
    }
    return true;
}

static bool is_flat(const PointList *list) {
    const double span = measure(list).span;
    for (int i = 1; i < list->count; i++) {
        const Vec2 a = vec_sub(corner(list, i), list->points[0]);
        if (fabs(vec_cross(a, vec_sub(corner(list, i + 1), list->points[0]))) >
            STRAIGHT * span * span) {
            return span < 1e-9;
        }
    }
    return true;
}

/* Stops once the centroid is zero to within the rounding of its own sum, which a thin shape
 * magnifies. */
static Vec2 recentre(PointList *list) {
    Vec2 moved = {0, 0};
    for (int i = 0; i < RECENTRINGS; i++) {
        const PolygonMeasures now = measure(list);
        const double rounding = 16 * DBL_EPSILON * now.span * (now.span * now.span / now.area);
        if (vec_length(now.centroid) <= rounding) {
            break;
        }
        for (int j = 0; j < list->count; j++) {
            list->points[j] = vec_sub(list->points[j], now.centroid);
        }
        moved = vec_add(moved, now.centroid);
    }
    return moved;
}

bool polygon_normalise(const ValueContext *context, PointList *list, Vec2 *centroid) {
    drop_redundant_points(list);
    if (list->count < 3 || is_flat(list)) {
        return value_error(context, "a polygon needs 3 or more corners that are not in one line");
    }
    if (measure(list).area < 0) {
        reverse(list);
    }
    if (!is_convex(list)) {
        return value_error(context, "the polygon is not convex; list its corners in order around "
                                    "the outline, and build a concave shape from several bodies");
    }
    if (list->count > MAX_POLYGON_POINTS) {
        return value_error(context, "a polygon has at most %d corners, not %d", MAX_POLYGON_POINTS,
                           list->count);
    }
    *centroid = recentre(list);
    return true;
}

/* It divides by 100 and does not multiply by 0.01, because only that gives the double nearest to
 * the decimal. Adding 0 turns -0 into 0. */
double number_on_grain(double value, double grain) {
    const double near =
        grain < 1 ? round(value * round(1 / grain)) / round(1 / grain) : round(value);
    return clamp(near, -BLOW_UP_SIZE, BLOW_UP_SIZE) + 0.0;
}

Vec2 point_rounded(Vec2 point, double grain) {
    return (Vec2){number_on_grain(point.x, grain), number_on_grain(point.y, grain)};
}

bool polygon_from_first_corner(const Shape *shape, PointList *corners) {
    bool is_short = true;
    corners->count = shape->point_count;
    for (int i = 0; i < shape->point_count; i++) {
        const Vec2 point = shape->points[i];
        is_short = is_short && vec_equal(point, point_rounded(point, FINEST_GRAIN));
        corners->points[i] = point_rounded(vec_sub(point, shape->points[0]), FINEST_GRAIN);
    }
    PointList read = *corners;
    Diagnostics unused = {0};
    Vec2 centroid;
    bool is_exact = !is_short &&
                    polygon_normalise(&(ValueContext){"", NO_PLACE, &unused}, &read, &centroid) &&
                    read.count == shape->point_count;
    for (int i = 0; i < read.count && is_exact; i++) {
        is_exact = vec_equal(read.points[i], shape->points[i]);
    }
    diagnostics_free(&unused);
    return is_exact;
}

Vec2 polygon_centre(const BodyDef *body, Vec2 first_corner) {
    return pose_place((Pose){first_corner, body->pose.angle}, vec_scale(body->shape.points[0], -1));
}

Vec2 body_half_extent(const BodyDef *body) {
    Vec2 points[MAX_POLYGON_POINTS];
    const int count = shape_corners(&body->shape, points);
    const Rotation turn = rotation_from_degrees(body->pose.angle);
    Vec2 half = {0, 0};
    for (int i = 0; i < count; i++) {
        const Vec2 point = vec_rotate(points[i], turn);
        half = (Vec2){max_of(half.x, fabs(point.x)), max_of(half.y, fabs(point.y))};
    }
    return (Vec2){half.x + body->shape.radius, half.y + body->shape.radius};
}

double body_reach(const BodyDef *body) {
    Vec2 points[MAX_POLYGON_POINTS];
    const int count = shape_corners(&body->shape, points);
    double reach = 0;
    for (int i = 0; i < count; i++) {
        reach = max_of(reach, vec_length(points[i]));
    }
    return reach + body->shape.radius;
}

static double polygon_clearance(const Shape *shape, Vec2 point) {
    double clearance = -DBL_MAX;
    for (int i = 0; i < shape->point_count; i++) {
        const Vec2 edge = vec_sub(shape->points[(i + 1) % shape->point_count], shape->points[i]);
        const double outside = vec_cross(vec_sub(point, shape->points[i]), edge) / vec_length(edge);
        clearance = max_of(clearance, outside);
    }
    return clearance;
}

double body_clearance(const BodyDef *body, Vec2 point) {
    const Shape *const shape = &body->shape;
    const Vec2 local =
        vec_unrotate(vec_sub(point, body->pose.pos), rotation_from_degrees(body->pose.angle));
    if (shape->kind == SHAPE_POLYGON) {
        return polygon_clearance(shape, local);
    }
    if (shape->kind == SHAPE_BOX) {
        return max_of(fabs(local.x) - shape->half.x, fabs(local.y) - shape->half.y);
    }
    const double squared = vec_dot(shape->half, shape->half);
    const double along = squared > 0 ? clamp(vec_dot(local, shape->half) / squared, -1, 1) : 0;
    return vec_distance(local, vec_scale(shape->half, along)) - shape->radius;
}

/* Starts at the nearest axis. Each step turns by the sine of the angle that remains, which cubes
 * the error. */
double direction_angle(Vec2 direction) {
    const double length = vec_length(direction);
    double angle = direction.y > 0 ? 90 : -90;
    if (fabs(direction.x) >= fabs(direction.y)) {
        angle = direction.x >= 0 ? 0 : 180;
    }
    for (int i = 0; i < NEWTON_STEPS && length > 0; i++) {
        angle +=
            vec_unrotate(direction, rotation_from_degrees(angle)).y / length * DEGREES_PER_RADIAN;
    }
    return angle;
}
